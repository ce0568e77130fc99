// The one screen on which a clash is settled, whatever its two sides are. The page includes partials/publishing.html.
import { choiceBetween, drawPlace } from "./clash-place.js";
import { drawText, unmarked } from "./clash-text.js";
import { mergeWithin, readable, Work } from "./clash-work.js";
import { mergeTexts } from "./merge-texts.js";
import { button, element, notice } from "./publish-elements.js";
import { say } from "./publish-words.js";
import { writeMerge } from "./unsaved.js";

/** @import { Labels } from "./clash-place.js" */
/** @import { Merge } from "./merge-texts.js" */
/** @import { Steps } from "./publish-steps.js" */
/**
 * @typedef {object} Conflict A text is null where the file is deleted, or is not text.
 * @property {string} path
 * @property {string | null} base
 * @property {string | null} ours
 * @property {string | null} theirs
 * @property {string | null} [merged]
 * @property {boolean} [binary]
 * @property {{ours?: HTMLElement, theirs?: HTMLElement}} [previews] Of the sides that exist and are not text.
 */

const PLACES_AT_ONCE = 20;

/**
 * The count of what is left, and the button that accepts the merge once nothing is.
 * @param {() => boolean} leadToOpenPlace Says whether there is one.
 */
function progress(leadToOpenPlace) {
  const count = element("p.clash-count", { role: "status" });
  const alert = element("p.flow-alert.clash-alert", { role: "alert" });

  /** @type {(left: number, all: number) => void} */
  function tell(left, all) {
    count.textContent = left ? say("clash_left", left, all) : all ? say("clash_done") : "";
    alert.textContent = "";
  }

  function allowed() {
    const isOpen = leadToOpenPlace();
    if (isOpen) alert.textContent = say("clash_unsettled");
    return !isOpen;
  }

  const accept = { label: say("accept_merge"), value: "accept", primary: true, allowed };
  return { tell, status: [alert, count], choices: [{ label: say("cancel") }, accept] };
}

/**
 * Gives the `body`, and the `status` and `choices` of the footer, for a step of a dialog. Once the choice "accept" is
 * taken, `text()` is the merge. `isPlain` says that there is nothing to decide.
 * @param {string} path
 * @param {string} kind Each has its own stored work.
 * @param {Merge} merge
 * @param {Labels} labels
 */
export async function clashStep(path, kind, merge, labels) {
  const work = new Work(path, kind, merge);
  await work.resume();
  const list = element("div.clash-places");
  const more = button(say("clash_more"), () => reveal(list.children.length));
  const again = button(say("merge_again"), () => restart());
  const resumed = work.isBegun && notice("info", say("merge_resumed"));
  const whole = element("div.clash-text", { tabIndex: 0, dir: "auto" });
  const result = element("details.clash-result", {}, element("summary", {}, say("clash_result")), whole);
  const { tell, status, choices } = progress(() => {
    const [first] = work.open;
    if (first !== undefined) reveal(first);
    return first !== undefined;
  });

  function changed() {
    const left = work.open.length;
    tell(left, work.places.length);
    again.hidden = !work.isBegun;
    result.hidden = left > 0;
    whole.textContent = left ? "" : work.text();
  }

  /** @param {number} index */
  function drawFrom(index) {
    const end = Math.min(index + PLACES_AT_ONCE, work.places.length);
    while (list.children.length < end) list.append(drawPlace(work, list.children.length, labels, changed));
    more.hidden = list.children.length === work.places.length;
  }

  /** @param {number} index */
  function reveal(index) {
    drawFrom(index);
    (list.children[index] ?? result.firstElementChild).focus();
  }

  function draw() {
    list.replaceChildren();
    drawFrom(0);
    result.open = !work.places.length;
    changed();
  }

  /** @param {string} [adopted] */
  function restart(adopted) {
    work.restart(adopted);
    if (resumed) resumed.remove();
    draw();
    reveal(0);
  }

  /** @param {string} earlier */
  function offer(earlier) {
    const text = element("textarea", { value: readable(earlier), rows: 5, readOnly: true });
    const use = button(say("merge_use_earlier"), () => restart(earlier));
    return notice("warning", say("merge_outdated"), use, element("label.field", {}, say("merge_earlier"), text));
  }

  draw();
  const body = [
    merge.tooLong && notice("warning", say("clash_too_long")),
    resumed,
    work.earlier && offer(work.earlier),
    element("div.clash", {}, list, result, element("div.clash-choices", {}, more, again)),
  ];
  const isPlain = !work.places.length && !work.isBegun && !work.earlier;
  return { body, status, choices, isPlain, text: () => work.text() };
}

