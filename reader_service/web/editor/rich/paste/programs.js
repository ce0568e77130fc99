// Turns what Word, Google Docs, Confluence and documentation sites write in their own ways into plain HTML.
import { textOf, unwrap } from "./page.js";

/** @import { Pasted } from "./page.js" */

const NOTES = 'li[id], div[style*="mso-element:footnote"][id], div[style*="mso-element:endnote"][id]';
const BACK_LINKS = '[class*=backref], [class*=backlink], [href*="#_ftnref"], [href*="#_ednref"]';
const OWN_PAGES = `${location.origin}/workspace/docs/`;
const PANELS = ".confluence-information-macro, [data-panel-type], .admonition, .markdown-alert, [data-callout]";
const PANEL_TITLES = ".title, .admonition-title, .markdown-alert-title, .callout-title";
const PANEL_TYPE =
  /\b(?:info(?=rmation$)|info|note|tip|warning|success|error|danger|important|caution|example|question)\b/g;

/**
 * A drawn formula keeps its TeX beside it, hidden. So this comes before hidden text is dropped.
 * @param {Pasted} page
 */
export function readFormulas(page) {
  for (const source of page.all('annotation[encoding="application/x-tex"]')) {
    const whole =
      source.closest(".katex-display, .mwe-math-element") ?? source.closest(".katex") ?? source.closest("math");
    whole?.replaceWith(page.make("var", { "data-tex": "" }, textOf(source).replace(/\s+/g, " ")));
  }
  // The letters alone would say something else.
  page.drop("math, mjx-container, .math-drawn", "formulas");
}

/** @param {Pasted} page */
function readWord(page) {
  for (const title of page.all(".MsoTitle")) page.retag(title, "h1");
  for (const quote of page.all(".MsoQuote, .MsoIntenseQuote")) page.retag(quote, "blockquote");
  for (const heading of page.all("[role=heading]")) {
    page.retag(heading, `h${Math.min(Number(heading.ariaLevel) || 2, 6)}`);
  }
  page.drop('[style*="-list"][style*="mso-element"] :is(hr, br[clear]), .EOP');
}

/**
 * A mark whose note was copied too becomes a footnote.
 * @param {Pasted} page
 */
function readFootnotes(page) {
  const notes = new Map(page.all(NOTES).map((note) => [note.id, note]));
  for (const link of page.all('sup > a[href], a[href*="#_ftn"], a[href*="#_edn"]')) {
    const note = notes.get(link.getAttribute("href")?.replace(/^[^#]*#_?/, "") ?? "");
    if (!note) continue;
    for (const back of page.all(BACK_LINKS, note)) back.remove();
    const mark = link.parentElement?.localName === "sup" ? link.parentElement : link;
    mark.replaceWith(page.make("var", { "data-footnote": "" }, textOf(note).replace(/\s+/g, " ")));
    note.remove();
  }
}

/** @param {Pasted} page */
function readPanels(page) {
  for (const panel of page.all(PANELS)) {
    const named = panel.dataset.panelType ?? panel.dataset.callout ?? panel.className;
    const title = panel.querySelector(`:scope > :is(${PANEL_TITLES})`);
    title?.remove();
    const type = named.match(PANEL_TYPE)?.at(-1) ?? (named.includes("information") ? "info" : "note");
    page.retag(panel, "blockquote", { "data-callout": type, title: title ? textOf(title) : "" });
  }
  for (const details of page.all("details")) {
    const title = details.querySelector("summary");
    title?.remove();
    page.retag(details, "blockquote", { "data-callout": "note", "data-folded": "", title: title ? textOf(title) : "" });
  }
}

/**
 * Highlighters break code into rows, spans and cells.
 * @param {Pasted} page
 */
function readCode(page) {
  for (const block of page.all("pre, .syntaxhighlighter, .code-block, .highlighttable")) {
    if (!block.isConnected) continue;
    page.all(".linenumber, .react-syntax-highlighter-line-number", block).forEach((number) => void number.remove());
    for (const lineBreak of page.all("br", block)) lineBreak.replaceWith("\n");
    for (const line of page.all("div.line, pre > div, code > div", block)) {
      if (!line.textContent?.endsWith("\n")) line.append("\n");
    }
    const holders = [block.querySelector("code"), block, block.parentElement, block.closest("[class*=language-]")];
    const hints = holders.map((holder) => holder?.outerHTML.split(">", 1)[0]).join(" ");
    const language =
      /(?:\blang(?:uage)?(?:-|=")|brush: ?|highlight-source-|syntaxhighlighter(?: (?:sh-\S+|nogutter)?)+)([\w+#]+)/;
    const code = (block.querySelector("td.code") ?? block).textContent ?? "";
    const attributes = { "data-language": language.exec(hints.replace(/ lang="[^"]*"/g, ""))?.[1] ?? "" };
    block.replaceWith(page.make("pre", attributes, code.replaceAll("\u00a0", " ").replace(/^\n+|\s+$/g, "")));
  }
}

/** @param {Pasted} page */
function readLinks(page) {
  for (const link of page.all("a")) {
    const written = link.getAttribute("href")?.trim() ?? "";
    // Google Docs sends its links through a redirect.
    const isRedirect = written.startsWith("https://www.google.com/url?");
    const address = (isRedirect && new URL(written).searchParams.get("q")) || written;
    // The service's own addresses need a sign-in, and a page's path works on the site too.
    const isOwn = address.startsWith(`${location.origin}/`);
    if (address.startsWith(OWN_PAGES)) link.setAttribute("href", address.slice(OWN_PAGES.length).split(/[?#]/)[0]);
    else if (!isOwn && /^(?:https?|mailto|tel):/i.test(address)) link.setAttribute("href", address);
    else {
      if (address && !address.startsWith("#")) page.losses.add("links");
      unwrap(link);
    }
  }
}

/** @param {Pasted} page */
export function readPrograms(page) {
  readWord(page);
  readFootnotes(page);
  readPanels(page);
  readCode(page);
  readLinks(page);
  for (const emoji of page.all("img.emoticon, img.emoji, img[data-emoji-text]")) {
    const { emojiFallback, emojiText } = emoji.dataset;
    emoji.replaceWith(emojiFallback ?? emojiText ?? emoji.getAttribute("alt") ?? "");
  }
}
