// Stand-ins for the programs of Windows and WSL, on a Japanese Windows. Each keeps the quirks whose source it names.
// Usage: node stand_ins.js MACHINE.json PROGRAM ARGS...

import { Buffer } from "node:buffer";
import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join, resolve } from "node:path";

const [machinePath, program, ...args] = process.argv.slice(2);
const machine = JSON.parse(readFileSync(machinePath, "utf8"));
const { drive, distribution, variables, registry } = machine;
const log = (line) => appendFileSync(machine.log, `${line}\n`);

/** Console programs print in the OEM code page, and "?" for what it cannot spell. */
function cp932(text) {
  const decoder = new TextDecoder("shift_jis");
  const pairs = Array.from({ length: 0x6f00 }, (_, index) => Uint8Array.of(0x81 + (index >> 8), index & 0xff));
  const table = new Map(pairs.map((bytes) => [decoder.decode(bytes), [...bytes]]));
  return Buffer.from([...text].flatMap((char) => char < "\x80" ? char.charCodeAt(0) : table.get(char) ?? 0x3f));
}

function end(status, output = "", descriptor = 1) {
  writeFileSync(descriptor, output);
  process.exit(status);
}

/** microsoft/WSL src/linux/init/util.cpp: Linux files are \\wsl.localhost\DISTRIBUTION\… */
function toWindows(path) {
  const spelled = path.startsWith(drive) ? `C:${path.slice(drive.length)}` : `//wsl.localhost/${distribution}${path}`;
  return spelled.replaceAll("/", "\\");
}

function toLinux(path) {
  const [, onDrive, inWsl] = /^c:(\/.*)|^\/\/wsl(?:\.localhost|\$)\/[^/]+(.*)/i.exec(path.replaceAll("\\", "/")) ?? [];
  return onDrive ? drive + onDrive : inWsl;
}

function become(command, options) {
  spawn(command[0], command.slice(1), { stdio: "inherit", ...options }).on("exit", (status) => end(status ?? 1));
}

/** microsoft/WSL src/windows/common/WslClient.cpp: its own words go to stdout, in UTF-16 unless WSL_UTF8 is 1. */
function wslWords(text, { WSL_UTF8 }) {
  return Buffer.from(text, WSL_UTF8 === "1" ? "utf8" : "utf16le");
}

function runningList(env) {
  return wslWords(machine.running ? `docker-desktop\r\n${distribution}\r\n` : "docker-desktop\r\n", env);
}

/** The same file, and helpers.cpp: quotes stay in the values of -d and -u, and the program gets no login's variables. */
function wsl(line, env) {
  if (line.trim() === "--list --running --quiet") end(0, runningList(env));
  const [, name, user, rest] = /^ *-d (\S+) -u (\S+) --cd \/ --exec (.*)$/.exec(line);
  // The words are those of localization/strings/ja-JP/Resources.resw.
  if (name !== distribution) end(255, wslWords("指定された名前のディストリビューションはありません。\r\n", {}));
  if (user !== machine.user) end(255, wslWords("ユーザーが見つかりません。\r\n", env));
  log(machine.running ? "wsl.exe --exec" : "wsl.exe woke the distribution");
  const words = Array.from(rest.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word);
  become([...machine.enterWsl, ...words], { cwd: "/", env: { PATH: machine.path, HOME: machine.home } });
}

/** Only the lines that a launcher has; tests/wine runs it under a real cmd.exe. The file is read in the OEM code page. */
function runBatch(path) {
  const env = { ...variables };
  for (const written of new TextDecoder("shift_jis").decode(readFileSync(path)).split("\r\n")) {
    const [, unless, line] = /^(?:if not defined (\w+) )?(.*)/.exec(written.replaceAll("%SystemRoot%\\System32\\", ""));
    let found;
    if (env[unless] || /^(@echo off|rem .*|cd \/d .*|)$/.test(line)) continue;
    if ((found = /^set (\w+)=(.*)/.exec(line))) env[found[1]] = found[2];
    else if (
      (found = /^\(for \/f %%d in \('wsl.exe --list --running --quiet \^<nul'\).*=="(.*)" set (\w+)=1\)/.exec(line))
    ) {
      if (String(runningList(env)).split("\r\n").includes(found[1])) env[found[2]] = "1";
    } else if ((found = /^echo (.*) 1>&2$/.exec(line))) writeFileSync(2, `${found[1]}\r\n`);
    else if (line === "exit /b 1") end(1);
    else if (line.startsWith("wsl.exe ")) return wsl(line.slice(8), env);
    else end(9009, cp932(`'${line}' は、内部コマンドまたは外部コマンドとして認識されていません。\r\n`), 2);
  }
}

function relayFrames(from, to, change) {
  let bytes = Buffer.alloc(0);
  from.on("end", () => to.end()).on("data", (more) => {
    for (bytes = Buffer.concat([bytes, more]); bytes.length >= 4 && bytes.length >= 4 + bytes.readUInt32LE();) {
      const size = bytes.readUInt32LE();
      const body = Buffer.from(JSON.stringify(JSON.parse(bytes.subarray(4, 4 + size), change)));
      to.write(Buffer.concat([Buffer.from(Uint32Array.of(body.length).buffer), body]));
      bytes = bytes.subarray(4 + size);
    }
  });
}

const address = (text) =>
  text.startsWith("/") ? { path: text } : { host: text.split(":")[0], port: +text.split(":")[1] };

