// The words of the Areas page, and the small parts that its two dialogs are made of.
import { explain as explainAny } from "./desk-words.js";

const MOST_NAMES = 5;
/** @type {Record<string, string>} */
const words = JSON.parse(document.getElementById("__area")?.dataset.words ?? "{}");

/**
 * Empty for a key that has no wording.
 * @param {string} key
 * @param {...(string | number)} gaps
 */
export const say = (key, ...gaps) => words[`areas_say_${key}`]?.replaceAll("{}", () => String(gaps.shift())) ?? "";

/** @param {string[]} names */
export const joined = (names) => names.join(say("comma"));

/** @param {string[]} names */
export function someOf(names) {
  const first = joined(names.slice(0, MOST_NAMES));
  return names.length > MOST_NAMES ? say("and_more", first, names.length - MOST_NAMES) : first;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
export const part = (within, selector) => /** @type {HTMLElement} */ (within.querySelector(selector));

/**
 * @param {ParentNode} within
 * @param {string} selector
 */
export const input = (within, selector) => /** @type {HTMLInputElement} */ (within.querySelector(selector));

/** @param {any} error A Refusal, or the browser's own. */
export function explain(error) {
  const { reason, subject = "", diagnostics = [] } = error.details ?? {};
  /** @type {{severity: string, path: string, message: string}[]} */
  const found = diagnostics;
  const errors = found.filter(({ severity }) => severity === "error");
  const lines = errors.map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return [say(reason ?? error.code, subject) || explainAny(error), ...lines].join("\n");
}

/**
 * Runs `act` when the dialog's form is sent. While it fails, the dialog stays and says why.
 * @param {HTMLDialogElement} dialog
 * @param {() => Promise<boolean>} act Gives whether the dialog is done with.
 * @returns {Promise<boolean>} False if the user cancelled.
 */
export function show(dialog, act) {
  const [form, alert] = [part(dialog, "form"), part(dialog, ".desk-alert")];
  alert.textContent = "";
  dialog.showModal();
  dialog.scrollTop = 0;
  return new Promise((resolve) => {
    dialog.onclose = () => dialog.open || form.ariaBusy || resolve(false);
    dialog.oncancel = (event) => form.ariaBusy && event.preventDefault();
    part(dialog, "[data-cancel]").onclick = () => form.ariaBusy || dialog.close();
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (form.ariaBusy) return;
      form.ariaBusy = "true";
      alert.textContent = "";
      try {
        if (await act()) {
          resolve(true);
          dialog.close();
        }
      } catch (error) {
        // A second Escape closes a dialog even while it is busy.
        if (!dialog.open) dialog.showModal();
        alert.textContent = explain(error);
        alert.focus();
      } finally {
        form.ariaBusy = null;
        if (!dialog.open) resolve(false);
      }
    };
  });
}
