// Asks the server for the HTML of the pieces that are in view, several at a time, and remembers the answers.
import { ViewPlugin } from "@codemirror/view";

import { context } from "../../context.js";

/** @import { EditorState } from "@codemirror/state" */
/** @import { EditorView, ViewUpdate } from "@codemirror/view" */
/** @import { Service } from "../../service.js" */

/** @typedef {{html: string | null, edition: number}} Answer The HTML is null if the server cannot draw the piece. */
/** @typedef {{markdown: string, show: (html: string | null) => void, fail: () => void}} Watcher */

const MOST_AT_ONCE = 50;
const MOST_KEPT = 500;
const GATHER_MS = 10;
const PAUSE_MS = 300;
const FIRST_RETRY_MS = 2000;
const LAST_RETRY_MS = 60_000;
// A picture, a diagram or a formula with no command looks the same whatever else the note says.
const SELF_CONTAINED = /^(!\[\[[^#|\]]+\.(?!base|md)\w+[#|\]\\]|!\[[^\]]*\]\([^#]|```mermaid|\$[^\\]*$)/;

/** @type {WeakMap<Service, Excerpts>} An editor within the editor shares the service, and so the whole note. */
const byService = new WeakMap();

/** @param {EditorState} state */
export const excerptsOf = (state) => byService.get(state.facet(context).service);

/** @type {WeakMap<Element, Excerpts>} */
const byElement = new WeakMap();

/** @param {Element} element */
export const forget = (element) => byElement.get(element)?.forget(element);

class Excerpts {
  /** @type {Map<string, Answer>} */
  #answers = new Map();
  /** @type {WeakMap<Element, Watcher>} */
  #watchers = new WeakMap();
  /** @type {Set<Element>} */
  #inView = new Set();
  #edition = 0;
  #retryMs = FIRST_RETRY_MS;
  #isAsking = false;
  #isTyping = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #view;
  #service;
  #sizes = new ResizeObserver(() => this.#view.requestMeasure());
  #sight = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) this.#inView[isIntersecting ? "add" : "delete"](target);
      if (!this.#isTyping) this.#askIn(GATHER_MS);
    },
    { rootMargin: "300px" },
  );
  #online = () => this.#askIn(0);

  /** @param {EditorView} view */
  constructor(view) {
    this.#view = view;
    this.#service = view.state.facet(context).service;
    if (!byService.has(this.#service)) byService.set(this.#service, this);
    addEventListener("online", this.#online);
  }

  /** @param {ViewUpdate} update */
  update({ docChanged, transactions }) {
    if (!docChanged) return;
    this.#edition++;
    this.#isTyping = transactions.some((each) => each.isUserEvent("input.type") || each.isUserEvent("delete"));
    this.#askIn(this.#isTyping ? PAUSE_MS : GATHER_MS);
  }

  destroy() {
    if (byService.get(this.#service) === this) byService.delete(this.#service);
    removeEventListener("online", this.#online);
    clearTimeout(this.#timer);
    this.#sizes.disconnect();
    this.#sight.disconnect();
    this.#inView.clear();
  }

  /**
   * @param {Element} element
   * @param {Watcher} watcher Takes the place of the element's earlier one.
   */
  watch(element, watcher) {
    const before = this.#watchers.get(element);
    byElement.set(element, this);
    this.#watchers.set(element, watcher);
    this.#sight.observe(element);
    this.#sizes.observe(element);
    const known = this.#answers.get(watcher.markdown);
    if (known) watcher.show(known.html);
    if (before && before.markdown !== watcher.markdown) this.#isTyping = true;
    this.#askIn(this.#isTyping ? PAUSE_MS : GATHER_MS);
  }

  /** @param {Element} element */
  forget(element) {
    this.#sight.unobserve(element);
    this.#sizes.unobserve(element);
    this.#inView.delete(element);
  }

  /** @param {number} delay */
  #askIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask(), delay);
  }

  #seen() {
    return [...this.#inView].flatMap((element) => this.#watchers.get(element) ?? []);
  }

  /** @param {string} markdown */
  #isFresh(markdown) {
    const known = this.#answers.get(markdown);
    return known && (known.edition === this.#edition || SELF_CONTAINED.test(markdown));
  }

  async #ask() {
    this.#isTyping = false;
    if (this.#isAsking) return;
    const wanted = new Set();
    for (const { markdown, show } of this.#seen()) {
      const known = this.#answers.get(markdown);
      if (known) show(known.html);
      if (!this.#isFresh(markdown)) wanted.add(markdown);
    }
    if (!wanted.size) return;

    const [excerpts, edition] = [[...wanted].slice(0, MOST_AT_ONCE), this.#edition];
    this.#isAsking = true;
    const answer = await this.#service.ask("excerpts", { markdown: this.#view.state.doc.toString(), excerpts });
    this.#isAsking = false;
    if (answer) {
      for (const [index, markdown] of excerpts.entries()) this.#keep(markdown, { html: answer.html[index], edition });
      this.#retryMs = FIRST_RETRY_MS;
      if (!this.#isTyping) this.#ask();
    } else {
      for (const { markdown, fail } of this.#seen()) if (!this.#answers.has(markdown)) fail();
      this.#askIn(this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    }
  }

  /**
   * @param {string} markdown
   * @param {Answer} answer
   */
  #keep(markdown, answer) {
    this.#answers.delete(markdown);
    this.#answers.set(markdown, answer);
    if (this.#answers.size <= MOST_KEPT) return;
    const seen = new Set(this.#seen().map((watcher) => watcher.markdown));
    for (const oldest of this.#answers.keys()) if (!seen.has(oldest) && this.#answers.delete(oldest)) return;
  }
}

export const excerpts = ViewPlugin.fromClass(Excerpts);
