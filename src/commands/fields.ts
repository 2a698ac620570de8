// What fronts need to know of a command's schema.

import * as z from "zod";
import { TabwireError } from "../base/errors.ts";

export interface Field {
  key: string;
  flag: string;
  short?: string;
  kind: "string" | "number" | "boolean" | "list";
  choices?: string[];
  required?: boolean;
  about: string;
}

export function fieldsOf(schema: z.ZodObject, short: Record<string, string | undefined> = {}): Field[] {
  return Object.entries<z.ZodType>(schema.shape).map(([key, outer]) => {
    const inner = outer instanceof z.ZodOptional || outer instanceof z.ZodDefault ? outer.unwrap() as z.ZodType : outer;
    return {
      key,
      flag: key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
      short: short[key],
      kind: inner.type === "number" || inner.type === "boolean"
        ? inner.type
        : inner.type === "array"
        ? "list"
        : "string",
      choices: inner instanceof z.ZodEnum ? inner.options.map(String) : undefined,
      required: inner === outer,
      about: outer.description ?? inner.description ?? "",
    };
  });
}

/** Refuses bad arguments in the words that the user wrote them in. Without `positionals`, those are JSON keys. */
export function validate<Schema extends z.ZodObject>(
  schema: Schema,
  fields: Field[],
  values: Record<string, unknown>,
  positionals: readonly string[] | undefined,
  hint: string,
): z.output<Schema> {
  const result = schema.safeParse(values);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const field = fields.find(({ key }) => key === path[0]);
  if (!field) throw new TabwireError("usage", `${message}.`, hint);
  const name = !positionals
    ? `"${field.key}"`
    : positionals.includes(field.key)
    ? `<${field.flag}>`
    : `--${field.flag}`;
  const reason = field.choices ? `it takes ${field.choices.join(", ")}` : message.replace(/^Invalid input: /, "");
  const missing = `Missing ${name}${message.startsWith("Invalid") ? "" : `: ${message}`}.`;
  throw new TabwireError("usage", values[field.key] === undefined ? missing : `Bad ${name}: ${reason}.`, hint);
}
