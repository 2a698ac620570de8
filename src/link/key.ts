// The user's key. It never leaves the home; only proofs made with it travel.

import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { messageOf, TabwireError } from "../base/errors.ts";
import type { Home } from "../host/home.ts";
import { randomHex, Signer } from "./signer.ts";

export class Key extends Signer {
  /** Nothing when this home has never been used. */
  static read(home: Home): Key | undefined {
    try {
      const bytes = new Uint8Array(readFileSync(home.key));
      if (bytes.length < 64) throw new Error("it is too short");
      return new Key(bytes);
    } catch (error) {
      if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
      throw new TabwireError(
        "hub_failed",
        `Cannot use ${home.key}: ${messageOf(error)}.`,
        "Delete it to get a new key.",
      );
    }
  }

  static ensure(home: Home): Key {
    const existing = Key.read(home);
    if (existing) return existing;
    const draft = `${home.key}.${process.pid}`;
    try {
      mkdirSync(home.dir, { recursive: true, mode: 0o700 });
      writeFileSync(draft, randomHex(), { mode: 0o600 });
    } catch (error) {
      const hint = "Set TABWIRE_HOME to a folder that you can write to.";
      throw new TabwireError("hub_failed", `Cannot use ${home.dir}: ${messageOf(error)}.`, hint);
    }
    try {
      // A link never replaces a file, so racing processes agree on one whole key.
      linkSync(draft, home.key);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(draft);
    }
    return Key.ensure(home);
  }

  /** A name for the home's pipe and lock that other users cannot work out in advance. */
  async homeId(home: Home): Promise<string> {
    return (await this.sign("home", home.dir)).slice(0, 24);
  }
}
