// The badge on the toolbar icon: a question that waits, a recording, a session at work, or how many sites are granted.

let shown: string | undefined;

export function showBadge(
  { asking, recording, busy, granted }: Record<"asking" | "recording" | "busy", boolean> & { granted: number },
): void {
  const [text, color] = asking
    ? ["?", "#b45309"]
    : recording
    ? ["REC", "#b3261e"]
    : busy
    ? ["ON", "#13773d"]
    : [granted ? String(granted) : "", "#1f5fd6"];
  if (text === shown) return;
  shown = text;
  void chrome.action.setBadgeText({ text });
  void chrome.action.setBadgeBackgroundColor({ color });
}
