// What the notes that the user may read tell of properties: their names, types and values.
import { findPages } from "../../completion.js";
import { context } from "../../context.js";
import { OWN_LISTS } from "./types.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Suggestion } from "./suggestions.js" */
/** @import { Usage } from "./types.js" */

export const LONGEST_NAME = 200;
const MOST_NAMES = 1000;
const MOST_SUGGESTIONS = 30;
const WITHOUT_LINKS = new Set([...OWN_LISTS.keys(), "title", "permalink"]);

/** @param {string} name */
export const fold = (name) => name.normalize().toLowerCase();

export class Vault {
  /** @type {Map<string, Usage & {name: string}>} The most used first. */
  #known = new Map();
  /** @type {Promise<void>} */
  #loading = Promise.resolve();
  #view;

  /** @param {EditorView} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {string[]} own The note's names, which may have a declared type though no other note has them. */
  load(own) {
    const names = own.filter((name) => name.length <= LONGEST_NAME).slice(0, MOST_NAMES);
    this.#loading = this.#ask("properties", { names }).then((answer) => {
      for (const property of answer?.properties ?? []) this.#known.set(fold(property.name), property);
    });
    return this.#loading;
  }

  /** @param {string} name */
  usage(name) {
    return this.#known.get(fold(name));
  }

  /**
   * @param {string} query
   * @param {string[]} taken
   * @returns {Promise<Suggestion[]>}
   */
  async names(query, taken) {
    await this.#loading;
    const unwanted = new Set(taken.map(fold));
    const names = new Set([...[...this.#known.values()].map(({ name }) => name), ...OWN_LISTS.keys()]);
    const found = [...names].filter((name) => fold(name).includes(fold(query)) && !unwanted.has(fold(name)));
    return found.slice(0, MOST_SUGGESTIONS).map((text) => ({ text }));
  }

  /**
   * The values that other notes give this property, and then the pages that it could link to.
   * @param {string} name
   * @param {string} query
   * @param {boolean} onlyPages
   * @returns {Promise<Suggestion[]>}
   */
  async values(name, query, onlyPages) {
    if (Math.max(name.length, query.length) > LONGEST_NAME) return [];
    const wantsPages = onlyPages || (query && !query.startsWith("#") && !WITHOUT_LINKS.has(fold(name)));
    const [answer, pages] = await Promise.all([
      onlyPages ? null : this.#ask("properties/values", { name, query }),
      wantsPages ? findPages(this.#view.state, query) : [],
    ]);
    /** @type {string[]} */
    const values = answer?.values ?? [];
    const links = pages.map(({ link, label, detail }) => ({ text: `[[${link}]]`, label, detail }));
    return [...values.map((text) => ({ text })), ...links.filter(({ text }) => !values.includes(text))];
  }

  /** @type {(route: string, body: object) => Promise<any>} */
  #ask(route, body) {
    return this.#view.state.facet(context).service.ask(route, body);
  }
}
