// The pages that are measured, and how a world's server comes to serve them.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const HERE = import.meta.dirname;

/** A real page has the `folder` that a package installs, and its `file` in there. */
export const PAGES = {
  form: { title: "small form", size: "small", path: "form.html" },
  admin: {
    title: "admin page",
    size: "admin",
    folder: join(HERE, "node_modules/startbootstrap-sb-admin-2"),
    file: "tables.html",
    install: "npm run bench",
  },
  manual: {
    title: "manual",
    size: "large",
    folder: "/usr/share/doc/python3/html",
    file: "library/stdtypes.html",
    install: "sudo apt-get install python3-doc",
  },
  japanese: {
    title: "Japanese manual",
    size: "large",
    folder: "/usr/share/debian-reference",
    file: "ch09.ja.html",
    install: "sudo apt-get install debian-reference-ja fonts-noto-cjk",
  },
  table: { title: "5,000 rows", size: "large", path: "table.html?rows=5000" },
  frames: { title: "20 cross-site frames", size: "frames", path: "frames.html" },
};

/** The commands that would install the real pages that are missing. */
export function missingPages(names) {
  return names.map((name) => PAGES[name]).filter(({ folder, file }) => folder && !existsSync(join(folder, file)))
    .map(({ install }) => install);
}

/** The URL of a page in PAGES, or of a file in pages/. A real page gets the counter, and is otherwise as it came. */
export function serve({ server, folder: scratch, witnessPort }, name) {
  const { path = name, folder, file } = PAGES[name] ?? {};
  server.mount("bench", join(HERE, "pages"));
  if (!folder) {
    return `${server.origin}/bench/${path}${path.includes("?") ? "&" : "?"}w=${witnessPort}`;
  }
  server.mount(name, folder);
  server.mount("copies", scratch);
  const html = readFileSync(join(folder, file), "utf8")
    .replace("<head>", `<head><base href="/${name}/${dirname(file)}/">`)
    .replace("</body>", '<script src="/bench/counter.js"></script></body>');
  writeFileSync(join(scratch, `${name}.html`), html);
  return `${server.origin}/copies/${name}.html?w=${witnessPort}`;
}
