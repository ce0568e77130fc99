// Turns `(1)` into a button that shows the first item of the list below. Without scripts the list stays a list.
const MARK = /\((\d{1,3})\)(!?)/;
const COMMENTS = ".c, .c1, .ch, .cm, .cs";
const MARGIN = 12;

/**
 * @param {Element} block
 * @returns {Text[]} In code only the comments count.
 */
function textsOf(block) {
  const texts = [];
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement;
    if (parent?.matches(COMMENTS) || !parent?.closest("code, pre")) texts.push(walker.currentNode);
  }
  return /** @type {Text[]} */ (texts);
}

/**
 * @param {HTMLElement} item
 * @param {HTMLElement} button
 */
function place(item, button) {
  const mark = button.getBoundingClientRect();
  const left = Math.min(mark.left, document.documentElement.clientWidth - item.offsetWidth - MARGIN);
  item.style.left = `${scrollX + Math.max(left, MARGIN)}px`;
  item.style.top = `${scrollY + mark.bottom + MARGIN / 2}px`;
}

/**
 * @param {HTMLElement} item
 * @param {string} number
 */
function markFor(item, number) {
  const mark = Object.assign(document.createElement("span"), { className: "md-annotation" });
  const button = Object.assign(document.createElement("button"), { className: "md-annotation__index", type: "button" });
  button.ariaLabel = `(${number})`;
  button.popoverTargetElement = item;
  button.appendChild(document.createElement("span")).dataset.mdAnnotationId = number;
  button.addEventListener("click", () => requestAnimationFrame(() => place(item, button)));
  item.popover = "auto";
  item.classList.add("md-tooltip__inner");
  mark.append(button);
  return mark;
}

/**
 * @param {Element} block
 * @param {HTMLOListElement} list
 */
function annotateBlock(block, list) {
  for (let text of textsOf(block)) {
    for (let found = MARK.exec(text.data); found; found = MARK.exec(text.data)) {
      const item = list.children[Number(found[1]) - 1];
      const typed = text.splitText(found.index);
      const [before, after] = [text, typed.splitText(found[0].length)];
      text = after;
      if (!(item instanceof HTMLElement)) continue;
      // `(1)!` takes the place of its whole comment.
      if (found[2] && typed.parentElement?.matches(COMMENTS)) before.data = after.data = "";
      typed.replaceWith(markFor(item, found[1]));
    }
  }
  list.classList.toggle("annotations", !list.querySelector(":scope > li:not([popover])"));
}

/** @param {Element} body */
export function annotate(body) {
  for (const list of body.querySelectorAll(":is(div.highlight, .annotate) + ol:not(.annotations)")) {
    const block = list.previousElementSibling;
    if (block && list instanceof HTMLOListElement) annotateBlock(block, list);
  }
}
