// The pieces that the editor and its dialogs are drawn from.
import { describe, say } from "./publish-words.js";

const MARKS = { added: ["ins", "+"], removed: ["del", "−"], same: ["span", ""] };

/** `name` is a tag with any classes, as in `p.notice`. Children that are falsy are left out. */
export function element(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export const button = (label, onclick, kind = "") =>
  element(`button.button${kind}`, { type: "button", onclick }, label);

export const notice = (kind, text, ...rest) => element(`div.flow-notice.${kind}`, {}, element("p", {}, text), ...rest);

export const pageUrl = (path, area = "docs") =>
  `/workspace/${area}/${path.split("/").map(encodeURIComponent).join("/")}`;

function row({ kind, old, new: now, spans }) {
  const [mark, sign] = MARKS[kind];
  return element(
    `tr.${kind}`,
    {},
    [old, now].map((number) => element("td.number", {}, number)),
    element("td.sign", {}, sign),
    element(
      "td.line",
      {},
      spans.map(({ text, changed }) => (changed ? element(mark, {}, text) : text)),
    ),
  );
}

/** The same table as partials/differences.html. */
export function differences(hunks) {
  const bodies = hunks.map(({ lines }) => element("tbody", {}, lines.map(row)));
  return element("table.differences", { ariaLabel: say("differences") }, bodies);
}

/** `follow(diagnostic)` gives what a click on it does, if it can be followed. The others name their file. */
export function problems(diagnostics, follow) {
  const items = diagnostics.map((diagnostic) => {
    const onclick = follow?.(diagnostic);
    const line = diagnostic.code !== "attachment_metadata" && say("line", diagnostic.line);
    const place = [!onclick && diagnostic.path, line].filter(Boolean).join(" · ");
    const parts = [element("b", {}, place), element("span", {}, describe(diagnostic))];
    const entry = onclick ? element("button", { type: "button", onclick }, parts) : element("div", {}, parts);
    return element(`li.${diagnostic.severity}`, {}, entry);
  });
  return element("ul.flow-problems", {}, items);
}

function side(label, text, other) {
  const shared = new Set(other?.split("\n"));
  const lines = text?.split("\n").map((line) => (shared.has(line) ? `${line}\n` : element("mark", {}, `${line}\n`)));
  const body = element("pre", { tabIndex: 0 }, text ? lines : element("i", {}, say(lines ? "no_text" : "no_file")));
  return element("figure", {}, element("figcaption", {}, label), body);
}

/** Two texts, with the lines marked that only one of them has. A text is null if there is no file. */
export function sides([leftLabel, left], [rightLabel, right]) {
  const both = element("div.flow-sides", {}, side(leftLabel, left, right), side(rightLabel, right, left));
  requestAnimationFrame(() => {
    for (const text of both.querySelectorAll("pre")) text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - 48;
  });
  return both;
}
