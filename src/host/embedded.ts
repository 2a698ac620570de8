// What the build puts inside the executable: the page script and the extension's files.

import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import embedded from "../../dist/embedded.json" with { type: "json" };

export const PAGE_SCRIPT: string = embedded.pageScript;

export const EXTENSION_MANIFEST: string = embedded.extension["manifest.json"];

export function writeExtension(folder: string): void {
  const { "manifest.json": _, ...files } = embedded.extension;
  // The manifest names the build, so it goes last: whoever sees a new one finds the rest in place.
  for (const [name, content] of Object.entries({ ...files, "manifest.json": EXTENSION_MANIFEST })) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    // A browser may be reloading from here while another profile's native host writes the same files.
    const draft = `${path}.${process.pid}.draft`;
    writeFileSync(draft, content, name.endsWith(".png") ? "base64" : "utf8");
    renameSync(draft, path);
  }
}
