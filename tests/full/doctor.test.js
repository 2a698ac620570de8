// Each fault that takes a browser or a network is really set up, and the doctor names it and no other.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { announcedEndpoint } from "../../src/host/profiles.ts";
import { comesToName, follow, healthy, names } from "../support/doctor.js";
import { pair } from "../support/pairing.js";
import { CHROMIUM, Person } from "../support/person.js";
import { inOwnNamespaces, SILENT_ADDRESS, WINDOWS_ADDRESS, wslTest } from "../support/windows/sides.js";
import { until, worldTest } from "../support/world.js";

const HEADLESS = [CHROMIUM, "--headless", "--no-sandbox"];

inOwnNamespaces(import.meta, () => {
  wslTest("a debugging port", "nat", async (world, machine) => {
    const at = (endpoint) => ["--connect", endpoint];
    await names(world, "nobody-listening", /port 9222, in WSL or on Windows/, ...at("9222"));
    machine.setInterop(false);
    await names(world, "interop-off", /Windows is out of reach/, ...at("9222"));
    machine.setInterop(true);
    await names(world, "timeout", /firewall or VPN/, ...at(`${SILENT_ADDRESS}:9222`));
    for (
      const [side, program, seen] of [["wsl", "vite", /vite .* in WSL/], [
        "windows",
        "LenovoApp.exe",
        /LenovoApp.* on Windows/,
      ]]
    ) {
      const squatter = await machine.listen(side, program, "127.0.0.1:9222");
      await names(world, "port-in-use", seen, ...at("9222"));
      await squatter.stop();
    }

    const profile = join(machine.localAppData, "Microsoft/Edge/User Data");
    const page = `${world.server.origin}/pages/plain.html?token=marker-private`;
    const browser = machine.start([...HEADLESS, `--user-data-dir=${profile}`, "--remote-debugging-port=0", page], {
      ...world.env,
      LANG: "C.UTF-8",
    });
    const { port } = new URL(await until("the port", () => announcedEndpoint(profile), 60_000));
    await names(world, "no-tab", /No tab is granted/, ...at(port));
    mkdirSync(world.home, { recursive: true });
    writeFileSync(join(world.home, "config.json"), JSON.stringify({ allow: { [world.server.origin]: "read" } }));
    machine.set({ powershellLocked: true });
    await names(world, "error", /PowerShell on Windows could not connect.*この言語モード/, ...at(port));
    machine.set({ powershellLocked: false });
    await follow(
      world,
      await names(world, "wrong-side", /on Windows listens on its own loopback/, ...at(`${WINDOWS_ADDRESS}:${port}`)),
    );
    await healthy(world);
    await world.ok("close");

    await machine.listen("windows", "svchost.exe", "0.0.0.0:9333", `127.0.0.1:${port}`);
    await names(world, "all-interfaces", /svchost\.exe .* on all interfaces/, ...at("9333"));
    const env = { http_proxy: "http://ada:marker-password@127.0.0.1:1" };
    await healthy(world, ...at(port), { env });
    const remote = `${WINDOWS_ADDRESS}:9333`;
    const proxied = await names(world, "proxy", /http_proxy sends/, ...at(remote), { env });
    assert.match(
      await follow(world, proxied, `export http_proxy=${env.http_proxy}; tabwire get title --connect ${remote}`),
      /Plain$/,
    );
    assert.doesNotMatch(world.transcript, /marker-/);

    browser.kill("SIGKILL");
    await until("the port to close", async () => /no longer listens/.test((await world.run("connect", "auto")).stderr));
    await names(world, "stale-port-file", /%USERPROFILE%.*Edge.* names port/, ...at("auto"));
  });

  wslTest("a browser that ignores the debugging flag", "nat", async (world, machine) => {
    // Only branded Chrome refuses its default profile. This setting makes Chromium refuse the flag in the same way.
    const profile = join(world.folder, ".config/chromium");
    mkdirSync(profile, { recursive: true });
    writeFileSync(join(profile, "Local State"), JSON.stringify({ devtools: { remote_debugging: { allowed: false } } }));
    const [display] = await once(machine.start(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]).stdout, "data");
    const env = { ...world.env, DISPLAY: `:${String(display).trim()}` };
    machine.start([CHROMIUM, "--no-sandbox", "--no-first-run", "--remote-debugging-port=9222"], env);
    await until("the browser to be up", () => existsSync(join(profile, "Default")), 60_000);
    await comesToName(world, "default-profile", /on Windows was started with/, "--connect", "9222");
  });

  wslTest("the port of listen", "nat", async (world, machine) => {
    const { port } = await world.data("listen");
    await world.ok("hub", "stop");
    await follow(world, await names(world, "nobody-listening", /while no hub runs/));
    const forward = await machine.forward(port);
    await names(world, "not-paired", /no browser is paired/);
    await forward.stop();

    for (const [program, fault] of [["Skype.exe", "port-in-use"], ["tabwire.exe", "both-sides"]]) {
      const taken = (await world.data("listen")).port;
      await machine.listen("windows", program, `127.0.0.1:${taken}`);
      await world.fails(1, new RegExp(`in use by ${program}`), "listen");
      const printed = await follow(
        world,
        await names(world, fault, new RegExp(`${program} \\(pid \\d+\\) on Windows`)),
      );
      assert.match(printed, new RegExp(`Listening on 127.0.0.1:${taken + 1} `));
    }
    await machine.forward(port + 2);
    await names(world, "not-paired", /no browser is paired/);
  });

  worldTest("a browser in a Snap's folder, which sees no registration", async (world) => {
    const installed = await world.data("setup");
    const options = { setUp: () => installed, connects: false };
    const person = world.person = await Person.start(world, {}, "snap/chromium/common/chromium", options);
    const printed = await follow(world, await comesToName(world, "browser-sandboxed", /Snap or Flatpak/));
    await pair(person, printed);
    await names(world, "no-tab", /No tab is granted/);
    await world.ok("listen", "--port", "18800");
    await names(world, "not-paired", /no browser is paired/);
  });

  worldTest("the extension", async (world) => {
    const restart = async (options) => {
      await world.person?.quit();
      return world.person = await Person.start(world, {}, "profile", { connects: false, ...options });
    };
    const without = ["--load-extension="];
    await restart({ flags: without });
    assert.match(
      (await names(world, "extension-missing", /No browser profile/)).fix,
      /Load unpacked.*~\/home\/extension/,
    );

    const person = await restart({ connects: true });
    await person.share(await person.openTab(`${world.server.origin}/pages/plain.html`));
    await healthy(world);
    await names(world, "extension-other-profile", /No browser named edge/, "--browser", "edge");
    await world.ok("snapshot");
    await healthy(world);
    await (await person.find("plain.html")).evaluate("setTimeout(() => alert('marker-private'))");
    await comesToName(world, "tab-silent", /dialog is open in the tab\.$/);
    await (await person.find("plain.html")).close();

    const settings = await person.openTab("chrome://extensions");
    const reload = () => settings.evaluate(`chrome.developerPrivate.reload("${person.extensionId}")`);
    const worker = join(person.extensionDir, "worker.js");
    writeFileSync(worker, readFileSync(worker, "utf8").replace(/protocol: ?\w+,/, "protocol:-1,"));
    await reload();
    await follow(world, await comesToName(world, "extension-outdated", /another version/));
    await reload();
    await comesToName(world, "no-tab", /No tab is granted/);

    await settings.evaluate(`chrome.management.setEnabled("${person.extensionId}", false)`);
    await comesToName(world, "extension-disabled", /turned off in ~\/profile\/Default/);
    await person.quit();
    await comesToName(world, "browser-not-running", /is in ~\/profile\/Default/);
    const kept = JSON.parse(readFileSync(join(world.folder, "profile/Default/Preferences"), "utf8"));
    world.person = await Person.start(world, kept, "profile", {
      connects: false,
      flags: [...without, "--profile-directory=Profile 2"],
    });
    await comesToName(world, "extension-other-profile", /Default, but the open profile is ~\/profile\/Profile 2/);
  });
});
