// The person: an ordinary headed Chromium under Xvfb with the extension loaded, worked by real clicks and keys.
// The test attaches to a page only while the person is doing something there.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CdpConnection } from "../../src/routes/cdp_connection.ts";
import { until } from "./world.js";

export const CHROMIUM = join(import.meta.dirname, "chromium");

export class Person {
  /** `setUp` stands in for `tabwire setup`. Without `connects`, nobody waits for the extension. */
  static async start(world, preferences = {}, folder = "profile", { setUp, connects = true, flags = [], env } = {}) {
    const person = new Person();
    const profile = join(world.folder, folder);
    Object.assign(person, setUp?.(profile) ?? await world.data("setup", "--user-data-dir", profile));
    mkdirSync(join(profile, "Default"), { recursive: true });
    person.downloads = join(world.folder, "Downloads");
    const usual = {
      download: { default_directory: person.downloads },
      credentials_enable_service: false,
      extensions: { ui: { developer_mode: true } },
    };
    writeFileSync(join(profile, "Default", "Preferences"), JSON.stringify({ ...usual, ...preferences }));

    person.display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [number] = await once(person.display.stdout, "data");
    // The browser has none of the shell's variables, as when it is started from a desktop.
    person.env = { PATH: process.env.PATH, HOME: world.folder, DISPLAY: `:${String(number).trim()}`, ...env };
    person.env.DENO_NO_UPDATE_CHECK = "1";
    if (world.withWindowManager) person.windowManager = spawn("openbox", [], { env: person.env, stdio: "ignore" });
    const portFile = join(profile, "DevToolsActivePort");
    rmSync(portFile, { force: true });
    const connected = async () => (await world.data("status")).browsers.length;
    const before = folder === "profile" || !connects || setUp ? 0 : await connected();
    person.browser = spawn(CHROMIUM, [
      `--user-data-dir=${profile}`,
      `--load-extension=${[person.extensionDir, world.otherExtension ?? []].flat()}`,
      "--remote-debugging-port=0",
      "--no-first-run",
      "--window-size=1300,950",
      "--window-position=0,0",
      "--password-store=basic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      ...process.getuid() === 0 ? ["--no-sandbox"] : [],
      ...flags,
      "about:blank",
    ], { env: person.env, stdio: "ignore" });

    const [, port, path] = await until(
      "the browser",
      () => existsSync(portFile) && /^(\d+)\n(.+)/.exec(readFileSync(portFile, "utf8")),
      60_000,
    );
    const socket = person.socket = new WebSocket(`ws://127.0.0.1:${port}${path}`);
    await once(socket, "open");
    const transport = { send: (message) => socket.send(JSON.stringify(message)), close: () => socket.close() };
    socket.onmessage = ({ data }) => transport.onMessage(JSON.parse(data));
    socket.onclose = () => transport.onClose(new Error("the browser closed"));
    person.cdp = new CdpConnection(transport);
    await until(
      "the extension to connect",
      async () => !connects || await connected() > before,
      30_000,
    );
    return person;
  }

  async targets() {
    return (await this.cdp.send("Target.getTargets")).targetInfos;
  }

  async find(part) {
    return new Page(
      this.cdp,
      (await until(part, async () => (await this.targets()).find(({ url }) => url.includes(part)))).targetId,
    );
  }

  async openTab(url) {
    const page = new Page(this.cdp, (await this.cdp.send("Target.createTarget", { url })).targetId);
    await page.waitFor("location.href !== 'about:blank' && document.readyState === 'complete'");
    return page;
  }

  /** Opens the real popup over a tab. */
  async openPopup(page) {
    await this.cdp.send("Target.activateTarget", { targetId: page.targetId });
    const worker = await this.find(`${this.extensionId}/worker.js`);
    await worker.evaluate("chrome.action.openPopup()");
    const popup = await this.find("/popup.html");
    await popup.waitFor("document.querySelector('#state')?.textContent === 'Connected'");
    return popup;
  }

  async inPopup(page, use) {
    const popup = await this.openPopup(page);
    await use(popup);
    await popup.close();
  }

  /** `reach` is tab, site or always. `asking` says whether consequential steps wait for the person. */
  share(page, grant, { reach, asking = true } = {}) {
    return this.inPopup(page, async (popup) => {
      if (grant) await popup.click(grant);
      if (reach) await popup.choose("[name=reach]", reach);
      if (asking !== await popup.evaluate("document.querySelector('[name=ask]').checked")) {
        await popup.click("Ask before");
      }
      if (await popup.evaluate("document.querySelector('#start') !== null")) await popup.click("Share this tab");
      await popup.waitFor("document.body.innerText.includes('Stop sharing')");
    });
  }

