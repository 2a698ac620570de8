// Single facts, printed bare for scripts.

import * as z from "zod";
import { MASK, maskedValue } from "../access/mask.ts";
import { isSecretName } from "../access/secret_names.ts";
import { TabwireError } from "../base/errors.ts";
import { liftBox } from "../browser/capture.ts";
import { countMatches, presence } from "../browser/conditions.ts";
import { Frame, steadily } from "../browser/frame.ts";
import { readTarget } from "../browser/targets.ts";
import type { Read } from "../page/reading.ts";
import { toCsv } from "../snapshot/csv.ts";
import { nameElement } from "../snapshot/lines.ts";
import { flag, target } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import type { Context } from "./context.ts";

const onTarget = { args: z.object({ target }), positionals: ["target" as const], grant: "read" as const };

/** `use` gets the frame and the arguments that the page's readers take. */
function reading<T>(
  context: Context,
  wanted: string,
  use: (frame: Frame, args: { id: number; reveal: boolean }, name: string) => Promise<T>,
): Promise<T> {
  return context.onTab((work) =>
    readTarget(
      work,
      wanted,
      ({ frame, identity }) => use(frame, { id: identity.id, reveal: work.reveal }, nameElement(identity)),
    )
  );
}

function valueOf({ value, secret, partial }: Read, lacking: string, hint: string): string {
  if (secret) throw maskedValue();
  if (partial) {
    throw new TabwireError(
      "not_actionable",
      "The editor draws only a part of its text.",
      "Scroll it and use `tabwire read`, or get the text from the app.",
    );
  }
  if (typeof value !== "string") throw new TabwireError("not_found", `${lacking}.`, hint);
  return value;
}

/** Header texts as keys. An empty or repeated one gets its column's number, so that no cell is lost. */
function toRecords([header, ...rows]: string[][]): Record<string, string>[] {
  const keys: string[] = [];
  header.forEach((text, index) => {
    let key = text;
    while (key === "" || keys.includes(key)) key = `${key} ${index + 1}`.trim();
    keys.push(key);
  });
  return rows.map((row) => Object.fromEntries(keys.map((key, index) => [key, row[index]])));
}

export const getCommands = [
  defineCommand({
    name: "get text",
    summary: "print an element's visible text",
    examples: ["get text e3", "get text h1"],
    ...onTarget,
    verbatim: true,
    run: (context, { target }) =>
      reading(
        context,
        target,
        async (frame, args) => ({ text: valueOf(await frame.call("readText", args), "It has no text", "") }),
      ),
    render: ({ text }) => text,
  }),
  defineCommand({
    name: "get value",
    summary: "print a field's value",
    examples: ["get value e7"],
    ...onTarget,
    verbatim: true,
    run: (context, { target }) =>
      reading(
        context,
        target,
        async (frame, args, name) => ({
          value: valueOf(
            await frame.call("readValue", args),
            `${name} has no value`,
            "Use `get text`; for a code editor, on the element around it.",
          ),
        }),
      ),
    render: ({ value }) => value,
  }),
  defineCommand({
    name: "get attr",
    summary: "print an attribute",
    examples: ["get attr e3 href"],
    args: z.object({ target, name: z.string().min(1).describe("the attribute") }),
    positionals: ["target", "name"],
    grant: "read",
    verbatim: true,
    run: (context, { target, name }) =>
      reading(context, target, async (frame, args, element) => ({
        value: valueOf(
          await frame.call("readAttribute", { ...args, name }),
          `${element} has no attribute ${name}`,
          "`get html` on its parent shows its attributes.",
        ),
      })),
    render: ({ value }) => value,
  }),
  defineCommand({
    name: "get html",
    summary: "print an element's inner HTML",
    examples: ["get html e3"],
    ...onTarget,
    run: (context, { target }) =>
      reading(context, target, async (frame, args) => ({ html: await frame.call("readHtml", args) })),
    render: ({ html }) => html,
  }),
  defineCommand({
    name: "get box",
    summary: "print an element's place in the viewport",
    examples: ["get box e3"],
    ...onTarget,
    run: (context, { target }) =>
      reading(context, target, async (frame, args) => liftBox(frame, await frame.call("readBox", args))),
    render: (box) => JSON.stringify(box),
  }),
  defineCommand({
    name: "get table",
    summary: "print a table as JSON or CSV",
    examples: ["get table table", "get table '#orders' --csv"],
    args: z.object({ target, csv: flag("print CSV, with cells that look like formulas kept as text") }),
    positionals: ["target"],
    grant: "read",
    run: (context, { target, csv }) =>
      reading(context, target, async (frame, args, name) => {
        const table = await frame.call("readTable", args);
        if (!table) {
          throw new TabwireError(
            "not_found",
            `${name} is no table and holds none.`,
            "Give the table or an element around it.",
          );
        }
        const [header, ...body] = table.rows;
        // A column such as "API key" is secret whatever its values look like.
        const hidden = (index: number): boolean => table.hasHeader && !args.reveal && isSecretName(header[index]);
        const rows = header
          ? [header, ...body.map((row) => row.map((text, index) => text && hidden(index) ? MASK : text))]
          : [];
        return csv ? { csv: toCsv(rows) } : { rows: table.hasHeader ? toRecords(rows) : rows };
      }),
    render: (data) => data.csv ?? JSON.stringify(data.rows),
  }),
  defineCommand({
    name: "get count",
    summary: "print how many elements match, in all frames",
    examples: ["get count 'tbody tr'"],
    args: z.object({ selector: z.string().min(1).describe("a CSS selector or xpath=…") }),
    positionals: ["selector"],
    grant: "read",
    run: (context, { selector }) => context.onTab(async (work) => ({ count: await countMatches(work, selector) })),
    render: ({ count }) => String(count),
  }),
  ...(["title", "url"] as const).map((fact) =>
    defineCommand({
      name: `get ${fact}`,
      summary: `print the page's ${fact === "url" ? "URL" : fact}`,
      examples: [`get ${fact}`],
      args: z.object({}),
      positionals: [],
      grant: "read",
      verbatim: true,
      run: (context) =>
        context.onTab((work) =>
          steadily(work, async () => ({ [fact]: (await (await Frame.top(work)).call("pageFacts"))[fact] }))
        ),
      render: (data) => data[fact],
    })
  ),
  defineCommand({
    name: "is visible",
    summary: "print true or false; what is not there is not visible",
    examples: ["is visible e3"],
    ...onTarget,
    run: (context, { target }) =>
      context.onTab(async (work) => ({ visible: (await steadily(work, () => presence(work, target))).visible })),
    render: ({ visible }) => String(visible),
  }),
  ...(["enabled", "checked"] as const).map((state) =>
    defineCommand({
      name: `is ${state}`,
      summary: "print true or false",
      examples: [`is ${state} e3`],
      ...onTarget,
      run: (context, { target }) =>
        reading(context, target, async (frame, args, name) => {
          const value = (await frame.call("readStates", args))[state];
          if (value === undefined) {
            throw new TabwireError(
              "not_actionable",
              `${name} is not a checkbox, radio button or switch.`,
              "Give one of those.",
            );
          }
          return { [state]: value === true };
        }),
      render: (data) => String(data[state]),
    })
  ),
];
