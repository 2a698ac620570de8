// A test for WebdriverIO over BiDi, under Node's own test runner.

import { js, jsList, keysOf, preamble, stepLines, urlPattern, usedHelpers } from "./export_js.ts";
import type { TestPlan, TestStep } from "./export_plan.ts";
import type { Target } from "./format.ts";

export function toWebdriverio(plan: TestPlan, login?: string): string {
  const lines = plan.steps.flatMap((step) => stepLines(step, codeOf(step), step.target !== undefined));
  const test = `
const args = [...process.env.HEADED ? [] : ["--headless"], ...process.getuid?.() === 0 ? ["--no-sandbox"] : []];
const browser = await remote({
  logLevel: "error",
  waitforTimeout: 5000,
  capabilities: {
    browserName: "chrome",
    webSocketUrl: true,
    "goog:chromeOptions": { binary: process.env.CHROME_BIN, args: ["--window-size=1280,900", ...args] },
    "wdio:chromedriverOptions": { binary: process.env.CHROMEDRIVER_PATH },
  },
});
after(() => browser.deleteSession());

test(${js(plan.title)}, async () => {
${login ? "  await logIn(browser, baseUrl);\n" : ""}  const { step, answers, tabs } = await watch();

${lines.map((line) => `  ${line}`).join("\n")}
});
`;
  const imports = [
    'import { resolve } from "node:path";',
    'import { after, test } from "node:test";',
    'import { Key, remote } from "webdriverio";',
  ];
  return preamble(plan, "node FILE", imports, login) + test + usedHelpers(test, HELPERS);
}

function describe(target: Target): string {
  if ("selector" in target) return `{ anywhere: ${js(selectorOf(target.selector))} }`;
  const { frames, css, role, name, loose, within } = target;
  const parts = [
    ...role ? [`role: ${js(role)}, name: ${js(name ?? "")}`] : [`css: ${jsList(css)}`],
    ...loose ? ["loose: true"] : [],
    ...within ? [`within: ${js(within.css)}, holding: ${js(within.text)}`] : [],
    ...frames.length > 0 ? [`frames: [${frames.map(({ css }) => jsList(css)).join(", ")}]`] : [],
  ];
  return `{ ${parts.join(", ")} }`;
}

function selectorOf(selector: string): string {
  const [, by, value = selector] = /^(xpath|text|css)=(.*)$/s.exec(selector) ?? [];
  if (by !== "text") return value;
  const text = `concat("", "${value.replaceAll('"', `", '"', "`)}")`;
  return `//body//*[not(self::script)][text()[contains(normalize-space(), ${text})]]`;
}

function keyOf(key: string): string {
  return key === "ControlOrMeta"
    ? "Key.Ctrl"
    : key === "Meta"
    ? "Key.Command"
    : /^\w\w+$/.test(key)
    ? `Key.${key}`
    : js(key);
}

function codeOf({ action, target, goal, values, not, tab }: TestStep): string | undefined {
  const wanted = target && describe(target);
  const element = `(await find(${wanted}))`;
  const value = js(values[0] ?? "");
  const expect = (probe: string, test: string, negated = not): string =>
    `expect${negated ? "Not" : ""}(async () => ${probe}, ${test})`;
  const holdsText = `(text) => fold(text).includes(fold(${value}))`;
  switch (action) {
    case "open":
      return `browser.url(${value})`;
    case "back":
    case "forward":
      return `browser.${action}()`;
    case "reload":
      return "browser.refresh()";
    case "new tab":
      return 'browser.createWindow("tab").then(({ handle }) => browser.switchToWindow(handle))';
    case "tab":
      return `browser.waitUntil(() => tabs[${tab!.number}]).then((handle) => browser.switchToWindow(handle))`;
    case "viewport":
      return `browser.setViewport({ width: ${Number(values[0])}, height: ${Number(values[1])} })`;
    case "click":
      return `click(await find(${wanted}))`;
    case "rightclick":
      return `click(await find(${wanted}), { button: "right" })`;
    case "dblclick":
      return `${element}.doubleClick()`;
    case "hover":
      return `${element}.moveTo()`;
    case "focus":
      return `${element}.execute((element) => element.focus())`;
    case "check":
    case "uncheck":
      return `setChecked(await find(${wanted}), ${action === "check"})`;
    case "fill":
      return `fill(await find(${wanted}), ${value})`;
    case "type":
      return `${element}.addValue(${value})`;
    case "select":
      return `select(await find(${wanted}), ${jsList(values)})`;
    case "upload":
      return `${element}.addValue(${jsList(values)}.map((file) => resolve(file)).join("\\n"))`;
    case "press":
      return `press(${wanted ? `await find(${wanted})` : "undefined"}, [${keysOf(values[0]).map(keyOf).join(", ")}])`;
    case "drag":
      return `${element}.dragAndDrop(await find(${describe(goal!)}))`;
    case "expect text":
      return expect(wanted ? `${element}.getText()` : "shownText()", holdsText);
    case "expect url":
      return expect("browser.getUrl()", `(url) => url.match(${urlPattern(values[0])})`);
    case "expect title":
      return expect("browser.getTitle()", holdsText);
    case "expect value":
      return expect(`${element}.getValue()`, `(value) => value === ${value}`);
    case "expect count":
      return expect(`count(${wanted})`, `(found) => found === ${Number(values[0])}`);
    case "expect state": {
      const state = String(values[0]);
      const probe = /abled/.test(state)
        ? `${element}.isEnabled()`
        : /checked/.test(state)
        ? `isChecked(await find(${wanted}))`
        : `count(${wanted}${/visible|hidden/.test(state) ? ", (element) => element.isDisplayed()" : ""})`;
      return expect(probe, "Boolean", /^(disabled|unchecked|hidden|detached)$/.test(state));
    }
    case "left out":
      return undefined;
  }
}

