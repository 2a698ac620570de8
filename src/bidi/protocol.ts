// The part of WebDriver BiDi that tabwire speaks, typed from the specification.

import type { Protocol } from "chromium-bidi";

export type Command = Protocol.ChromiumBidi.Command;
export type Method = Command["method"];
export type ParamsOf<M extends Method> = Extract<Command, { method: M }>["params"];
export type Event = Protocol.ChromiumBidi.Event;
export type RemoteValue = Protocol.Script.RemoteValue;
export type LocalValue = Protocol.Script.LocalValue;
export type RemoteReference = Protocol.Script.RemoteReference;

interface Results {
  "browsingContext.captureScreenshot": Protocol.BrowsingContext.CaptureScreenshotResult;
  "browsingContext.create": Protocol.BrowsingContext.CreateResult;
  "network.getData": Protocol.Network.GetDataResult;
  "storage.getCookies": Protocol.Storage.GetCookiesResult;
  "browsingContext.getTree": Protocol.BrowsingContext.GetTreeResult;
  "browsingContext.print": Protocol.BrowsingContext.PrintResult;
  "goog:cdp.getSession": Protocol.Cdp.GetSessionResult;
  "goog:cdp.resolveRealm": Protocol.Cdp.ResolveRealmResult;
  "goog:cdp.sendCommand": Protocol.Cdp.SendCommandResult;
  "network.addIntercept": Protocol.Network.AddInterceptResult;
  "script.callFunction": Protocol.Script.EvaluateResult;
  "script.evaluate": Protocol.Script.EvaluateResult;
}

export type ResultOf<M extends Method> = M extends keyof Results ? Results[M] : unknown;

/** The package declares the specification's strings as const enums, which only its own compiler can use. */
export type Plain<T> = T extends string ? `${T}` : T extends object ? { [Key in keyof T]: Plain<T[Key]> } : T;

/** The realm in which the page script runs, out of the page's sight. */
export const SANDBOX = "tabwire";
