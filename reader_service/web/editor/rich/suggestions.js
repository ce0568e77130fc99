// The list that opens at `[[`.
import { completedLink, linkQuery } from "../service.js";
import { write } from "./edits.js";
import { placeAtSelection } from "./field.js";
import { shownText } from "./nodes.js";

const DELAY_MS = 60;

export function createSuggestions({ sheet, holder, words, service, listen, edit }) {
  const list = document.createElement("ul");
  Object.assign(list, { className: "surface-suggestions", id: "surface-suggestions", role: "listbox", hidden: true });
  list.ariaLabel = words.surface_suggestions;
  holder.append(list);
  let found = [];
  let chosen = 0;
  let timer;

  function openLink() {
    const { caret } = sheet;
    if (!caret || caret.from !== caret.to) return null;
    const text = shownText(caret.block.data.nodes);
    const query = linkQuery(text.slice(0, caret.from));
    return query === undefined ? null : { caret, query, after: text.slice(caret.from) };
  }

  function close() {
    clearTimeout(timer);
    list.hidden = true;
    holder.querySelector("[aria-activedescendant]")?.removeAttribute("aria-activedescendant");
  }

  function choose(index) {
    chosen = (index + found.length) % found.length;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === chosen));
    list.children[chosen].scrollIntoView({ block: "nearest" });
    document.activeElement.setAttribute("aria-activedescendant", list.children[chosen].id);
  }

  function accept(completion) {
    const link = openLink();
    close();
    if (!link) return;
    const { block, from } = link.caret;
    const { text, replaces } = completedLink(completion, link.after);
    edit(() => write(sheet, { block, from: from - link.query.length, to: from + replaces }, text));
  }

  function optionFor(completion, index) {
    const option = Object.assign(document.createElement("li"), { role: "option", id: `surface-suggestion-${index}` });
    option.append(completion.label, Object.assign(document.createElement("small"), { textContent: completion.detail }));
    option.addEventListener("click", () => accept(completion));
    return option;
  }

  async function look(query) {
    const answer = await service.completions(query);
    if (openLink()?.query !== query) return;
    found = answer;
    if (!found.length) return close();
    list.replaceChildren(...found.map(optionFor));
    list.hidden = false;
    placeAtSelection(list, holder);
    choose(0);
  }

  // The caret has to stay in its field.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  listen("focusout", close);
  listen("selectionchange", () => list.hidden || openLink() || close(), document);

  const ACTIONS = {
    ArrowDown: () => choose(chosen + 1),
    ArrowUp: () => choose(chosen - 1),
    Enter: () => accept(found[chosen]),
    Tab: () => accept(found[chosen]),
    Escape: close,
  };
  return {
    onTyped() {
      const link = openLink();
      clearTimeout(timer);
      if (link) timer = setTimeout(look, DELAY_MS, link.query);
      else close();
    },
    /** Whether the key was meant for the list. */
    onKey(key) {
      const action = !list.hidden && ACTIONS[key];
      if (action) action();
      return Boolean(action);
    },
  };
}
