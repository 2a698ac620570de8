// The grant that a BiDi command needs. Whatever is not listed needs Full.

import type { Grant } from "../src/access/grants.ts";
import type { CdpMethod } from "../src/bidi/cdp.ts";
import { type Command, type Method, SANDBOX } from "../src/bidi/protocol.ts";

const GRANTS: Partial<Record<Method | CdpMethod, Grant>> = {
  "session.subscribe": "read",
  "browsingContext.getTree": "read",
  "browsingContext.navigate": "read",
  "browsingContext.print": "read",
  "browsingContext.reload": "read",
  "browsingContext.traverseHistory": "read",
  "goog:cdp.getSession": "read",
  "goog:cdp.resolveRealm": "read",
  // Opening a site passes through a stub page, to keep its SameSite=Strict cookies.
  "network.addIntercept": "read",
  "network.continueRequest": "read",
  "network.provideResponse": "read",
  "network.removeIntercept": "read",
  "DOM.resolveNode": "read",
  "DOMDebugger.getEventListeners": "read",
  "Page.captureScreenshot": "read",
  "Page.getLayoutMetrics": "read",
  "Runtime.releaseObjectGroup": "read",
  "script.disown": "read",
  "browsingContext.handleUserPrompt": "act",
  "browsingContext.setViewport": "act",
  "input.performActions": "act",
  "input.releaseActions": "act",
  "input.setFiles": "act",
  "Input.insertText": "act",
};

export function grantNeededFor(command: Command): Grant {
  if (command.method === "script.callFunction" || command.method === "script.evaluate") {
    const { target } = command.params;
    const onlyDocument = command.method === "script.evaluate" && command.params.expression === "document";
    return onlyDocument || ("sandbox" in target && target.sandbox === SANDBOX) ? "read" : "full";
  }
  return GRANTS[command.method === "goog:cdp.sendCommand" ? command.params.method as CdpMethod : command.method] ??
    "full";
}