/**
 * For a file of which only a whole side can be taken.
 * @param {Conflict} conflict
 * @param {Labels} labels
 */
function sideStep({ ours, theirs, binary, previews }, labels) {
  /** @type {"ours" | "theirs" | undefined} */
  let side;
  const hasPreview = previews?.ours || previews?.theirs;
  const absent = () => element("i", {}, say(binary && !hasPreview ? "clash_not_text" : "no_file"));
  /** @type {(text: string | null, preview?: HTMLElement) => HTMLElement} */
  const drawSide = (text, preview) =>
    text === null || preview ? element("div.clash-text", {}, preview ?? absent()) : drawText(unmarked(text));
  const [our, their] = [drawSide(ours, previews?.ours), drawSide(theirs, previews?.theirs)];
  const { sides, controls, show } = choiceBetween(labels, { ours: our, theirs: their }, ["ours", "theirs"], (take) => {
    side = take === "ours" ? take : "theirs";
    draw();
  });
  const isGone = { ours: ours === null && !previews?.ours, theirs: theirs === null && !previews?.theirs };
  const outcome = element("div", { ariaLive: "polite" });
  const group = element("section.clash-place", { role: "group", tabIndex: -1 }, sides, controls, outcome);
  const { tell, status, choices } = progress(() => {
    if (!side) group.focus();
    return !side;
  });

  function draw() {
    show(side);
    const deletes = side && isGone[side] && (!binary || hasPreview);
    outcome.replaceChildren(deletes ? notice("warning", say("clash_deletes")) : "");
    tell(side ? 0 : 1, 1);
    group.classList.toggle("settled", side !== undefined);
  }

  draw();
  return { body: [element("div.clash", {}, group)], status, choices, side: () => side };
}

/**
 * Gives null if it is cancelled, `{text}` for a merged text, or `{side}` where only a whole side can be taken. Texts
 * that merge cleanly are given at once. The choices stay stored until `forgetClash`. Throws if the service is away.
 * @param {Steps} steps
 * @param {Conflict} conflict
 * @param {{kind: string, labels: Labels, advice?: string}} options
 * @returns {Promise<{text?: string, side?: "ours" | "theirs"} | null>}
 */
export async function settleClash(steps, conflict, { kind, labels, advice }) {
  const { path, base, ours, theirs, binary } = conflict;
  /** @param {{body: unknown[], status: unknown[], choices: unknown[]}} step */
  const accepts = ({ body, status, choices }) =>
    steps.show(say("conflict_title", path), [advice && notice("warning", advice), ...body], [...status, ...choices]);
  if (binary || ours === null || theirs === null) {
    const step = sideStep(conflict, labels);
    return (await accepts(step)) && { side: step.side() };
  }
  const wasOpen = steps.dialog.open;
  const merge = await mergeTexts({ path, base, ours, theirs });
  const step = await clashStep(path, kind, (merge.tooLong && mergeWithin(conflict)) || merge, labels);
  // The dialog may have been closed while the merge was made.
  if (wasOpen && !steps.dialog.open) return null;
  return step.isPlain || (await accepts(step)) ? { text: step.text() } : null;
}

/**
 * Call this once the service has taken what `settleClash` gave.
 * @param {string} path
 * @param {string} kind
 */
export const forgetClash = (path, kind) => writeMerge(path, kind, null);
