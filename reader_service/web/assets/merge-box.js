// Where a merge is settled: place by place with buttons, or by hand. What is done in it is kept until it is accepted.
import { mergeTexts } from "./merge-texts.js";
import { button, element, notice, sides } from "./publish-elements.js";
import { say } from "./publish-words.js";
import { readMerge, writeMerge } from "./unsaved.js";

/** @import { Merge, Place } from "./merge-texts.js" */
/** @typedef {{ours: string, theirs: string, keepOurs: string, keepTheirs: string}} Labels */
/** @typedef {{proposed: string, text: string, earlier?: string}} Work `earlier` did not fit a later proposal. */

const MARKER = /^(<{7} ours|>{7} theirs)$/m;
// The next ones appear as these are settled.
const PLACES_SHOWN = 20;

/**
 * Lines wrap, so the place is measured, on a twin that holds only the text before it.
 * @param {HTMLTextAreaElement} area
 * @param {number} offset
 */
function reveal(area, offset) {
  if (offset < 0) return;
  const twin = /** @type {HTMLTextAreaElement} */ (area.cloneNode());
  area.after(Object.assign(twin, { rows: 1, value: area.value.slice(0, offset) }));
  const top = twin.scrollHeight - 2 * twin.clientHeight;
  twin.remove();
  area.scrollTop = top;
}

/**
 * The author's work on an earlier proposal, with what has changed since. If the two do not fit, it is set aside.
 * @param {Work | null} work
 * @param {string} proposed
 * @returns {Promise<Work>}
 */
async function carriedOver(work, proposed) {
  if (!work) return { proposed, text: proposed };
  const found = await mergeTexts({ base: work.proposed, ours: work.text, theirs: proposed }).catch(() => null);
  if (found && !found.conflicts.length) return { ...work, proposed, text: found.merged };
  return { proposed, text: proposed, earlier: [work.text, work.earlier].filter(Boolean).join("\n\n") };
}

/**
 * @param {Place} place
 * @param {Labels} labels
 * @param {(text: string) => void} choose
 */
function choice({ ours, theirs, both }, labels, choose) {
  const buttons = [
    button(labels.keepTheirs, () => choose(theirs)),
    button(labels.keepOurs, () => choose(ours)),
    both !== null && button(say("keep_both"), () => choose(both)),
  ];
  const texts = sides([labels.theirs, theirs.replace(/\n$/, "")], [labels.ours, ours.replace(/\n$/, "")]);
  const properties = { role: "group", ariaLabel: say("merge_place"), tabIndex: -1 };
  return element("div.flow-place", properties, texts, element("div.flow-buttons", {}, buttons));
}

/**
 * Gives the `parts` to show, the `text()` that they have made, and whether accepting it is `allowed()`.
 * @param {string} path
 * @param {"publish" | "tabs"} kind Each has its own stored work.
 * @param {Merge} merge
 * @param {Labels} labels
 */
export async function mergeBox(path, kind, { merged: proposed, conflicts }, labels) {
  const work = await carriedOver(readMerge(path, kind), proposed);
  const area = element("textarea.flow-merge", { value: work.text, rows: 10, spellcheck: false });
  const [places, alert] = [element("div.flow-places"), element("p.flow-alert", { role: "alert" })];
  const resumed = work.text !== proposed && notice("info", say("merge_resumed"));
  const again = button(say("merge_again"), () => settle(proposed));
  /** @type {Place[] | undefined} */
  let shown;

  function draw() {
    again.hidden = area.value === proposed;
    const open = conflicts.filter(({ marked }) => area.value.includes(marked)).slice(0, PLACES_SHOWN);
    if (open.length === shown?.length && open.every((place, index) => place === shown?.[index])) return;
    shown = open;
    places.replaceChildren(
      ...open.map((place) => choice(place, labels, (text) => settle(area.value.replace(place.marked, () => text)))),
    );
  }

  function changed() {
    work.text = area.value;
    writeMerge(path, kind, work.text === proposed && !work.earlier ? null : work);
    alert.textContent = "";
    if (resumed && work.text === proposed) resumed.remove();
    draw();
  }

  /** @param {string} text */
  function settle(text) {
    area.value = text;
    changed();
    // The button that had the focus is gone.
    (places.firstElementChild ?? area.closest("dialog").querySelector("footer .primary")).focus();
  }

  function allowed() {
    const marker = MARKER.exec(area.value);
    if (!marker) return true;
    const line = area.value.slice(0, marker.index).split("\n").length;
    alert.textContent = shown?.length ? say("places_left", line) : say("markers_left", line);
    area.setSelectionRange(marker.index, marker.index);
    reveal(area, marker.index);
    (places.firstElementChild ?? area).focus();
    alert.scrollIntoView({ block: "nearest" });
    return false;
  }

  /** @param {string} earlier */
  function offer(earlier) {
    const text = element("textarea.flow-merge", { value: earlier, rows: 5, readOnly: true });
    const use = button(say("merge_use_earlier"), () => settle(earlier));
    return notice("warning", say("merge_outdated"), use, element("label.field", {}, say("merge_earlier"), text));
  }

  area.addEventListener("input", changed);
  requestAnimationFrame(() => reveal(area, area.value.search(MARKER)));
  draw();
  const field = element("label.field", {}, say("proposed_merge"), area);
  const parts = [
    resumed,
    work.earlier && offer(work.earlier),
    alert,
    places,
    field,
    element("div.flow-buttons", {}, again),
  ];
  return { parts, allowed, text: () => area.value };
}