const HELPERS = {
  watch: `async function watch() {
  const { pending, note, answered, during } = problemLog();
  const answers = [];
  const tabs = [await browser.getWindowHandle()];
  await browser.sessionSubscribe({ events: ["browsingContext", "network", "log"] });
  browser.on("browsingContext.contextCreated", ({ context, parent }) => parent || tabs.includes(context) || tabs.push(context));
  browser.on("network.beforeRequestSent", ({ request }) => pending.add(request.request));
  browser.on("network.fetchError", ({ request }) => pending.delete(request.request));
  browser.on("network.responseStarted", ({ request, response }) => {
    pending.delete(request.request);
    answered(request.method, request.url, response.status);
  });
  browser.on("log.entryAdded", ({ level, type, text }) => level === "error" && note(text, type === "javascript"));
  browser.on("dialog", (dialog) => {
    const { accept, text } = answers.shift() ?? {};
    return accept ? dialog.accept(text) : dialog.dismiss();
  });
  const step = (text, act) =>
    during(text, async () => {
      // The tab of the last step may have closed itself.
      await browser.switchFrame(null).catch(() => {});
      await act().catch((cause) => Promise.reject(new Error(\`Failed at: \${text}\\n\${cause.message}\`, { cause })));
    });
  return { step, answers, tabs };
}`,
  expectNot: `function expectNot(look, holds) {
  return expect(look, (seen) => !holds(seen));
}`,
  click: `async function click(element, options) {
  await element.waitForEnabled();
  await element.click(options);
}`,
  fill: `async function fill(field, text) {
  // These take keys in the order of the browser's locale.
  if (/^(date|time|month|week|color|range)/.test(await field.getProperty("type"))) {
    return field.execute((input, value) => {
      input.value = value;
      for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
    }, text);
  }
  await press(field, [Key.Ctrl, "a"]);
  await (text === "" ? browser.keys(Key.Backspace) : browser.keys([Key.Backspace]).then(() => field.addValue(text)));
}`,
  press: `async function press(element, keys) {
  await element?.execute((target) => target.focus());
  await browser.keys(keys);
}`,
  select: `async function select(list, wanted) {
  for (const text of wanted) {
    const find = (select, text) => [...select.options].findIndex(({ label, value }) => [label, value].includes(text));
    await list.selectByIndex(await list.execute(find, text));
  }
}`,
  setChecked: `async function setChecked(box, checked) {
  if (await isChecked(box) === checked) return;
  // A styled label stands in for a hidden box.
  await browser.$(await box.execute((input) => input.labels?.[0] ?? input)).click();
}`,
  isChecked: `function isChecked(box) {
  return box.execute((element) => element.checked ?? element.ariaChecked === "true");
}`,
  shownText: `/** The text of the page and its frames. */
async function shownText() {
  const texts = [];
  for await (const _ of eachFrame()) texts.push(await browser.execute(() => document.body?.innerText ?? ""));
  return texts.join(" ");
}`,
  count: `async function count(wanted, counts = () => true) {
  let found = 0;
  for await (const element of matches(wanted)) if (await counts(element)) found++;
  return found;
}`,
  find: `/** Waits for the one element of that description, and leaves the browser in its frame. */
async function find(wanted) {
  await expect(() => count(wanted), (found) => found === 1, \`Expected one of \${JSON.stringify(wanted)}\`);
  for await (const element of matches(wanted)) return element;
}`,
  matches: `async function* matches({ role, name, loose, within, holding, css, frames = [], anywhere }) {
  if (anywhere) {
    for await (const _ of eachFrame()) yield* await browser.$$(anywhere).getElements();
    return;
  }
  const byPath = ([first, ...rest]) => rest.reduce((host, inner) => host.shadow$(inner), browser.$(first));
  let context = await browser.switchFrame(null);
  for (const frame of frames) context = await browser.switchFrame(byPath(frame));
  if (css) return yield* await byPath(css).isExisting() ? [await byPath(css).getElement()] : [];
  // The browser's own accessibility tree decides. It keeps the space that follows a label's text.
  for (const spaced of loose ? [undefined] : [name, \`\${name} \`, \` \${name}\`, \` \${name} \`]) {
    const locator = { type: "accessibility", value: { role, name: spaced } };
    for (const { sharedId } of (await browser.browsingContextLocateNodes({ context, locator })).nodes) {
      const element = await browser.$({ "element-6066-11e4-a52e-4f735466cecf": sharedId }).getElement();
      if (loose && fold((await element.getComputedLabel()).replace(/\\p{Co}/gu, "")) !== fold(name)) continue;
      const around = within && await element.execute((own, outer) => own.closest(outer)?.textContent ?? "", within);
      if (!within || fold(around).includes(fold(holding))) yield element;
    }
  }
}`,
  eachFrame: `/** Switches to the page, and then to each of its frames. */
async function* eachFrame(path = []) {
  await browser.switchFrame(null);
  for (const index of path) await browser.switchFrame(browser.$$("iframe, frame")[index]);
  const inner = await browser.$$("iframe, frame").length;
  yield;
  for (let index = 0; index < inner; index++) yield* eachFrame([...path, index]);
}`,
  expect: `/** Unlike waitUntil, this leaves no command under way, which would keep Node running for minutes. */
async function expect(look, holds, message = "The expectation was not met") {
  for (const end = Date.now() + browser.options.waitforTimeout;; await browser.pause(100)) {
    const { seen, error } = await look().then((seen) => ({ seen }), (error) => ({ error }));
    if (!error && holds(seen)) return;
    if (Date.now() > end) throw error ?? new Error(\`\${message}; saw \${JSON.stringify(seen).slice(0, 300)}\`);
  }
}`,
};
