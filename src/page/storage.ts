// The document's local and session storage.

interface StorageOrder {
  area: "local" | "session";
  action: "get" | "set" | "clear";
  key?: string;
  value?: string;
}

export function useStorage(
  { area, action, key, value }: StorageOrder,
): { entries?: Record<string, string>; refusal?: string } {
  try {
    const storage = area === "local" ? localStorage : sessionStorage;
    if (action === "set") storage.setItem(key!, value!);
    else if (action === "clear") key === undefined ? storage.clear() : storage.removeItem(key);
    const keys = action === "get"
      ? Array.from({ length: storage.length }, (_, index) => storage.key(index)!).sort()
      : [];
    return { entries: Object.fromEntries(keys.map((name) => [name, storage.getItem(name)!])) };
  } catch (error) {
    return { refusal: (error as Error).message };
  }
}
