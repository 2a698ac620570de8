// The processes of one world, found by the home in their environment.

import { readdirSync, readFileSync, readlinkSync } from "node:fs";

function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

export function processesWith(word) {
  return readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && read(`/proc/${pid}/cmdline`).includes(word)).map(
    Number,
  );
}

export function hubsOf({ home }) {
  return processesWith("\0--hub\0").filter((pid) =>
    read(`/proc/${pid}/environ`).split("\0").includes(`TABWIRE_HOME=${home}`)
  );
}

export function listensOnTcp(pid) {
  const listening = `${read("/proc/net/tcp")}${read("/proc/net/tcp6")}`.split("\n").map((line) =>
    line.trim().split(/\s+/)
  )
    .filter((fields) => fields[3] === "0A").map((fields) => `socket:[${fields[9]}]`);
  return readdirSync(`/proc/${pid}/fd`).some((fd) => {
    try {
      return listening.includes(readlinkSync(`/proc/${pid}/fd/${fd}`));
    } catch {
      return false;
    }
  });
}
