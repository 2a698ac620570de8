// URL patterns, as `wait --url` and `network route` take them.

/** With `*` or `**` it must match the whole URL; without, any part. */
export function matchesUrl(pattern: string, url: string): boolean {
  if (!pattern.includes("*")) return url.includes(pattern);
  // The positions that the pattern can have reached, so that no pattern makes this backtrack.
  let reached = new Set([0]);
  for (const part of pattern.split(/(\*+)/).filter(Boolean)) {
    const next = new Set<number>();
    for (let start of reached) {
      if (!part.startsWith("*")) {
        if (url.startsWith(part, start)) next.add(start + part.length);
        continue;
      }
      const crossesSlashes = part.length > 1 || pattern.startsWith("*") && reached.has(0);
      while (!next.has(start) && next.add(start) && start < url.length && (crossesSlashes || url[start] !== "/")) {
        start++;
      }
    }
    reached = next;
  }
  return reached.has(url.length);
}
