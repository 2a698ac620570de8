// The page's side of uploads.

import { announceChange } from "./editing.ts";
import { allElements } from "./flat_tree.ts";
import { elementOf, idOf } from "./registry.ts";
import { whyDisabled } from "./states.ts";

export interface FileInput {
  id: number;
  multiple: boolean;
  disabled?: string;
}

export function describeFileInput(input: HTMLInputElement): FileInput {
  return { id: idOf(input), multiple: input.multiple, disabled: whyDisabled(input) };
}

/** The file input that an element is, labels or holds. */
export function fileInput({ id }: { id: number }): FileInput | undefined {
  const element = elementOf(id);
  const inputs = [element, element.closest("label")?.control, ...allElements(element)]
    .filter((inner): inner is HTMLInputElement => inner instanceof HTMLInputElement && inner.type === "file");
  return new Set(inputs).size === 1 ? describeFileInput(inputs[0]) : undefined;
}

/** For when the browser may not read the files itself. */
export function putFiles(input: HTMLInputElement, json: string): void {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of JSON.parse(json)) {
    transfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type }));
  }
  input.files = transfer.files;
  announceChange(input);
}

let trial: HTMLInputElement | undefined;

export function trialInput(): HTMLInputElement {
  return trial = Object.assign(document.createElement("input"), { type: "file", multiple: true });
}

export function trialSizes(): number[] {
  return [...trial?.files ?? []].map(({ size }) => size);
}
