// Opens and closes the loopback port that the extension dials where native messaging cannot work.

import * as z from "zod";
import { messageOf, TabwireError } from "../base/errors.ts";
import { installExtension } from "../host/install.ts";
import { readListening } from "../host/listening.ts";
import { isForwarder, nameHolder, portHolders } from "../host/processes.ts";
import { Windows } from "../host/windows.ts";
import { windowsPath } from "../host/wsl.ts";
import { CODE_ATTEMPTS, CODE_MINUTES, DEFAULT_PORT } from "../link/pairing.ts";
import { defineCommand } from "./command.ts";

const CHOOSE_ANOTHER = "Choose another port with `tabwire listen --port N`.";

export const listenCommands = [
  defineCommand({
    name: "listen",
    summary: "let the extension dial a loopback port, where the browser cannot start a native host",
    examples: ["listen", "listen --port 18800"],
    args: z.object({
      port: z.number().int().min(1024).max(65_535).optional().describe(
        `the port, which is remembered; at first ${DEFAULT_PORT}`,
      ),
    }),
    positionals: [],
    grant: "full",
    tabless: true,
    async run({ sessions: { home, browsers: { extensions: { listener } } }, caller }, args) {
      const port = args.port ?? readListening(home)?.port ?? DEFAULT_PORT;
      const windows = Windows.beyondWsl(caller.env);
      // WSL would let us bind a port that Windows has given away, and the browser would dial the other program.
      const holder = portHolders(port, Windows.reach(caller.env))
        .find((holder) => holder.pid !== process.pid && !(windows && isForwarder(holder)));
      if (holder) throw new TabwireError("failed", `Port ${port} is in use by ${nameHolder(holder)}.`, CHOOSE_ANOTHER);
      const pairWith = await listener.open(port).catch((error) => {
        throw new TabwireError("failed", `Cannot listen on port ${port}: ${messageOf(error)}`, CHOOSE_ANOTHER);
      });
      const folder = installExtension(home, windows);
      return { port, pairWith, extensionDir: windows ? folder : windowsPath(folder) ?? folder };
    },
    render: ({ port, pairWith, extensionDir }) =>
      [
        `Listening on 127.0.0.1:${port} until \`tabwire listen stop\`, for paired browsers only.`,
        "",
        "  1. If the browser is on another machine or outside this container, forward that port, under the same number.",
        '  2. At chrome://extensions, turn on Developer mode, press "Load unpacked" and choose this folder.',
        "     Where the browser cannot read it (Snap, Flatpak, another machine, WSL's own disk), use a copy.",
        `       ${extensionDir}`,
        `  3. In the tabwire popup, open "Pair by code" and enter port ${port} and this code.`,
        `       ${pairWith}`,
        `     It pairs one browser, within ${CODE_MINUTES} minutes and ${CODE_ATTEMPTS} tries.`,
      ].join("\n"),
  }),
  defineCommand({
    name: "listen stop",
    summary: "close that port, and forget the paired browsers",
    examples: ["listen stop"],
    args: z.object({}),
    positionals: [],
    grant: "full",
    tabless: true,
    run({ sessions: { browsers: { extensions: { listener } } } }) {
      const stopped = listener.wanted;
      listener.close();
      return Promise.resolve({ stopped });
    },
    render: ({ stopped }) =>
      stopped ? 'stopped listening; press "Unpair" in the popup to use the native host' : "was not listening",
  }),
];
