// Runs the caller's script in the page's own realm, and turns its result into JSON.

import { TabwireError } from "../base/errors.ts";
import { shorten, squeeze } from "../base/text.ts";
import type { Plain, RemoteValue } from "../bidi/protocol.ts";
import type { Work } from "./work.ts";

/** In someone's own profile the script is tied to the realm whose site was checked, and cannot land in the next page. */
async function targetOf({ tab, deadline }: Work): Promise<{ context: string } | { realm: string }> {
  await tab.connect(deadline);
  const target = { context: tab.log.top };
  if (!tab.route.personal) return target;
  const reply = await tab.send(
    "script.evaluate",
    { expression: "location.href", target, awaitPromise: false },
    deadline,
  );
  tab.gate.require(
    reply.type === "success" && reply.result.type === "string" ? reply.result.value : "",
    tab.id,
    "full",
  );
  return { realm: reply.realm };
}

export async function evaluate(work: Work, expression: string): Promise<unknown> {
  const target = await targetOf(work);
  const reply = await work.tab.send("script.evaluate", { expression, target, awaitPromise: true }, work.deadline);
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
