// Says which links a publish would break, by the page that has them, and offers to mend those to a reworded heading.
import { element, notice, pageUrl } from "./publish-elements.js";
import { say } from "./publish-words.js";

const PAGES_SHOWN = 8;
const LINK_CODES = ["broken_link", "broken_embed", "broken_anchor", "embed_withheld"];

/**
 * @typedef {object} Break
 * @property {string} path
 * @property {string} title
 * @property {string} file
 * @property {number} line
 * @property {string} link
 * @property {boolean} embed
 * @property {string} cause
 * @property {string} target_title
 * @property {string} part
 * @property {string | null} mend
 * @property {boolean} mended
 * @property {string | null} obstacle
 *
 * @typedef {{id: string, old: string, new: string}} Mend
 * @typedef {{severity: string, code: string, path: string, line: number, message: string}} Diagnostic
 * @typedef {{breaks?: Break[], mends?: Mend[], diagnostics: Diagnostic[]}} Plan
 * @typedef {{changed?: string, onChange: (ids: string[], changed: string) => void}} Offer
 */

/**
 * Whether one of the plan's breaks says the same in plainer words.
 * @param {Plan} plan
 * @param {Diagnostic} diagnostic
 */
export const isBreak = ({ breaks = [] }, { code, path, line, message }) =>
  LINK_CODES.includes(code) &&
  breaks.some((found) => found.file === path && found.line === line && message.includes(`"${found.link}"`));

/** @param {Break} found */
function sentence({ embed, cause, mended, target_title, part, link, obstacle }) {
  const verb = say(embed ? "breaks_embed" : "breaks_link");
  const said = say(`break_${mended ? "mended" : cause}`, verb, target_title, part || link.split("#")[0]);
  return obstacle ? said + say(`obstacle_${obstacle}`) : said;
}

/** @param {Break[]} breaks Those of one page. */
function page(breaks) {
  const [{ path, title }] = breaks;
  const sentences = breaks.map(sentence);
  const lines = [...new Set(sentences)].map((text) => {
    const times = sentences.filter((other) => other === text).length;
    return element("div", {}, text, times > 1 && say("breaks_times", times));
  });
  return element("li", {}, element("a", { href: pageUrl(path), target: "_blank", title: path }, title), lines);
}

/** @param {Break[]} breaks */
function byPage(breaks) {
  /** @type {Map<string, Break[]>} */
  const pages = new Map();
  for (const found of breaks) pages.set(found.path, [...(pages.get(found.path) ?? []), found]);
  const items = [...pages.values()].map(page);
  const more = items.splice(PAGES_SHOWN);
  const summary = element("summary", {}, say("breaks_more", more.length));
  return element(
    "div.flow-breaks",
    {},
    element("ul", {}, items),
    more.length > 0 && element("details", {}, summary, element("ul", {}, more)),
  );
}

/**
 * @param {Break[]} breaks
 * @param {Mend[]} mends
 * @param {Offer} offer
 */
function ticks(breaks, mends, { changed, onChange }) {
  const labels = mends.map((mend) => {
    const links = breaks.filter((found) => found.mend === mend.id);
    const box = element("input", {
      type: "checkbox",
      value: mend.id,
      checked: links.some(({ mended }) => mended),
      autofocus: mend.id === changed,
    });
    const names = mend.old === mend.new ? [mend.old] : [mend.old, mend.new];
    return element("label", {}, box, say(names.length > 1 ? "mend" : "mend_shifted", ...names, links.length));
  });
  const set = element("fieldset.flow-mends", {}, labels);
  set.addEventListener("change", (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const ids = [...set.querySelectorAll(":checked")].map(({ value }) => value);
    set.disabled = true;
    onChange(ids, target.value);
  });
  return set;
}

/**
 * Without an `offer`, the mends are left to a publisher.
 * @param {Plan} plan
 * @param {Offer} [offer]
 */
export function showBreaks(plan, offer) {
  const { breaks = [], mends = [], diagnostics } = plan;
  const [left, mended] = [false, true].map((state) => breaks.filter((found) => found.mended === state));
  const blocks = diagnostics.some((found) => found.severity === "error" && isBreak(plan, found));
  return [
    left.length > 0 && notice(blocks ? "error" : "warning", say(blocks ? "breaks_block" : "breaks"), byPage(left)),
    mends.length > 0 && (offer ? ticks(breaks, mends, offer) : element("p.flow-hint", {}, say("mend_by_publisher"))),
    mended.length > 0 && notice("info", say("breaks_mended"), byPage(mended)),
  ].filter(Boolean);
}
