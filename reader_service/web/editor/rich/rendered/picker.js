// Picks a page, and then all of it or one heading, to show in this note.
import { StateEffect, StateField } from "@codemirror/state";
import { showTooltip } from "@codemirror/view";
import { X } from "lucide";

import { findPages } from "../../completion.js";
import { context, say } from "../../context.js";
import { insertion } from "../../upload-places.js";
import { element, iconButton } from "../elements.js";
import { isComposingKey } from "../input-method.js";
import { insertBlock } from "../insert.js";
import { enclosing } from "../tree.js";

/** @import { StateEffectType } from "@codemirror/state" */
/** @import { EditorView, Tooltip, TooltipView } from "@codemirror/view" */
/** @import { Page } from "../../completion.js" */

const LONGEST_NAME = 100;

/** @type {StateEffectType<boolean>} */
const togglePicker = StateEffect.define();

/** @param {EditorView} view */
export const openPicker = (view) => view.dispatch({ effects: togglePicker.of(true), scrollIntoView: true });

/**
 * @param {EditorView} view
 * @param {string} link
 */
function embed(view, link) {
  const [{ state }, text] = [view, `![[${link}]]`];
  if (!enclosing(state, ["ListItem", "Table"])) return insertBlock(view, `${text}\n\n`);
  const changes = insertion(state, { position: state.selection.main.to, fit: "near" }, text);
  const anchor = changes.from + changes.insert.trimEnd().length;
  view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, userEvent: "control" });
}

/**
 * @param {EditorView} view
 * @returns {TooltipView}
 */
function createPicker(view) {
  const { state } = view;
  const title = element("span", {}, say(state, "embed_page"));
  const input = element("input", {
    role: "combobox",
    ariaExpanded: "true",
    maxLength: LONGEST_NAME,
    spellcheck: false,
  });
  const list = element("ul", { role: "listbox", id: "surface-embed-pages", ariaLabel: say(state, "suggestions") });
  const status = element("p", { role: "status" });
  input.setAttribute("aria-controls", list.id);

  /** @type {string | null} The link of the page whose parts are listed. This note's is empty. */
  let within = null;
  /** @type {Page[]} */
  let options = [];
  let [current, latest, search] = [0, 0, Promise.resolve()];

  function close() {
    view.dispatch({ effects: togglePicker.of(false) });
    view.focus();
  }

  /** @param {number} index */
  function highlight(index) {
    current = Math.max(0, Math.min(index, options.length - 1));
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = `${at === current}`;
    input.setAttribute("aria-activedescendant", list.children[current]?.id ?? "");
    list.children[current]?.scrollIntoView({ block: "nearest" });
  }

  async function suggest() {
    const [typed, turn] = [input.value.trim(), ++latest];
    const found = await findPages(view.state, within === null ? typed : `${within}#${typed}`);
    if (turn !== latest) return;
    const whole = within && !typed ? [{ label: say(state, "embed_whole"), detail: "", link: within }] : [];
    options = [...whole, ...found];
    const items = options.map((page, index) => {
      const properties = { role: "option", id: `${list.id}-${index}`, onclick: () => pick(page) };
      return element("li", properties, page.label, element("small", {}, page.link.includes("#") ? "" : page.detail));
    });
    list.replaceChildren(...items);
    status.textContent = options.length ? "" : say(state, "embed_none");
    highlight(0);
  }

  /** @param {Page} page */
  async function pick({ label, detail, link }) {
    const [name] = link.split("|");
    if (within === null && !name.includes("#")) {
      within = `${detail}.md` === state.facet(context).path ? "" : name;
      [title.textContent, input.value] = [say(state, "embed_part", { name: label }), ""];
      list.replaceChildren();
      input.focus();
      search = suggest();
      await search;
      // A page with no heading but its title has no parts to choose from.
      if (!within || input.value || options.some((part) => part.detail && part.label !== label)) return;
    }
    if (!dom.isConnected) return;
    close();
    embed(view, name);
  }

  const head = element("div", {}, title, iconButton(X, say(state, "embed_cancel"), close));
  const dom = element("div", { className: "surface-embed-picker" }, head, input, list, status);
  title.id = "surface-embed-title";
  input.setAttribute("aria-labelledby", title.id);
  input.addEventListener("input", () => (search = suggest()));
  dom.addEventListener("keydown", async (event) => {
    if (isComposingKey(event)) return;
    if (event.key === "Escape") close();
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.target !== input) return;
    event.preventDefault();
    if (step) return highlight(current + step);
    await search;
    if (options[current]) pick(options[current]);
  });
  search = suggest();
  return { dom, mount: () => input.focus() };
}

/** @type {StateField<Tooltip | null>} */
export const picker = StateField.define({
  create: () => /** @type {Tooltip | null} */ (null),
  update(old, transaction) {
    const { state, changes, docChanged } = transaction;
    const toggle = transaction.effects.find((effect) => effect.is(togglePicker));
    if (toggle) return toggle.value ? { pos: state.selection.main.to, create: createPicker } : null;
    if (state.readOnly || ["select", "input", "control"].some((kind) => transaction.isUserEvent(kind))) return null;
    return old && docChanged ? { ...old, pos: changes.mapPos(old.pos) } : old;
  },
  provide: (field) => showTooltip.from(field),
});
