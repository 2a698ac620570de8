// Brings what `setup` wrote up to this build, so that replacing the executable is the whole upgrade.

import { join } from "node:path";
import * as z from "zod";
import { EXTENSION_MANIFEST } from "./embedded.ts";
import type { Home } from "./home.ts";
import { reinstall } from "./install.ts";
import { readStored } from "./stored.ts";

const manifestSchema = z.object({ version: z.string(), version_name: z.string() });
type Manifest = z.infer<typeof manifestSchema>;

function refreshIf(home: Home, isDue: (own: Manifest, installed: Manifest) => boolean): void {
  let installed: Manifest | undefined;
  try {
    installed = readStored(join(home.extension, "manifest.json"), manifestSchema);
  } catch {
    installed = { version: "0", version_name: "damaged" };
  }
  const own: Manifest = JSON.parse(EXTENSION_MANIFEST);
  if (installed && installed.version_name !== own.version_name && isDue(own, installed)) reinstall(home);
}

/** For the program that the launcher starts. The extension follows it, to an older version too. */
export function refreshSetup(home: Home): void {
  refreshIf(home, () => true);
}

/** For any other program. An old copy or a development build that shares the home must leave it alone. */
export function takeOverOlderSetup(home: Home): void {
  refreshIf(home, (own, installed) => own.version.localeCompare(installed.version, "en", { numeric: true }) > 0);
}
