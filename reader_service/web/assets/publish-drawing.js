// A draft's changes as readers will see them, with the differences of its lines folded away.
import { API, api } from "./api.js";
import { differences, element } from "./publish-elements.js";
import { markWords } from "./publish-marks.js";
import { cut, passages, post, undo } from "./publish-passages.js";
import { say } from "./publish-words.js";

/** @import { Line, Version } from "./publish-passages.js" */
/** @typedef {{path: string, action: string, hunks: {lines: Line[]}[]}} Change */

const MOST_PASSAGES = 50;
const MOST_CHARACTERS = 100_000;
const COMMENT = /%%[\s\S]*?%%|<!--[\s\S]*?-->/g;
const PROPERTY = /^["']?([^\s#-].*?)["']?:(?=\s)(.*(?:\n[ \t-].*)*)/gm;

/** @param {string} html */
const parsed = (html) => element("div", { innerHTML: html });

/**
 * @param {string} path
 * @param {Version} version
 * @param {string[]} excerpts
 * @returns {Promise<string[]>}
 */
async function htmlOf(path, { markdown }, excerpts) {
  if (excerpts.length > MOST_PASSAGES || excerpts.join("").length > MOST_CHARACTERS) throw new Error("Too large.");
  if (!excerpts.some(Boolean)) return excerpts;
  const { html } = await post("excerpts", { path, markdown, excerpts });
  if (html.includes(null)) throw new Error("A passage cannot be drawn.");
  return html.map((/** @type {string} */ each) => each.trim());
}

/**
 * The rows of the page's panel, and plain ones for the properties that it leaves out.
 * @param {string} path
 * @param {string} markdown The frontmatter.
 * @returns {Promise<HTMLElement[]>}
 */
async function propertyRows(path, markdown) {
  if (!markdown) return [];
  const rows = [...parsed((await post("preview", { path, markdown })).panel).querySelectorAll("dl > div")];
  const shown = new Set(rows.map((row) => row.firstElementChild.textContent));
  for (const [, name, typed] of markdown.replace(/\n.*$/, "\n").matchAll(PROPERTY)) {
    const values = typed.split("\n").map((line) => line.trim().replace(/^(- )?["'[]*|["'\]]*$/g, ""));
    const value = element("dd", {}, values.filter(Boolean).join(say("list_separator")));
    if (!shown.has(name)) rows.push(element("div", {}, element("dt", {}, name), value));
  }
  return rows;
}

/**
 * The HTML of the properties that differ, before and after.
 * @param {string} path
 * @param {Version[]} versions
 */
async function changedProperties(path, versions) {
  if (versions[0].properties === versions[1].properties) return [];
  const rows = await Promise.all(versions.map(({ properties }) => propertyRows(path, properties)));
  const [old, now] = rows.map((side) => side.map((row) => row.outerHTML));
  const changed = [old.filter((row) => !now.includes(row)), now.filter((row) => !old.includes(row))];
  const summary = element("summary", {}, say("drawn_properties")).outerHTML;
  const panel = (/** @type {string} */ list) =>
    list && `<details class="note-properties" open>${summary}<dl>${list}</dl></details>`;
  return [changed.map((side) => panel(side.join("")))];
}

/**
 * What only looks like a comment, as in code, is in the drawing.
 * @param {string} markdown
 * @param {string} html
 */
function commentsIn(markdown, html) {
  const shown = parsed(html).textContent;
  return (markdown.match(COMMENT) ?? []).filter((comment) => !shown.includes(comment)).join();
}

/**
 * @param {string} html
 * @param {"removed" | "added"} kind
 * @param {HTMLElement} page
 */
function passage(html, kind, page) {
  const body = element("div", { className: page.className, dir: "auto", innerHTML: html });
  body.lang = page.closest("[lang]")?.getAttribute("lang");
  // A heading with an id would get a link to itself.
  for (const heading of body.querySelectorAll("h1, h2, h3, h4, h5, h6")) heading.removeAttribute("id");
  return element(`div.flow-passage.${kind}`, {}, element("p", {}, say(`drawn_${kind}`)), body);
}

/**
 * Where the same kinds of block follow each other on both sides, each is shown next to what replaces it.
 * @param {string[]} pair The HTML before and after.
 */
function byBlock(pair) {
  const [old, now] = pair.map((html) => [...parsed(html).childNodes].filter((node) => node.nodeValue?.trim() !== ""));
  const isAlike = old.length === now.length && old.every((node, index) => node.nodeName === now[index].nodeName);
  if (!isAlike || !old.every((node) => node instanceof Element)) return [pair];
  const pairs = old.map((block, index) => [block.outerHTML, /** @type {Element} */ (now[index]).outerHTML]);
  return pairs.filter(([before, after]) => before !== after);
}

/**
 * @param {string[]} pair
 * @param {HTMLElement} page
 */
function comparison([before, after], page) {
  const [removed, added] = [before && passage(before, "removed", page), after && passage(after, "added", page)];
  if (removed && added) markWords(removed.lastElementChild, added.lastElementChild);
  return element("div", {}, removed, added);
}

/**
 * @param {Change} change
 * @param {HTMLElement} page
 */
async function draw({ path, action, hunks }, page) {
  const text = action === "delete" ? "" : (await api(`${API}/draft`, { query: { path } })).markdown;
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const { markdown, kept } = undo(text, lines);
  const versions = await Promise.all([markdown, text].map(cut));
  const sources = passages(versions[0].blocks, versions[1].blocks, kept);
  const excerpts = (/** @type {number} */ side) => sources.map((pair) => pair[side]);
  const [properties, old, now] = await Promise.all([
    changedProperties(path, versions),
    htmlOf(path, versions[0], excerpts(0)),
    htmlOf(path, versions[1], excerpts(1)),
  ]);
  const pairs = [...properties, ...old.map((html, index) => [html, now[index]])];
  const seen = pairs.filter(([before, after]) => before !== after);
  const hasComments = sources.some(([before, after], at) => commentsIn(before, old[at]) !== commentsIn(after, now[at]));
  return [
    (hasComments || seen.length < pairs.length || !seen.length) && element("p.flow-hint", {}, say("drawn_unseen")),
    ...seen.flatMap(byBlock).map((pair) => comparison(pair, page)),
  ].filter(Boolean);
}

/** @param {MouseEvent} event */
function stayHere(event) {
  if (/** @type {Element} */ (event.target).closest("a")) event.preventDefault();
}

/**
 * Gives a box of a fixed height at once, so that nothing around it moves when the drawing arrives.
 * @param {Change} change One of the user's own drafts.
 * @param {HTMLElement} page A body of this note, whose classes and language the passages take.
 * @returns {HTMLElement}
 */
export function drawnChanges(change, page) {
  const properties = { tabIndex: 0, role: "group", ariaLabel: say("differences"), onclick: stayHere };
  const drawing = element("div.flow-drawing", properties, element("p.flow-wait", {}, say("drawn_wait")));
  const summary = element("summary", {}, say("drawn_markdown"));
  const lines = element("details", {}, summary, differences(change.hunks));
  draw(change, page)
    .then((parts) => {
      drawing.replaceChildren(...parts);
      for (const body of drawing.querySelectorAll(".flow-passage > div")) {
        /** @type {{pressmarkEnhance?: (body: HTMLElement) => void}} */ (window).pressmarkEnhance?.(body);
      }
    })
    .catch((failure) => {
      console.warn("Showing the changes as Markdown:", failure);
      drawing.remove();
      lines.open = summary.hidden = true;
    });
  return element("div.flow-drawn", {}, lines, drawing);
}
