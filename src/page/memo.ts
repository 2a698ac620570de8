// Results that hold for one call from the hub. The page cannot change while a call runs, but may between two.

const caches: Map<unknown, unknown>[] = [];

export function perCall<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  caches.push(cache);
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as Value;
  };
}

export function forgetCall(): void {
  for (const cache of caches) cache.clear();
}
