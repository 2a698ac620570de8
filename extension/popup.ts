// The popup: connection state, sharing the current tab, and taking grants back.

import { type Grant, GRANT_NAMES, siteOf } from "../src/access/grants.ts";
import { BROWSER_NAME } from "../src/routes/extension_protocol.ts";
import { button, byId } from "./elements.ts";
import { type PanelState, watchState } from "./messages.ts";

/** Opened in a tab of its own, the page speaks for the tab that was used before it. */
async function currentTab(): Promise<chrome.tabs.Tab | undefined> {
  const self = await chrome.tabs.getCurrent();
  if (!self) return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
  const others = (await chrome.tabs.query({})).filter(({ id }) => id !== self.id);
  return others.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
}

async function main(): Promise<void> {
  const tab = await currentTab();
  const site = siteOf(tab?.url ?? "");
  const form = byId<HTMLFormElement>("share");
  const choice = form.elements.namedItem("grant") as RadioNodeList;
  const name = byId<HTMLInputElement>("name");
  let shared = false;

  const send = watchState((state) => {
    showConnection(state);
    if (document.activeElement !== name) name.value = state.name;
    shared = site !== undefined && site in state.sites && state.tabIds.includes(tab!.id!);
    form.hidden = !site;
    byId("unshareable").hidden = !form.hidden;
    byId("site").textContent = site ?? "";
    byId("start").hidden = shared;
    byId("stop").hidden = !shared;
    byId("note").textContent = shared
      ? "Shared until you stop or the browser closes."
      : "Your other tabs stay private.";
    if (shared) choice.value = state.sites[site!];

    byId("granted").hidden = Object.keys(state.sites).length === 0;
    byId("sites").replaceChildren(
      ...Object.entries(state.sites).map(([granted, grant]) => {
        const row = document.createElement("li");
        row.append(
          `${granted} · ${GRANT_NAMES[grant]}`,
          button("Revoke", () => send({ type: "revoke", site: granted })),
        );
        return row;
      }),
    );
    byId("questions").replaceChildren(
      ...state.questions.map(({ id, site }) =>
        button(`Answer the request for ${site}`, () => location.assign(`consent.html?id=${id}`))
      ),
    );
  });

  const share = (): void => send({ type: "share", tabId: tab!.id!, site: site!, grant: choice.value as Grant });
  form.onsubmit = (event) => {
    event.preventDefault();
    share();
  };
  name.onchange = () => {
    name.setCustomValidity(
      BROWSER_NAME.test(name.value) ? "" : "Use one word of up to 32 letters, digits, dots and dashes.",
    );
    if (name.reportValidity()) send({ type: "rename", name: name.value });
  };
  form.onchange = () => shared && share();
  byId("stop").onclick = () => send({ type: "revoke", site: site! });
}

function showConnection({ connected, problem }: PanelState): void {
  byId("state").textContent = connected ? "Connected" : problem ? "Not connected" : "Connecting…";
  byId("state").classList.toggle("connected", connected);
  byId("problem").hidden = !problem;
  byId("problem").textContent = `${problem} Run “tabwire setup” in a terminal, then open this popup again.`;
}

void main();
