// The formats on the way to Windows: the launcher, netstat's table and pairing codes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { parseNetstat } from "../../src/host/processes.ts";
import { wslLauncher } from "../../src/host/wsl_launcher.ts";
import { newCode, parseCode } from "../../src/link/pairing.ts";

const SEEDED = { seed: 6, numRuns: 100 };

Deno.test("the launcher is ASCII that cmd.exe leaves alone, and names any path exactly", () => {
  const piece = fc.oneof(fc.constantFrom(..." \"'%!^&|<>()$`\\*\n"), fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const path = `/home/${pieces.join("")}/launcher`;
      const batch = wslLauncher("Ubuntu", "ada", path);
      assert.match(batch, /^([ -~]*\r\n)+$/);
      const [, script, plain] = /--exec (?:\/bin\/sh -c "([^"%!^]*)"|([\w./-]+))\r\n$/.exec(batch);
      assert.equal(plain ?? String(execFileSync("sh", ["-c", script.replace("exec", "printf %s")])), path);
    }),
    SEEDED,
  );
  assert.throws(() => wslLauncher("My Linux", "ada", "/a"), /cannot give the name "My Linux"/);
});

Deno.test("netstat's listeners are found in any language", () => {
  const state = fc.constantFrom("LISTENING", "ABHÖREN", "ESCUCHANDO", "À L'ÉCOUTE");
  const address = fc.constantFrom("127.0.0.1", "0.0.0.0", "[::1]", "[::]", "[fe80::1%12]");
  fc.assert(
    fc.property(state, address, fc.integer({ min: 1, max: 65_535 }), fc.nat(), (state, address, port, pid) => {
      const table = [
        "  プロトコル  ローカル アドレス      外部アドレス           状態            PID",
        `  TCP    127.0.0.1:${port}    127.0.0.1:50000    ESTABLISHED    1`,
        `  TCP    ${address}:${port}    ${address.startsWith("[") ? "[::]" : "0.0.0.0"}:0    ${state}    ${pid}`,
        `  TCP    0.0.0.0:1${port}    0.0.0.0:0    ${state}    2`,
        `  UDP    0.0.0.0:${port}    *:*                3`,
      ].join("\r\n");
      const allInterfaces = ["0.0.0.0", "[::]"].includes(address);
      assert.deepEqual(parseNetstat(table, port), [{ side: "on Windows", allInterfaces, pid }]);
    }),
    SEEDED,
  );
});

Deno.test("a code is read as people type it, and nothing else is", () => {
  const wide = (text) => text.replace(/[!-~]/g, (char) => String.fromCharCode(char.charCodeAt(0) + 0xfee0));
  fc.assert(
    fc.property(fc.constantFrom("", " ", "-", "ー", "\n"), fc.boolean(), fc.boolean(), (dash, lower, isWide) => {
      const code = newCode();
      const typed = (lower ? code.toLowerCase().replaceAll("0", "o").replaceAll("1", "l") : code).replaceAll("-", dash);
      assert.equal(parseCode(` ${isWide ? wide(typed) : typed} `), code);
      assert.deepEqual([parseCode(code.slice(1)), parseCode(`${code}2`)], [undefined, undefined]);
    }),
    SEEDED,
  );
});
