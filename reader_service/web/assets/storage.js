// JSON in "localStorage" or "sessionStorage". A browser may forbid either or have no room, and pages go on without.

function attempt(area, use) {
  try {
    return use(window[area]);
  } catch {
    return null;
  }
}

export const recall = (area, key) => attempt(area, (store) => JSON.parse(store.getItem(key)));

export const keysUnder = (area, prefix) => (attempt(area, Object.keys) ?? []).filter((key) => key.startsWith(prefix));

/** Null forgets it. Says whether it could. */
export function remember(area, key, value) {
  const write = (store) => (value === null ? store.removeItem(key) : store.setItem(key, JSON.stringify(value)));
  return attempt(area, write) !== null;
}
