// The choices that were made in a merge. The browser keeps them until the merge is accepted.
import { mergeTexts } from "./merge-texts.js";
import { readMerge, writeMerge } from "./unsaved.js";

/** @import { Merge, Place } from "./merge-texts.js" */
/**
 * @typedef {"ours" | "theirs" | "both" | "own"} Take
 * @typedef {{take: Take, wording?: string}} Choice `wording` is kept while another choice is tried.
 * @typedef {object} Stored Earlier versions had no `choices`: all their work is in `text`.
 * @property {string} proposed
 * @property {string} text With markers at the places that are not settled.
 * @property {Record<string, Choice>} [choices]
 * @property {string} [adopted] An earlier merge that stands in for the proposal.
 * @property {string} [earlier] An earlier merge that does not fit the proposal.
 */

const MARKED = /^<{7} ours\n((?:(?!<{7} ours$).*\n)*?)={7}\n((?:(?!<{7} ours$).*\n)*?)>{7} theirs(\n|$)/gm;
const LONE_MARKER = /^(<{7} ours|>{7} theirs)$/m;
const ANY_MARKER = /^(<{7} ours|={7}|>{7} theirs)(\n|$)/gm;

/** @param {string} text What a merge by hand left of a place's markers. */
const withoutMarkers = (text) => (LONE_MARKER.test(text) ? text.replace(ANY_MARKER, "") : text);

/**
 * The places of a text, and the settled text around them.
 * @param {Merge} merge
 */
function cut({ merged, conflicts }) {
  const between = [];
  let [from, at, line] = [0, 0, 1];
  for (const place of conflicts) {
    for (; line < place.line; line++) at = merged.indexOf("\n", at) + 1;
    between.push(merged.slice(from, at));
    from = at + place.marked.length;
  }
  return { places: conflicts, between: [...between, merged.slice(from)] };
}

/**
 * As `cut`, for a stored text of which only the markers tell where the places are.
 * @param {string} text
 * @param {Place[]} known
 */
function cutAtMarkers(text, known) {
  /** @type {Place[]} */
  const places = [];
  const between = [];
  let from = 0;
  for (const { 0: marked, 1: our, 2: their, 3: end, index } of text.matchAll(MARKED)) {
    const [ours, theirs] = [our, their].map((side) => (end ? side : side.slice(0, -1)));
    places.push(known.find((place) => place.marked === marked) ?? { marked, line: 0, ours, theirs, both: null });
    between.push(text.slice(from, index));
    from = index + marked.length;
  }
  return { places, between: [...between, text.slice(from)].map(withoutMarkers) };
}

/**
 * The merge that came with a conflict, for texts that are too long to send back. Null unless its markers are sure to
 * be those of its places.
 * @param {{ours: string | null, theirs: string | null, merged?: string | null}} conflict
 * @returns {Merge | null}
 */
export function mergeWithin({ ours, theirs, merged }) {
  if (!merged || [ours, theirs].some((text) => text?.match(ANY_MARKER))) return null;
  const { places, between } = cutAtMarkers(merged, []);
  let line = 1;
  const conflicts = places.map((place, index) => {
    line += ((places[index - 1]?.marked ?? "") + between[index]).split("\n").length - 1;
    return { ...place, line };
  });
  return { merged, conflicts };
}

/** @param {string} text A stored text, which then has both sides of each place that was not settled. */
export function readable(text) {
  const { places, between } = cutAtMarkers(text, []);
  const sides = places.map(({ ours, theirs }) => ours.replace(/[^\n]$/, "$&\n") + theirs);
  return between.map((settled, index) => settled + (sides[index] ?? "")).join("");
}

export class Work {
  /** @type {Record<string, Choice>} By the text of the place, so that they outlast changes elsewhere in the note. */
  #choices = {};
  /** @type {string[]} */
  #keys = [];
  /** @type {string | undefined} */
  adopted;
  /** @type {string | undefined} */
  earlier;
  /** @type {Place[]} */
  places = [];
  /** @type {string[]} The text before each place, and after the last. */
  between = [];

  /**
   * @param {string} path
   * @param {string} kind
   * @param {Merge} merge
   */
  constructor(path, kind, merge) {
    this.path = path;
    this.kind = kind;
    this.merge = merge;
    this.#lay();
  }

  /** Takes up what is stored. What no longer fits the proposal is set aside as `earlier`. */
  async resume() {
    /** @type {Stored | null} */
    const stored = readMerge(this.path, this.kind);
    if (typeof stored?.text !== "string") return;
    const { proposed, text, choices } = stored;
    const adopted = choices ? stored.adopted : text === proposed ? undefined : text;
    if (adopted !== undefined) {
      const texts = { base: proposed, ours: adopted, theirs: this.merge.merged };
      const found = await mergeTexts(texts).catch(() => null);
      if (found && !found.conflicts.length) this.adopted = found.merged;
    }
    this.#lay();
    const made = Object.entries(choices ?? {});
    this.#choices = Object.fromEntries(made.filter(([key]) => this.#keys.includes(key)));
    const isLost =
      (adopted !== undefined && this.adopted === undefined) ||
      made.some(([key, { wording }]) => !this.#keys.includes(key) && (wording !== undefined || !this.places.length));
    const aside = [isLost && text !== this.text() && text, stored.earlier];
    this.earlier = aside.filter(Boolean).join("\n\n") || undefined;
  }

  get isBegun() {
    return this.adopted !== undefined || Object.keys(this.#choices).length > 0;
  }

  /** The indexes of the places that have no choice yet. */
  get open() {
    return [...this.places.keys()].filter((index) => this.#textAt(index) === null);
  }

  /**
   * @param {number} index
   * @returns {Choice | undefined}
   */
  choiceAt(index) {
    return this.#choices[this.#keys[index]];
  }

  /**
   * @param {number} index
   * @param {Choice} choice
   */
  choose(index, choice) {
    this.#choices[this.#keys[index]] = { ...this.choiceAt(index), ...choice };
    this.#store();
  }

  /** @param {string} [adopted] To go on from, in place of the proposal. */
  restart(adopted) {
    this.adopted = adopted;
    this.#choices = {};
    this.#lay();
    this.#store();
  }

  text() {
    const settled = this.places.map(({ marked }, index) => this.#textAt(index) ?? marked);
    return this.between.map((text, index) => text + (settled[index] ?? "")).join("");
  }

  /** @param {number} index */
  #textAt(index) {
    const [place, choice] = [this.places[index], this.choiceAt(index)];
    if (choice?.take !== "own") return choice ? place[choice.take] : null;
    return choice.wording ? choice.wording + endOf(place) : "";
  }

  #lay() {
    const { merge, adopted } = this;
    Object.assign(this, adopted === undefined ? cut(merge) : cutAtMarkers(adopted, merge.conflicts));
    const seen = new Map();
    this.#keys = this.places.map(({ marked }) => {
      seen.set(marked, (seen.get(marked) ?? 0) + 1);
      return `${seen.get(marked)}:${marked}`;
    });
  }

  #store() {
    const { adopted, earlier } = this;
    const work = { proposed: this.merge.merged, text: this.text(), choices: this.#choices, adopted, earlier };
    writeMerge(this.path, this.kind, this.isBegun || earlier ? work : null);
  }
}

/**
 * The line ends that close a place. They are kept out of one's own wording, which would else run into the next block.
 * @param {Place} place
 */
function endOf({ ours, theirs }) {
  const [our, their] = [ours, theirs].map((text) => text.length - trimmed(text).length);
  return "\n".repeat(Math.max(our, their));
}

/** @param {string} text Without the line ends at its end. */
export function trimmed(text) {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
