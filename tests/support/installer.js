// What both install scripts must do, tried with a small release whose executable is a shell script.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { newFolder, tool } from "./installed.js";
import { worldTest } from "./world.js";

export function installerTests(name, { command, archive, pack, executable, flags = [] }) {
  worldTest(`${name} installs and upgrades, and leaves all as it was when a release is bad`, async (world) => {
    const release = newFolder(world, "the [1st] release");
    const folder = join(world.folder, "my 'プログラム' $HOME [x]");
    const sums = join(release, "SHA256SUMS");
    const publish = async (version, line = (sum) => `${sum}  ${archive}\n`) => {
      writeFileSync(join(release, executable), `#!/bin/sh\necho tabwire ${version}\n`, { mode: 0o755 });
      rmSync(join(release, archive), { force: true });
      await tool(release, ...pack, archive, executable);
      const sum = createHash("sha256").update(readFileSync(join(release, archive))).digest("hex");
      writeFileSync(sums, line(sum));
    };
    const install = (...args) => world.run(...command.slice(1), ...args, ...flags, { program: command[0] });
    const assertHas = (version) => {
      assert.deepEqual(readdirSync(folder), [executable]);
      assert.match(readFileSync(join(folder, executable), "utf8"), new RegExp(`tabwire ${version}`));
    };
    const installs = async (version, from) => {
      const { exit, stdout, stderr } = await install(from, folder);
      assert.equal(exit, 0, stderr);
      assert.match(stdout, /tabwire setup/);
      assertHas(version);
    };
    const refuses = async (pattern, ...args) => {
      const { exit, stderr } = await install(...args);
      assert.notEqual(exit, 0);
      // PowerShell colours and wraps its errors.
      assert.match(stripVTControlCharacters(stderr).replace(/\s+\|\s+/g, " "), pattern);
      assertHas(2);
    };
    const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
      const [, place, file] = new URL(url).pathname.split("/");
      if (place === "latest") return Response.redirect(new URL(`/v2/${file}`, url));
      return place === "v2" ? new Response(readFileSync(join(release, file))) : new Response("", { status: 404 });
    });
    world.cleanUps.push(() => server.shutdown());
    const origin = `http://127.0.0.1:${server.addr.port}`;
    Object.assign(world.env, { no_proxy: "127.0.0.1", POWERSHELL_TELEMETRY_OPTOUT: "1" });

    await publish(1);
    await installs(1, "the [1st] release");
    await publish(2, (sum) => `\uFEFF${sum.toUpperCase()} *${archive}\r\n\r\n${"0".repeat(64)}  ${archive}.sig\r\n`);
    await installs(2, `${origin}/latest/`);

    await publish(3);
    await refuses(/Cannot write to/, release, join(sums, "bin"));
    appendFileSync(join(release, archive), "damage");
    await refuses(/does not match its SHA-256 sum/, release, folder);
    writeFileSync(sums, "<html>Sign in</html>");
    await refuses(/SHA256SUMS does not list/, release, folder);
    await refuses(/Could not get SHA256SUMS/, `${origin}/missing`, folder);
    await refuses(/RELEASE \[FOLDER\]/);
  });
}
