// Takes out what the author did not see in the text that they copied, which must not turn up on the page.
import { textOf } from "./page.js";

/** @import { Pasted } from "./page.js" */

const HIDING = /display:\s*none|visibility:\s*hidden|mso-hide:\s*all/i;
const WORD_COMMENTS =
  '[style*="mso-element:comment"], .MsoCommentReference, .MsoCommentText, .msocomtxt, .msocomanchor';
const DELETED = "del[cite], del[datetime], .msoDel, .TrackedChange.Deletion";
const TRIMMINGS = ".headerlink, .heading-link, .mw-editsection, .sr-only, .visually-hidden, .linenos, .gutter";
const MEDIA =
  "iframe, object, embed, video, audio, canvas, select, textarea, input:not([type=checkbox], [type=hidden])";
const MOST_RULES = 500;

/**
 * Word and Excel keep a part of the formatting in a style sheet. Only rules for a class are read.
 * @param {Pasted} page
 */
function applyStyleSheets(page) {
  const css = page.all("style", page.document).map(textOf).join("");
  const rules = [...css.matchAll(/[\s}](?:[a-z]+)?\.([\w-]+)\s*\{([^{}]*)(?=\})/g)].slice(0, MOST_RULES);
  for (const [, name, declarations] of rules) {
    for (const element of page.document.getElementsByClassName(name)) {
      element.setAttribute("style", `${declarations};${element.getAttribute("style") ?? ""}`);
    }
  }
}

/** @param {Pasted} page */
export function dropUnseen(page) {
  applyStyleSheets(page);
  page.drop(`script, style, template, noscript, meta, link, title, xml, ${TRIMMINGS}`);
  page.drop(WORD_COMMENTS, "comments");
  page.drop(DELETED, "hidden");
  for (const element of page.all("[style], [hidden]")) {
    if (!element.hidden && !HIDING.test(element.getAttribute("style") ?? "")) continue;
    if (textOf(element)) page.losses.add("hidden");
    element.remove();
  }
  page.drop(MEDIA, "media");
  // A small one is an icon, whose loss is not worth a word.
  for (const picture of page.all("svg")) {
    if (Number.parseFloat(picture.getAttribute("width") ?? "") > 48) page.losses.add("media");
    picture.remove();
  }
  page.drop("button:not(:has(h1, h2, h3, h4, img))");
}
