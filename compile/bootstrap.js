// What every npm script does: install what the task needs, then hand over to deno.json.
// It is plain JavaScript because Node is all that a fresh machine has.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [task, ...taskArgs] = process.argv.slice(2);

/** Programs by task, each with its package in apt, dnf and pacman. */
const PROGRAMS = {
  chromium: { tasks: /^(start|test|bench)/, apt: "chromium", dnf: "chromium", pacman: "chromium" },
  Xvfb: { tasks: /^(test|bench)/, apt: "xvfb", dnf: "xorg-x11-server-Xvfb", pacman: "xorg-server-xvfb" },
  firefox: { tasks: /^(test:full|bench)/, apt: "firefox-esr", dnf: "firefox", pacman: "firefox" },
  chromedriver: { tasks: /^test:full/, apt: "chromium-driver", dnf: "chromedriver", pacman: "chromium" },
  xdotool: { tasks: /^test:full/, apt: "xdotool", dnf: "xdotool", pacman: "xdotool" },
  openbox: { tasks: /^test:full/, apt: "openbox", dnf: "openbox", pacman: "openbox" },
  ip: { tasks: /^test:full/, apt: "iproute2", dnf: "iproute", pacman: "iproute2" },
  wine: { tasks: /^test:wine/, apt: "wine wine64", dnf: "wine", pacman: "wine" },
  "x86_64-w64-mingw32-gcc": {
    tasks: /^test:wine/,
    apt: "gcc-mingw-w64-x86-64-win32",
    dnf: "mingw64-gcc",
    pacman: "mingw-w64-gcc",
  },
  zsh: { tasks: /^test$/, apt: "zsh", dnf: "zsh", pacman: "zsh" },
  fish: { tasks: /^test$/, apt: "fish", dnf: "fish", pacman: "fish" },
  jq: { tasks: /^test$/, apt: "jq", dnf: "jq", pacman: "jq" },
  zip: { tasks: /^(release|test:full)/, apt: "zip", dnf: "zip", pacman: "zip" },
  unzip: { tasks: /^test:full/, apt: "unzip", dnf: "unzip", pacman: "unzip" },
  git: { tasks: /^test:full/, apt: "git", dnf: "git", pacman: "git" },
  pdftotext: { tasks: /^test/, apt: "poppler-utils", dnf: "poppler-utils", pacman: "poppler" },
};

const INSTALLERS = {
  apt: "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y",
  dnf: "dnf install -y",
  pacman: "pacman -S --needed --noconfirm",
};

function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { stdio: "inherit", ...options });
  if (error) console.error(error.message);
  if (status !== 0) process.exit(status ?? 1);
}

function succeeds(program, ...args) {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

function isOnPath(program) {
  return succeeds("sh", "-c", 'command -v "$0"', program);
}

function installPackages(folder, afterwards = () => {}) {
  const lock = readFileSync(join(folder, "package-lock.json"), "utf8");
  const stamp = join(folder, "node_modules", ".installed-from");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  // An npm that runs this as `prepare` passes its own flags down, such as --global or --dry-run.
  const here = ["--prefix=.", "--global=false", "--dry-run=false"];
  run("npm", ["ci", ...here, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: folder,
    shell: process.platform === "win32",
  });
  afterwards();
  writeFileSync(stamp, lock);
}

function deno(args, options) {
  return [process.execPath, ["node_modules/deno/bin.cjs", ...args], options];
}

/** The demo takes any browser that tabwire can launch. The tests need Chromium, which can load an extension by flag. */
function hasBrowser() {
  if (task !== "start") return isOnPath("chromium") || isOnPath("chromium-browser");
  const check =
    'import { findBrowser } from "./src/host/find_browser.ts"; Deno.exit(findBrowser("chromium", process.env) ? 0 : 1)';
  return Boolean(process.env.TABWIRE_EXECUTABLE_PATH) || spawnSync(...deno(["eval", check])).status === 0;
}

function installPrograms() {
  const missing = Object.entries(PROGRAMS)
    .filter(([name, { tasks }]) =>
      tasks.test(task) && !(name === "chromium" ? hasBrowser() : isOnPath(name) || isOnPath(`${name}-esr`))
    );
  if (missing.length === 0) return;
  const manager = Object.keys(INSTALLERS).find((name) => isOnPath(INSTALLERS[name].split(" ")[0]));
  const command = manager && `${INSTALLERS[manager]} ${missing.map(([, packages]) => packages[manager]).join(" ")}`;
  if (command && process.getuid() === 0) return run("sh", ["-c", command]);
  if (command && succeeds("sudo", "-n", "true")) return run("sudo", ["sh", "-c", command]);

  const browser =
    { darwin: "brew install --cask google-chrome", win32: "winget install Google.Chrome" }[process.platform];
  const advice = command ? `sudo sh -c '${command}'` : task === "start" ? browser : undefined;
  console.error(
    `Missing: ${missing.map(([name]) => name).join(", ")}. ${
      advice ? `Run this, then try again:\n\n  ${advice}\n` : "Install that, then try again."
    }`,
  );
  process.exit(1);
}

// npm prepares a git package by installing inside a temporary clone. It lets --global reach that step too, and so
// reports success while the command links to a folder that it then deletes.
const { _PACOTE_NO_PREPARE_: inGitClone, npm_config_global: isGlobal, npm_config_install_links: copies } = process.env;
if (inGitClone && isGlobal === "true" && copies !== "true") {
  console.error("npm would leave a broken link when it installs globally from git. Add --install-links.");
  process.exit(1);
}

// No package runs an install script, except the two that put the toolchain's programs in place.
installPackages(".", () => {
  run(process.execPath, ["install.cjs"], { cwd: "node_modules/deno" });
  run(process.execPath, ["install.js"], { cwd: "node_modules/bun" });
});
if (task === "test:full") ["tests/real_pages", "tests/exported"].forEach((folder) => installPackages(folder));
if (task === "bench:run") installPackages("tests/bench");
installPrograms();
run(...deno(["task", task, ...taskArgs]));
