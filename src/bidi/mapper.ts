// BiDi for one Chromium tab: a chromium-bidi mapper of its own, over that tab's debugging session.
// The extension and the launch route both use it. A wedged tab stalls no other, and recovery is a new mapper.

import { BidiMapper } from "chromium-bidi";
import type { Protocol } from "devtools-protocol";
import { abortable } from "../base/deadline.ts";
import { ignore, messageOf, TabwireError } from "../base/errors.ts";
import type { Transport } from "../base/transport.ts";
import { cdpError, type CdpEvent, type CdpMethod, type CdpSend } from "./cdp.ts";
import { CdpSession } from "./cdp_session.ts";
import { Disconnected } from "./connection.ts";
import { Drawing } from "./drawing.ts";
import type { Command, Plain } from "./protocol.ts";
import { asksPlatform, sendClicks } from "./quick_input.ts";
import { RealmNumbers } from "./realm_numbers.ts";

/** One tab's debugging session. Without a session id, `send` addresses the tab itself. */
export interface TabDebugger {
  send: CdpSend;
  detach(): void;
  /** It is in a person's browser, and so may be behind another. */
  personal: boolean;
  /** Asked about each top-level document before anything of it is passed on. */
  mayShow?(url: string): boolean;
}

const TAB_SESSION = "tab";
/** How long after our input a file picker still counts as ours. */
const PICKER_WINDOW_MS = 1500;

/** The mapper believes that it runs a whole browser. These answers keep it away from the real one. */
const BROWSER_ANSWERS: Partial<Record<CdpMethod, object>> = {
  "Browser.getVersion": { product: "Chromium", revision: "", userAgent: "" },
  "Browser.getWindowForTarget": { windowId: 0 },
  "Browser.setDownloadBehavior": {},
  "Runtime.runIfWaitingForDebugger": {},
  "Security.setIgnoreCertificateErrors": {},
  "Target.getBrowserContexts": { browserContextIds: [] },
  "Target.getTargets": { targetInfos: [] },
  "Target.setAutoAttach": {},
  "Target.setDiscoverTargets": {},
};

const CAPABILITIES = {
  // The default would answer the person's dialogs for them.
  unhandledPromptBehavior: { default: "ignore" },
  "goog:prerenderingDisabled": true,
  "goog:disableNetworkDurableMessages": true,
};

const answerForBrowser: CdpSend = (method) => {
  const answer = BROWSER_ANSWERS[method] as never;
  return answer
    ? Promise.resolve(answer)
    : Promise.reject(cdpError({ message: `${method} would reach beyond this tab` }));
};

export class Mapper implements Transport {
  onMessage?: (message: unknown) => void;
  onClose?: (reason?: Error) => void;
  /** The tab's top frame, which is also its BiDi context. */
  context = "";
  #browser = new CdpSession(undefined, answerForBrowser, false);
  #sessions = new Map<string, CdpSession>();
  #toMapper: (command: Command) => unknown = ignore;
  #pickerTimer?: ReturnType<typeof setTimeout>;
  /** Sessions by their outermost frames. */
  #sessionOfRoot = new Map<string, string>();
  #realms = new RealmNumbers();
  #catchesPickers = false;
  #heldKeys = new Set<string>();
  #platform?: object;
  #pressFollows = false;
  #betweenDocuments = false;
  #closed = false;
  #drawing: Drawing;

  constructor(private readonly tab: TabDebugger) {
    this.#drawing = new Drawing(tab.personal ? tab.send : undefined);
  }