  /** Closes their web pages, and empties the popup's list of sites. */
  async revokeAll() {
    const pages = (await this.targets()).filter(({ type, url }) => type === "page" && url.startsWith("http"));
    for (const { targetId } of pages) await new Page(this.cdp, targetId).close();
    await this.inPopup(await this.find("about:blank"), async (popup) => {
      const next = "document.querySelector('[aria-label=Sites] button')";
      while (await popup.evaluate(`Boolean(${next}) && !${next}.click()`));
    });
  }

  /** Turns a granted site's approvals off, from a tab that is closed again. */
  async stopAsking(site) {
    const tab = await this.openTab(`${site}/reply`);
    await this.share(tab, undefined, { asking: false });
    await tab.close();
  }

  /** Reads a question and makes its window small: --window-size has it cover the browser, which then draws nothing. */
  async setAside(words) {
    const { targetId } = await until(words, async () => {
      const consent = await this.find("/consent.html");
      return (await consent.evaluate("document.body.textContent").catch(() => "")).includes(words) && consent;
    });
    const { windowId } = await this.cdp.send("Browser.getWindowForTarget", { targetId });
    await this.cdp.send("Browser.setWindowBounds", { windowId, bounds: { width: 480, height: 420 } });
  }

  /** Resolves to what the page showed. */
  async answerConsent(answer) {
    const consent = await this.find("/consent.html");
    const shown = await consent.text();
    await consent.click(answer);
    await until(
      "the consent page to close",
      async () => !(await this.targets()).some(({ targetId }) => targetId === consent.targetId),
    );
    return shown;
  }

  async quit() {
    for (const child of [this.browser, this.windowManager ?? [], this.display].flat()) {
      if (child.exitCode !== null || child.signalCode) continue;
      child.kill();
      await once(child, "exit");
    }
    this.socket?.close();
  }
}

class Page {
  constructor(cdp, targetId) {
    Object.assign(this, { cdp, targetId });
  }

  async attached(use) {
    const { sessionId } = await this.cdp.send("Target.attachToTarget", { targetId: this.targetId, flatten: true });
    try {
      return await use((method, params) => this.cdp.send(method, params, sessionId));
    } finally {
      await this.cdp.send("Target.detachFromTarget", { sessionId }).catch(() => {});
    }
  }

  evaluate(expression) {
    return this.attached(async (send) => {
      const { result, exceptionDetails } = await send("Runtime.evaluate", {
        expression,
        returnByValue: true,
        awaitPromise: true,
        userGesture: true,
      });
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    });
  }

  waitFor(expression) {
    return until(expression, () => this.evaluate(expression).catch(() => false));
  }

  /** Clicks the button, link or label whose text starts with `text`, once the page is drawn and takes input. */
  async click(text) {
    const point = await this.waitFor(`(async () => {
      const element = [...document.querySelectorAll("button, a, label, summary")]
        .find((element) => element.checkVisibility() && element.textContent.trim().startsWith(${JSON.stringify(text)}));
      if (!element || document.readyState !== "complete") return false;
      element.scrollIntoView({ block: "nearest" });
      for (let frames = 0; frames < 6; frames++) await new Promise(requestAnimationFrame);
      const { x, y, width, height } = element.getBoundingClientRect();
      return y + height <= innerHeight + 1 && { x: x + Math.min(width / 2, 20), y: y + height / 2 };
    })()`);
    await this.attached(async (send) => {
      await send("Input.dispatchMouseEvent", { type: "mousePressed", ...point, button: "left", clickCount: 1 });
      // The click may close the page before the browser answers.
      await send("Input.dispatchMouseEvent", { type: "mouseReleased", ...point, button: "left", clickCount: 1 }).catch(
        () => {},
      );
    });
  }

  async enter(label, text) {
    await this.click(label);
    await this.type(text);
  }

  async type(text) {
    await this.attached((send) => send("Input.insertText", { text }));
  }

  /** Chooses in a list by the arrow keys. */
  async choose(selector, value) {
    const list = `document.querySelector(${JSON.stringify(selector)})`;
    await this.evaluate(`${list}.focus()`);
    await this.press("Home", 36);
    while (await this.evaluate(`${list}.value`) !== value) await this.press("ArrowDown", 40);
  }

  press(key, windowsVirtualKeyCode, text) {
    return this.attached(async (send) => {
      await send("Input.dispatchKeyEvent", { type: "keyDown", key, windowsVirtualKeyCode, text });
      await send("Input.dispatchKeyEvent", { type: "keyUp", key, windowsVirtualKeyCode }).catch(() => {});
    });
  }

  text() {
    return this.waitFor("document.querySelector('button') && document.body.innerText");
  }

  screenshot() {
    return this.attached(async (send) => Uint8Array.fromBase64((await send("Page.captureScreenshot")).data));
  }

  async close() {
    await this.cdp.send("Target.closeTarget", { targetId: this.targetId }).catch(() => {});
    await until(
      "the page to close",
      async () =>
        !(await this.cdp.send("Target.getTargets")).targetInfos.some(({ targetId }) => targetId === this.targetId),
    );
  }
}
