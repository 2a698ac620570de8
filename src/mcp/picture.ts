// A screenshot as image content. The command writes a file, so this lends it one and takes it away again.

import { randomUUID } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { ImageContent } from "@modelcontextprotocol/server";
import type { Shot } from "../browser/capture.ts";
import type { Call } from "../cli/call.ts";
import type { Home } from "../host/home.ts";
import type { Outcome } from "../link/protocol.ts";

/** Model APIs refuse an image of more than 5 MB in base64, which a photograph as PNG can pass. */
const MAX_BASE64_CHARS = 4_500_000;

export async function takePicture(
  call: Call,
  home: Home,
  run: (call: Call) => Promise<Outcome>,
  format = "png",
): Promise<{ image: ImageContent; text: string }> {
  const path = join(home.screenshots, `${randomUUID()}.${format}`);
  try {
    const { width, height, scale, labels } = (await run({ ...call, args: { ...call.args, path, format } }))
      .data as Shot;
    const data = await readFile(path, "base64");
    if (data.length > MAX_BASE64_CHARS && format === "png") return await takePicture(call, home, run, "jpeg");
    const text = [`${width} x ${height} px${scale === 1 ? "" : `, at scale ${scale}`}`, ...labels].join("\n");
    return { image: { type: "image", data, mimeType: `image/${format}` }, text };
  } finally {
    await rm(path, { force: true });
  }
}