  /** Detaches again when it fails. */
  async start(signal: AbortSignal): Promise<void> {
    try {
      const closed = new Promise((_, reject) =>
        this.onClose = (reason) => reject(reason ?? new Disconnected("The tab changed while attaching."))
      );
      await abortable(Promise.race([this.#start(), closed]), signal);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  async #start(): Promise<void> {
    const [{ frameTree: { frame } }] = await Promise.all([
      this.tab.send("Page.getFrameTree"),
      // A tab that has crashed says so, and answers nothing else.
      this.tab.send("Inspector.enable"),
      // Without this, input to a background tab is acknowledged and lost.
      this.tab.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    ]);
    if (!this.#mayShow(frame)) throw new Disconnected("The tab went to another site.");
    this.context = frame.id;
    await BidiMapper.BidiServer.createAndStart(
      {
        setOnMessage: (handler) => this.#toMapper = handler,
        sendMessage: (message) => this.onMessage?.(message),
        close: ignore,
      },
      { getCdpClient: (id) => this.#sessions.get(id) as unknown as BidiMapper.CdpClient },
      this.#browser as unknown as BidiMapper.CdpClient,
      "",
    );
    // The tab is announced afterwards, because `session.new` would wait for it to finish loading.
    await new Promise((resolve) => {
      this.onMessage = resolve;
      this.send({ id: 0, method: "session.new", params: { capabilities: { alwaysMatch: CAPABILITIES } } });
    });
    this.#addSession(TAB_SESSION, frame.id, true);
    const targetInfo = { targetId: frame.id, type: "page", url: frame.url + (frame.urlFragment ?? "") };
    this.#browser.emit("Target.attachedToTarget", { sessionId: TAB_SESSION, targetInfo });
  }

  send(message: unknown): void {
    const command = message as Command;
    if (command.method !== "input.performActions") return void this.#toMapper(command);
    this.#catchFilePickers();
    const { id, params: { context, actions: [source] } } = command as Plain<typeof command>;
    this.#pressFollows = source.actions[1]?.type === "pointerDown";
    for (const action of source.actions) {
      if (action.type === "keyDown") this.#heldKeys.add(action.value);
      else if (action.type === "keyUp") this.#heldKeys.delete(action.value);
    }
    // Only the mapper knows held keys as modifiers, and where a frame lies within its process.
    const session = this.#heldKeys.size === 0 && this.#sessions.get(this.#sessionOfRoot.get(context) ?? "");
    const clicking = session && sendClicks(source, (method, params) => session.sendCommand(method, params));
    if (!clicking) return void this.#toMapper(command);
    clicking.then(
      () => this.onMessage?.({ type: "success", id, result: {} }),
      (error) => this.onMessage?.({ type: "error", id, error: "unknown error", message: messageOf(error) }),
    );
  }

  close(reason?: Error): void {
    if (this.#closed) return;
    this.#closed = true;
    clearTimeout(this.#pickerTimer);
    this.#drawing.dispose();
    this.onMessage = undefined;
    this.tab.detach();
    this.onClose?.(reason);
  }

  /** Takes an event of the tab's session or one of its children. */
  receive(event: CdpEvent): void {
    const session = this.#sessions.get(event.sessionId ?? TAB_SESSION);
    if (this.#closed) return;
    if (event.method === "Target.attachedToTarget") {
      const { sessionId, targetInfo, waitingForDebugger } = event.params;
      if (targetInfo.type !== "iframe") {
        return void this.tab.send("Runtime.runIfWaitingForDebugger", undefined, sessionId).catch(ignore);
      }
      // The mapper looks for a frame's parent here, and otherwise assumes the session's top frame.
      targetInfo.openerFrameId = targetInfo.parentFrameId;
      this.#addSession(sessionId, targetInfo.targetId, !waitingForDebugger);
    } else if (event.method === "Target.detachedFromTarget") {
      this.#sessions.delete(event.params.sessionId);
      for (const [root, id] of this.#sessionOfRoot) if (id === event.params.sessionId) this.#sessionOfRoot.delete(root);
    } else if (event.method === "Runtime.executionContextsCleared" && !event.sessionId) {
      this.#betweenDocuments = true;
    } else if (event.method === "Runtime.executionContextCreated" && !event.sessionId && this.#betweenDocuments) {
      this.#betweenDocuments = false;
      // A prerendered page takes the tab over with a top frame of its own, and with no navigation event.
      if (event.params.context.auxData?.frameId !== this.context) return this.close();
    } else if (event.method === "Inspector.targetCrashed" && !event.sessionId) {
      return this.close(
        new TabwireError("no_tab", "The tab crashed.", "Run `tabwire reload` to bring it back."),
      );
    } else if (event.method === "Page.frameNavigated" && session && !event.sessionId && !event.params.frame.parentId) {
      const { frame, type } = event.params;
      // A page that returns from the back/forward cache brings frames that the mapper never saw.
      if (!this.#mayShow(frame) || type === "BackForwardCacheRestore" || frame.id !== this.context) return this.close();
    }
    try {
      const lost = this.#realms.receive(event);
      session?.emit(event.method, event.params);
      for (const [id, realm] of lost) this.#sessions.get(id)?.emit("Runtime.executionContextCreated", realm);
    } catch {
      /* The mapper trips over realms of frames that it does not know. The events after it must still arrive. */
    }
  }

  /** Takes an event of the whole browser. The mapper picks out those of its own frames. */
  receiveFromBrowser({ method, params }: CdpEvent): void {
    this.#browser.emit(method, params);
  }

  #mayShow(frame: Protocol.Page.Frame): boolean {
    return this.tab.mayShow?.(frame.unreachableUrl ?? frame.url) ?? true;
  }

  #addSession(id: string, root: string, running: boolean): void {
    const send: CdpSend = (method, params) => {
      const aboutPlatform = asksPlatform(method, params);
      if (aboutPlatform && this.#platform) return Promise.resolve(this.#platform as never);
      const ask = (): ReturnType<typeof this.tab.send<typeof method>> =>
        this.tab.send(method, params, id === TAB_SESSION ? undefined : id);
      if (method.startsWith("Input.")) this.#drawing.keepUp();
      const reply = method === "Page.captureScreenshot" ? this.#drawing.until(ask) : ask();
      if (aboutPlatform) reply.then((answer) => this.#platform = answer as object, ignore);
      if (method !== "Input.dispatchMouseEvent" || !this.#pressFollows) return reply;
      // A move is held back until the next frame, unless a press comes after it. So the press does not wait.
      this.#pressFollows = false;
      if ((params as { type: string }).type !== "mouseMoved") return reply;
      reply.catch(ignore);
      return Promise.resolve() as typeof reply;
    };
    this.#sessions.set(id, new CdpSession(id, send, running));
    this.#sessionOfRoot.set(root, id);
    // Catching pickers is turned on anew by the next input.
    this.#catchesPickers = false;
  }

  /** A picker that our input opens becomes an event instead of a window. The person's own pickers still open. */
  #catchFilePickers(): void {
    const intercept = (enabled: boolean): void => {
      this.#catchesPickers = enabled;
      for (const session of this.#sessions.values()) {
        session.sendCommand("Page.setInterceptFileChooserDialog", { enabled }).catch(ignore);
      }
    };
    clearTimeout(this.#pickerTimer);
    if (!this.#catchesPickers) intercept(true);
    this.#pickerTimer = setTimeout(() => intercept(false), PICKER_WINDOW_MS);
  }
}
