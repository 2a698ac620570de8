// What the build puts inside the executable: the page script and the extension's files.

import embedded from "../../dist/embedded.json" with { type: "json" };

export const PAGE_SCRIPT: string = embedded.pageScript;

export const EXTENSION_FILES: Record<string, string> = embedded.extension;
