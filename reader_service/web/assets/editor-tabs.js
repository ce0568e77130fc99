// Which editors are still open in this browser. The unsaved text of one that is open is its own to save.
import { newId } from "./publish-operation.js";

const ROLL_CALL_MS = 1000;

export const thisTab = newId();

// A page that is served over plain HTTP has no locks, so there the tabs answer a roll call.
const { locks } = /** @type {Partial<Navigator>} */ (navigator);
const rollCall = locks ? null : new BroadcastChannel("pressmark-editors");
const held = new Set([thisTab]);

/**
 * Holds the lock for as long as this page lives, if no other does.
 * @param {string} tab
 * @returns {Promise<boolean>}
 */
const lock = (tab) =>
  new Promise((answer) => {
    const hold = (/** @type {Lock | null} */ granted) => {
      answer(granted !== null);
      return granted && new Promise(() => {});
    };
    // A browser that forbids storage refuses locks too, and then there are no copies.
    locks?.request(`pressmark-editor:${tab}`, { ifAvailable: true }, hold).catch(() => answer(true));
  });

/**
 * @param {string} tab
 * @returns {Promise<boolean>}
 */
const isAbsent = (tab) =>
  new Promise((answer) => {
    rollCall?.addEventListener("message", ({ data }) => data.here === tab && answer(false));
    rollCall?.postMessage({ called: tab });
    setTimeout(answer, ROLL_CALL_MS, true);
  });

/**
 * Takes over from a tab that is closed, so that no other does. False if it is open, or another has taken over.
 * @param {string} tab
 */
export async function succeed(tab) {
  if (tab === thisTab) return false;
  if (!held.has(tab) && (await (locks ? lock(tab) : isAbsent(tab)))) held.add(tab);
  return held.has(tab);
}

rollCall?.addEventListener(
  "message",
  ({ data }) => held.has(data.called) && rollCall.postMessage({ here: data.called }),
);
if (locks) lock(thisTab);
