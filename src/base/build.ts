// What this build is. The bundler fills in the stamp; from source there is none.

import manifest from "../../package.json" with { type: "json" };

declare const TABWIRE_STAMP: string | undefined;

export const VERSION: string = manifest.version;

/** Clients and hub must be the same build, since the hub runs the commands. */
export const BUILD = `${VERSION}+${typeof TABWIRE_STAMP === "string" ? TABWIRE_STAMP : "source"}`;
