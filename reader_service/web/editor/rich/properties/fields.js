// The fields for a single value, by its type.
import { element } from "../elements.js";
import { setValue } from "./edits.js";
import { spell, spellTyped } from "./spelling.js";
import { TextField } from "./text-field.js";
import { DATE_TIME, NUMBER } from "./types.js";

/** @import { Entry } from "./entries.js" */
/** @import { Row } from "./row.js" */

/**
 * @typedef {object} Field
 * @property {HTMLElement} dom
 * @property {(entry: Entry) => void} show Called after each change to the frontmatter, the field's own too.
 */

/**
 * Quotes that a half-typed value needed do not stay, so each key is spelled like what the author found.
 * @param {Row} row
 * @returns {(spelled: (like: string) => string, isTyped?: boolean) => void}
 */
function writer(row) {
  let [like, written] = ["", /** @type {string | null} */ (null)];
  return (spelled, isTyped = true) =>
    row.change((yaml, entry) => {
      const [{ source }] = entry.items;
      if (source !== written) like = source;
      written = spelled(like);
      return setValue(yaml, entry, written);
    }, isTyped);
}

/** @type {(text: string, like: string) => string} */
const spellText = (text, like) => (text || /^["']/.test(like) ? spell(text, like) : "");

/** @type {(row: Row) => Field} */
export function text(row) {
  const write = writer(row);
  const field = new TextField({
    hasLinks: true,
    list: row.form.suggestions,
    suggest: (query, onlyPages) => row.form.vault.values(row.name, query, onlyPages),
    onChange: (typed) => write((like) => spellText(typed, like)),
  });
  field.dom.classList.add("property-lines");
  return { dom: field.dom, show: ({ items }) => field.show(items[0].text) };
}

/** @type {(row: Row) => Field} */
export function number(row) {
  const write = writer(row);
  const field = new TextField({
    onChange(typed) {
      // An input method gives full-width figures.
      const figures = typed.normalize("NFKC").replace("。", ".").trim();
      write((like) => (NUMBER.test(figures) ? spellTyped(figures, like) : spellText(typed, like)));
      row.tell(/^[-+]?\.?$/.test(figures) || NUMBER.test(figures) ? "" : "property_not_number");
    },
  });
  field.input.inputMode = "decimal";
  return { dom: field.dom, show: ({ items }) => field.show(items[0].text) };
}

/** @type {(row: Row) => Field} */
export function checkbox(row) {
  const [write, input] = [writer(row), element("input", { type: "checkbox" })];
  input.addEventListener("change", () => write((like) => spellTyped(String(input.checked), like), false));
  return {
    dom: element("label", { className: "property-check" }, input),
    show: ({ items }) => (input.checked = items[0].text.toLowerCase() === "true"),
  };
}

/** @type {(row: Row) => Field} */
export function date(row) {
  const [write, input] = [writer(row), element("input", { type: "date", max: "9999-12-31" })];
  input.addEventListener("input", () => write((like) => spellTyped(input.value, like)));
  return {
    dom: input,
    show({ items }) {
      if (input.value !== items[0].text) input.value = items[0].text;
    },
  };
}

/** @type {(row: Row) => Field} */
export function datetime(row) {
  const [write, input] = [writer(row), element("input", { type: "datetime-local", max: "9999-12-31T23:59:59" })];
  let isWriting = false;
  input.addEventListener("input", () => {
    isWriting = true;
    write((like) => {
      // The field shows neither the separator nor the time zone, so they stay.
      const [, , separator = "T", before = "", rest = ""] = DATE_TIME.exec(like.replace(/["']/g, "")) ?? [];
      const [day, time] = input.value.split("T");
      return spellTyped(time ? day + separator + time.padEnd(before.length, ":00") + rest : "", like);
    });
    isWriting = false;
  });
  return {
    dom: input,
    show({ items }) {
      const value = items[0].text.replace(DATE_TIME, "$1T$3").replace(/(T\d\d:\d\d):00$/, "$1");
      if (!isWriting && input.value !== value) input.value = value;
    },
  };
}
