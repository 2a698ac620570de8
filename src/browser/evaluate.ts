// Runs the caller's script in the page's own realm, and turns its result into JSON.

import { TabwireError } from "../base/errors.ts";
import { shorten, squeeze } from "../base/text.ts";
import type { Plain, RemoteValue } from "../bidi/protocol.ts";
import type { Work } from "./work.ts";

export async function evaluate({ tab, deadline }: Work, expression: string): Promise<unknown> {
  await tab.connect(deadline);
  const reply = await tab.send(
    "script.evaluate",
    { expression, target: { context: tab.log.top }, awaitPromise: true },
    deadline,
  );
  if (reply.type === "success") return toJson(reply.result, new Map());
  throw new TabwireError(
    "script_error",
    `The script threw ${shorten(squeeze(reply.exceptionDetails.text), 500)}.`,
    "Fix it; for `await`, write (async () => …)().",
  );
}

/** A value that occurs twice is spelled out only once; `seen` holds those that are finished. */
function toJson(remote: Plain<RemoteValue>, seen: Map<string, unknown>): unknown {
  const id = "internalId" in remote ? remote.internalId : undefined;
  if (id !== undefined && !("value" in remote)) return seen.get(id) ?? "[circular]";
  const json = convert(remote, (inner) => toJson(inner, seen));
  if (id !== undefined) seen.set(id, json);
  return json;
}

function convert(remote: Plain<RemoteValue>, inner: (remote: Plain<RemoteValue>) => unknown): unknown {
  switch (remote.type) {
    case "undefined":
    case "null":
      return null;
    case "number":
      return remote.value === "-0" ? 0 : remote.value;
    case "string":
    case "boolean":
    case "bigint":
    case "date":
      return remote.value;
    case "regexp":
      return `/${remote.value.pattern}/${remote.value.flags ?? ""}`;
    case "array":
    case "set":
    case "nodelist":
    case "htmlcollection":
      return (remote.value ?? []).map(inner);
    case "object":
    case "map":
      return Object.fromEntries(
        (remote.value ?? []).map(([key, value]) => [typeof key === "string" ? key : String(inner(key)), inner(value)]),
      );
    case "node":
      return remote.value?.localName ? `<${remote.value.localName}>` : remote.value?.nodeValue ?? "[node]";
    default:
      return `[${remote.type}]`;
  }
}
