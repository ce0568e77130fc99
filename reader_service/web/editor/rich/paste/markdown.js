// Writes tidied HTML as the Markdown that a person would have typed.
import TurndownService from "turndown";

import { escaped, inlineLink } from "../escape.js";

const MARKS = { STRONG: "**", EM: "*", S: "~~", MARK: "==" };
const BLOCK = /^(?:P|DIV|H\d|[UOD]L|LI|TABLE|PRE|BLOCKQUOTE|HR|BR)$/;
const OWN_ADDRESS = /((?:https?:\/\/|www\.)[^\s<>`*$\\[\]]*[\w/])/;
const BEGINS_A_BLOCK = /^(?:[-+=>~:]|#+(?= |$))|(?<=^\d+)[.)](?= |$)/;
// A mark between punctuation and a letter is not read as one.
const LETTER = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d]/u;
const EDGE_PUNCTUATION = /^([("'“‘]*)(.*?)([.,:;!?)"'”’]*)$/s;

const converter = new TurndownService({ headingStyle: "atx", hr: "---" });

/** An address is a link as it stands, and a backslash in it would be a part of it. */
converter.escape = (text) =>
  text
    .split(OWN_ADDRESS)
    .map((part, index) => (index % 2 ? part.replace(/%(?=%)/g, "%25") : escaped(part)))
    .join("")
    .replace(BEGINS_A_BLOCK, "\\$&");

/**
 * @param {TurndownService.Filter} filter
 * @param {(content: string, element: HTMLElement) => string} replacement
 */
const rule = (filter, replacement) => converter.addRule(String(filter), { filter, replacement });

/** @param {string} text */
const oneLine = (text) => text.trim().replace(/\s*\n\s*/g, " ");

rule(["strong", "em", "s", "mark"], (content, { nodeName, previousSibling, nextSibling, textContent }) => {
  const mark = MARKS[/** @type {keyof typeof MARKS} */ (nodeName)];
  const [, open, words, close] = EDGE_PUNCTUATION.exec(content) ?? [];
  if (!words) return content;
  const [text, before, after] = [textContent ?? "", previousSibling?.textContent ?? "", nextSibling?.textContent ?? ""];
  const start = LETTER.test(before.slice(-1)) && !/^\s/.test(text) ? open + mark : mark + open;
  return start + words + (LETTER.test(after.slice(0, 1)) && !/\s$/.test(text) ? mark + close : close + mark);
});

rule(["u", "sub", "sup", "kbd"], (content, { localName }) => `<${localName}>${content}</${localName}>`);

// A break with no text on one side of it only made room.
rule("br", (_, { previousSibling, nextSibling }) => {
  const isText = (/** @type {Node | null} */ node) => node && !BLOCK.test(node.nodeName);
  return isText(previousSibling) && isText(nextSibling) ? "  \n" : "\n";
});

rule("var", (content, { dataset, textContent }) => {
  if ("tex" in dataset) return `$${textContent?.replace(/(?<!\\)\$/g, "\\$&")}$`;
  return "footnote" in dataset ? `^[${content}]` : content;
});

rule("a", (content, link) => {
  const address = link.getAttribute("href") ?? "";
  return content.trim() && (content === address ? content : inlineLink(oneLine(content), address));
});

rule(
  "img",
  (_, image) =>
    `!${inlineLink(escaped(oneLine(image.getAttribute("alt") ?? "")).replaceAll("|", " "), image.getAttribute("src") ?? "")}`,
);

rule(["h1", "h2", "h3", "h4", "h5", "h6"], (content, heading) =>
  heading.closest("td, th") || !content.trim()
    ? `\n${content}\n`
    : `\n\n${"#".repeat(Number(heading.localName[1]))} ${oneLine(content)}\n\n`,
);

rule("pre", (_, block) => {
  const code = block.textContent ?? "";
  if (block.closest("td, th")) return `\n${escaped(code)}\n`;
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `\n\n${fence}${block.dataset.language ?? ""}\n${code}\n${fence}\n\n`;
});

rule("blockquote", (content, { dataset, title }) => {
  const type = `[!${dataset.callout}]${"folded" in dataset ? "-" : ""} ${escaped(oneLine(title))}`;
  const text = (dataset.callout ? `${type.trim()}\n` : "") + content.trim();
  return `\n\n${text.trim().replace(/^/gm, "> ").replace(/^> $/gm, ">")}\n\n`;
});

rule("li", (content, item) => {
  const list = item.parentElement;
  const number = (Number(list?.getAttribute("start")) || 1) + [...(list?.children ?? [])].indexOf(item);
  const marker =
    item.closest("td, th") && list?.localName !== "ol" ? "• " : list?.localName === "ol" ? `${number}. ` : "- ";
  const box = "task" in item.dataset ? ("done" in item.dataset ? "[x] " : "[ ] ") : "";
  // A blank line before a deeper list would space out the whole list.
  const text = content.trim().replace(/\n\n(?=- |1\. )/, item.querySelector("pre") ? "$&" : "\n");
  return `${marker}${box}${text.replace(/\n(?!\n)/g, `\n${" ".repeat(marker.length)}`)}\n`;
});

rule("table", (_, table) => {
  /** @param {Element} cell */
  const write = (cell) =>
    markdownOf(/** @type {HTMLElement} */ (cell))
      .replace(/\s*\n\s*/g, "<br>")
      .replaceAll("|", "\\|");
  const [head, ...body] = [...table.children].map((row) => [...row.children].map(write));
  const rows = [head, head.map(() => "---"), ...body];
  return `\n\n${rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n\n`;
});

/** @param {HTMLElement} element */
export const markdownOf = (element) => converter.turndown(element).replaceAll("\u00a0", " ").trim();
