// Makes real nested lists of what word processors write as a run of items, each with a level.
import { textOf } from "./page.js";

/** @import { Pasted } from "./page.js" */
/** @typedef {{item: HTMLElement, level: number, isNumbered: boolean, start: number}} Entry */

const WORD_ITEM = /mso-list:\s*l\d+\s+level(\d+)/i;
const NUMBER = /^[(（]?(?:[\d.]+|[a-z]{1,4}|[一二三四五六七八九十]+)[.)）、．]$|^[\d.]+$|^[①-⑳]$/i;
const TASKS = "[role=checkbox], [data-task-state], [data-inline-task-id], .inline-task-list > li";
const DONE = '[aria-checked="true"], [data-task-state="DONE"], .checked';

/**
 * @param {Pasted} page
 * @param {Entry[]} entries
 */
function nest(page, entries) {
  const top = page.make("div");
  /** @type {{list: HTMLElement, level: number}[]} */
  const open = [];
  for (const { item, level, isNumbered, start } of entries) {
    const tag = isNumbered ? "ol" : "ul";
    /** @param {{list: HTMLElement, level: number} | undefined} last */
    const ends = (last) => last && (last.level > level || (last.level === level && last.list.localName !== tag));
    while (ends(open.at(-1))) open.pop();
    if (open.at(-1)?.level !== level) {
      const list = page.make(tag, { start: `${start}` });
      (open.at(-1)?.list.lastElementChild ?? top).append(list);
      open.push({ list, level });
    }
    open.at(-1)?.list.append(item);
  }
  return top;
}

/**
 * @param {Pasted} page
 * @param {HTMLElement[]} holders Siblings that follow one another are one list.
 * @param {(holder: HTMLElement) => Entry[]} read
 */
function gather(page, holders, read) {
  /** @type {HTMLElement[][]} */
  const runs = [];
  for (const [index, holder] of holders.entries()) {
    if (!index || holder.previousElementSibling !== holders[index - 1]) runs.push([]);
    runs.at(-1)?.push(holder);
  }
  for (const run of runs) {
    run[0].before(nest(page, run.flatMap(read)));
    for (const holder of run) holder.remove();
  }
}

/**
 * Word writes an item as a paragraph that begins with its bullet or number.
 * @param {Pasted} page
 */
function readWordLists(page) {
  /** @param {Element} paragraph */
  const levelOf = (paragraph) => Number(WORD_ITEM.exec(paragraph.getAttribute("style") ?? "")?.[1]);
  gather(page, page.all("p[style*=mso-list]").filter(levelOf), (paragraph) => {
    const marker = page.all("[style*=mso-list]", paragraph).find((span) => /ignore/i.test(span.outerHTML));
    const sign = marker ? textOf(marker) : "";
    marker?.remove();
    const start = Number(/(\d+)\D*$/.exec(sign)?.[1] ?? 1);
    const item = page.make("li", {}, ...paragraph.childNodes);
    return [{ item, level: levelOf(paragraph), isNumbered: NUMBER.test(sign), start }];
  });
}

/** @param {Pasted} page */
export function readLists(page) {
  for (const task of page.all(TASKS)) {
    const item = task.closest("li") ?? page.retag(task, "li");
    if (task.matches(DONE) || task.querySelector(":checked")) item.dataset.done = "";
    item.dataset.task = "";
    // Google Docs draws the box as a picture.
    page.all('img[aria-roledescription="checkbox"]', item).forEach((box) => void box.remove());
    if (!item.parentElement?.matches("ul, ol") && item.parentElement) page.retag(item.parentElement, "ul");
  }
  for (const box of page.all("li input[type=checkbox]")) {
    Object.assign(box.closest("li")?.dataset ?? {}, { task: "" }, box.matches(":checked") ? { done: "" } : {});
  }
  readWordLists(page);
  // Word on the web gives each item a list of its own.
  gather(page, page.all(".ListContainerWrapper"), (wrapper) =>
    page.all("li", wrapper).map((item) => ({
      item,
      level: Number(item.dataset.ariaLevel ?? 1),
      isNumbered: Boolean(item.closest("ol")),
      start: Number(item.closest("ol")?.getAttribute("start") ?? 1),
    })),
  );
  // Google Docs puts a deeper list beside its item, not in it.
  for (const list of page.all("li ~ :is(ul, ol)")) list.previousElementSibling?.append(list);
}
