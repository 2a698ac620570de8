// Tells a tab's mapper of the downloads that this tab started. The browser's list names no tab, so they are
// matched by URL; the person's other downloads are never passed on.

import type { CdpEvent } from "../src/bidi/cdp.ts";
import type { Mapper } from "../src/bidi/mapper.ts";

interface Started {
  guid: string;
  url: string;
}

export class Downloads {
  #unfinished = new Set<Started>();

  constructor(private readonly mapper: Mapper) {
    chrome.downloads.onChanged.addListener(this.#onChanged);
  }

  observe(event: CdpEvent): void {
    if (event.method !== "Page.downloadWillBegin") return;
    this.#unfinished.add(event.params);
    this.mapper.receiveFromBrowser({ method: "Browser.downloadWillBegin", params: event.params });
  }

  dispose(): void {
    chrome.downloads.onChanged.removeListener(this.#onChanged);
  }

  readonly #onChanged = async ({ id, state }: chrome.downloads.DownloadDelta): Promise<void> => {
    if (!state || state.current === "in_progress" || this.#unfinished.size === 0) return;
    const [item] = await chrome.downloads.search({ id });
    const started = [...this.#unfinished].find(({ url }) => url === item?.url || url === item?.finalUrl);
    if (!started) return;
    this.#unfinished.delete(started);
    this.mapper.receiveFromBrowser({
      method: "Browser.downloadProgress",
      params: {
        guid: started.guid,
        state: state.current === "complete" ? "completed" : "canceled",
        filePath: item.filename,
        receivedBytes: item.bytesReceived,
        totalBytes: item.totalBytes,
      },
    });
  };
}
