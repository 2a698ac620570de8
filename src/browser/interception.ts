// Answers or blocks a tab's requests by rule. The browser holds requests back only while there are rules.

import type { Deadline } from "../base/deadline.ts";
import { ignore } from "../base/errors.ts";
import { matchesUrl } from "../base/url_pattern.ts";
import type { Connection } from "../bidi/connection.ts";

export interface Rule {
  pattern: string;
  /** Without one, the request fails. */
  response?: { status: number; contentType: string; body: string };
  stub?: true;
}

/** Where `open` puts an empty page of its own. Should a service worker fetch it after all, that does no harm. */
export const STUB_PATH = "/robots.txt?tabwire";
const ANSWER_MS = 10_000;

export class Interception {
  rules: Rule[] = [];
  #intercept?: { connection: Connection; id: string };

  /** Brings the browser in line with the rules, on this connection. */
  async apply(connection: Connection, { signal }: Deadline): Promise<void> {
    const id = this.#intercept?.connection === connection ? this.#intercept.id : undefined;
    if (this.rules.length > 0 && !id) {
      this.#intercept = {
        connection,
        id: (await connection.send("network.addIntercept", { phases: ["beforeRequestSent"] }, signal)).intercept,
      };
    } else if (this.rules.length === 0 && id) {
      this.#intercept = undefined;
      await connection.send("network.removeIntercept", { intercept: id }, signal);
    }
  }

  /** The newest rule that matches decides. Unless `ruled`, only the stub page is served. */
  answer(
    connection: Connection,
    { request, url, origin }: { request: string; url: string; origin?: string },
    ruled: boolean,
  ): void {
    const rule = this.rules.findLast(({ pattern, stub }) => matchesUrl(pattern, url) && (ruled || stub));
    const signal = AbortSignal.timeout(ANSWER_MS);
    if (!rule?.response) {
      return void connection.send(rule ? "network.failRequest" : "network.continueRequest", { request }, signal).catch(
        ignore,
      );
    }
    const { status, contentType, body } = rule.response;
    // A made-up answer of another origin must still be readable by the page that asked.
    const cors = origin ? { "access-control-allow-origin": origin, "access-control-allow-credentials": "true" } : {};
    const headers = Object.entries({ "content-type": contentType, ...cors }).map(([name, value]) => ({
      name,
      value: { type: "string" as const, value },
    }));
    connection.send("network.provideResponse", {
      request,
      statusCode: status,
      headers,
      body: { type: "string", value: body },
    }, signal).catch(ignore);
  }
}
