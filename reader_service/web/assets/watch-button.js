// The Watch button of a reading page.
import { API, send } from "./api.js";
import { toast } from "./toast.js";

/** @typedef {{changed: number, watched: boolean, unseen: boolean}} WatchState */

export const WATCHES = `${API}/watches`;

/** @type {HTMLElement | null} */
const button = document.querySelector("[data-watch]");
export const watchedPath = button?.dataset.watch ?? "";

let isWatched = false;
let presses = Promise.resolve();
let wasPressed = false;
let hasShown = false;

/** @param {string} [path] Without it, every watched page. */
export function markSeen(path) {
  const request = { method: "POST", json: { path } };
  return send(`${WATCHES}/seen`, request);
}

/** @param {string} key */
function say(key) {
  /** @type {HTMLElement | null} */
  const bell = document.querySelector(".bell");
  return JSON.parse(bell?.dataset.words ?? "{}")[`watch_say_${key}`];
}

/** @param {boolean} watched */
function show(watched) {
  isWatched = watched;
  button?.classList.toggle("on", watched);
  button?.querySelector("span")?.replaceChildren(say(watched ? "watching" : "watch"));
}

/**
 * Gives how many watched pages have changed, apart from one that is being read.
 * @param {WatchState} state
 */
export async function showWatch({ changed, watched, unseen }) {
  // The first answer may be older than a press.
  if (hasShown || !wasPressed) show(watched);
  // A later answer tells of a change that came after this text was loaded.
  const isRead = unseen && !hasShown;
  hasShown = true;
  if (!isRead) return changed;
  return markSeen(watchedPath).then(
    () => changed - 1,
    () => changed,
  );
}

async function toggle() {
  const wanted = !isWatched;
  try {
    await send(WATCHES, { method: wanted ? "PUT" : "DELETE", query: { path: watchedPath } });
    show(wanted);
    toast(say(wanted ? "started" : "stopped"));
  } catch (error) {
    const limit = /** @type {{details?: {limit?: number}}} */ (error).details?.limit;
    toast(limit ? say("limit").replace("{}", limit) : say("failed"));
  }
}

button?.addEventListener("click", () => {
  wasPressed = true;
  presses = presses.then(toggle);
});
