// Says who gains and who loses the pages that a publish takes across the edge of an area.
import { element, notice } from "./publish-elements.js";
import { say } from "./publish-words.js";

/**
 * @typedef {{members: string[], guests: string[]}} Groups
 * @typedef {{path: string, areas_before: string[], areas_after: string[], gains: Groups, loses: Groups}} Crossing
 */

/** @param {string[]} names */
const listed = (names) => names.join(say("list_separator"));

/** @param {string[]} names */
const areas = (names) => (names.length ? listed(names) : say("no_area"));

/** @param {Groups} groups */
const hasAnyone = ({ members, guests }) => members.length + guests.length > 0;

/**
 * @param {"gains" | "loses"} side
 * @param {Groups} groups
 */
function who(side, groups) {
  const members = groups.members.map((name) => (name === "everyone" ? say(`${side}_everyone`) : say("group", name)));
  const guests = groups.guests.map((name) => say("guests_in", name));
  return hasAnyone(groups) && element("div", {}, say(side, listed([...members, ...guests])));
}

/** @param {Crossing} crossing */
function item({ path, areas_before, areas_after, gains, loses }) {
  const way = element("div", {}, say("crossing_areas", areas(areas_before), areas(areas_after)));
  return element("li", {}, element("code", {}, path), way, who("gains", gains), who("loses", loses));
}

/**
 * Those of the paths to confirm that become public. The others only leave an area, have a line in the public manifest,
 * or are new paths of public pages.
 * @param {{becomes_public: string[], crossings: Crossing[], public_entries?: {path: string}[], stays_public?: string[]}} plan
 */
export function trulyPublic({ becomes_public, crossings, public_entries = [], stays_public = [] }) {
  const others = new Set([...crossings, ...public_entries].map(({ path }) => path));
  return becomes_public.filter((path) => !others.has(path) && !stays_public.includes(path));
}

/** @param {Crossing[]} crossings */
export function showCrossings(crossings) {
  const kind = crossings.some(({ gains }) => hasAnyone(gains)) ? "warning" : "info";
  return crossings.length > 0 && notice(kind, say("crossings"), element("ul", {}, crossings.map(item)));
}
