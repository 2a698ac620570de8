// Results that hold for one call from the hub. The page cannot change while a call runs, but may between two.

const caches: Map<unknown, unknown>[] = [];

export function perCall<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  caches.push(cache);
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) cache.set(key, value = compute(key));
    return value;
  };
}

export function forgetCall(): void {
  for (const cache of caches) cache.clear();
}