const PROGRAMS = {
  wslpath([flag, path]) {
    const spelled = flag === "-w" ? toWindows(resolve(path)) : toLinux(path);
    return spelled ? end(0, `${spelled}\n`) : end(1, `wslpath: ${path}\n`, 2);
  },

  /** microsoft/WSL src/linux/init/wslinfo.cpp: one word and a newline. */
  wslinfo: () => end(0, `${machine.mode}\n`),

  "wsl.exe": ([line]) => wsl(line, process.env),

  /** Microsoft's reference for cmd: /u makes its own commands print UTF-16. */
  "cmd.exe"(words) {
    if (words.at(-1) !== "set") return runBatch(words.at(-1).replaceAll("\\", "/"));
    const text = Object.entries(variables).map(([name, value]) => `${name}=${value}\r\n`).join("");
    end(0, words.includes("/u") ? Buffer.from(text, "utf16le") : cp932(text));
  },

  /** Its messages are translated, and what it exports is UTF-16 with doubled backslashes, as under Wine. */
  "reg.exe"([verb, key, ...rest]) {
    if (verb === "query" && key.endsWith("Nls\\CodePage")) end(0, `\r\n${key}\r\n    OEMCP    REG_SZ    932\r\n`);
    if (verb === "add" && machine.registryLocked) end(1, cp932("エラー: アクセスが拒否されました。\r\n"), 2);
    if (verb === "add") registry[key] = rest[rest.indexOf("/d") + 1];
    else if (!registry[key]) end(1, cp932("エラー: 指定されたレジストリ キーまたは値が見つかりませんでした。\r\n"), 2);
    else if (verb === "delete") delete registry[key];
    if (verb === "export") {
      const text = `\ufeffWindows Registry Editor Version 5.00\r\n\r\n[${key}]\r\n@=${
        JSON.stringify(registry[key])
      }\r\n`;
      writeFileSync(toLinux(rest[0]), text, "utf16le");
    } else writeFileSync(machinePath, JSON.stringify(machine));
    end(0, cp932("この操作を正しく終了しました。\r\n"));
  },

  /** The real listeners of this network namespace, under translated headings. */
  "netstat.exe"() {
    const rows = String(execFileSync("ss", ["-Hltnp"])).matchAll(/^LISTEN +\d+ +\d+ +(\S+) .*?pid=(\d+)/gm);
    const lines = Array.from(rows, ([, local, pid]) => `  TCP    ${local}    0.0.0.0:0    LISTENING    ${pid}\r\n`);
    end(
      0,
      cp932(
        `\r\nアクティブな接続\r\n\r\n  プロトコル  ローカル アドレス  外部アドレス  状態  PID\r\n${lines.join("")}`,
      ),
    );
  },

  "tasklist.exe"([, filter]) {
    const pid = filter.replace("PID eq ", "");
    const name = readFileSync(`/proc/${pid}/comm`, "utf8").trim().replace(/(\.exe)?$/, ".exe");
    end(0, `"${name}","${pid}","Console","1","12,345 K"\r\n`);
  },

  /** A real PowerShell, which on Linux lacks only the list of Windows' processes. */
  "powershell.exe"(words) {
    log("powershell.exe");
    if (machine.powershellLocked) end(1, cp932("この言語モードではコア型のみがサポートされています。\r\n"), 2);
    const network = (pid) => existsSync(`/proc/${pid}/ns/net`) && readlinkSync(`/proc/${pid}/ns/net`);
    const lines = readdirSync("/proc").filter((pid) => /^\d+$/.test(pid)).flatMap((pid) => {
      try {
        return network(pid) === network("self")
          ? readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").join(" ")
          : [];
      } catch {
        return [];
      }
    });
    const cim = "function Get-CimInstance($ClassName, $Filter) { $env:LISTED | ConvertFrom-Json }; ";
    const LISTED = JSON.stringify(lines.map((line) => ({ CommandLine: line.slice(0, 1500) })));
    const env = { ...process.env, LISTED, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
    become([machine.pwsh, ...words.slice(0, -1), cim + words.at(-1)], { env });
  },

  /**
   * What Chrome on Windows does for connectNative (chromium, launch_context_win.cc): it reads the registry, and starts
   * the manifest's path through cmd.exe. It also makes the Linux browser behind it take and give Windows paths only.
   */
  connectNative() {
    const manifest = registry["HKCU\\Software\\Google\\Chrome\\NativeMessagingHosts\\dev.tabwire.host"];
    const launcher = toLinux(JSON.parse(readFileSync(toLinux(manifest), "utf8")).path);
    log("connectNative");
    const host = spawn(join(drive, "Windows/System32/cmd.exe"), ["/d", "/c", launcher], { stdio: ["pipe", "pipe", 2] });
    host.on("exit", () => end(0)).stdin.on("error", () => {});
    relayFrames(process.stdin, host.stdin, (key, value) => key === "filepath" && value ? toWindows(value) : value);
    const read = (path) => toLinux(path) ?? "/nowhere";
    relayFrames(host.stdout, process.stdout, (key, value) => key === "files" ? value.map(read) : value);
  },

  /** Listens under a program's name. It passes connections on, or without a target is a web server with no pages. */
  listen([name, from, to]) {
    process.title = name;
    createServer((socket) => {
      socket.on("error", () => {});
      if (to) socket.pipe(connect(address(to)).on("error", () => socket.destroy())).pipe(socket);
      else socket.on("data", () => socket.end("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"));
    }).listen(address(from), () => console.log("listening"));
  },
};

PROGRAMS[program](args);
