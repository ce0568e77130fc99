// The search dialog of the site and of the reader, and the highlights on the page that a result opens.

/**
 * @typedef {{url: URL, anchor: string, title: string, heading: string, matched: string[],
 *   snippet: (string | Node)[]}} Result
 * @typedef {{status?: string, results: Result[], hasMore: boolean, more?: () => Promise<Answer>}} Answer
 * @typedef {{search: (query: string, signal: AbortSignal) => Promise<Answer>, prepare?: () => unknown}} Source
 *   What `search` throws has a message for the visitor.
 */

const PAUSE_MILLISECONDS = 90;
const [PARAMETER, MOST_HIGHLIGHTED] = ["highlight", 40];

/** @param {Result} result */
function itemOf({ url, anchor, title, heading, matched, snippet }) {
  const item = document.createElement("li");
  const link = item.appendChild(document.createElement("a"));
  if (matched.length) url.searchParams.set(PARAMETER, matched.slice(0, MOST_HIGHLIGHTED).join("|"));
  url.hash = encodeURIComponent(anchor);
  link.href = url.href;
  link.appendChild(document.createElement("strong")).textContent = title;
  if (heading && heading !== title) link.appendChild(document.createElement("span")).textContent = heading;
  link.appendChild(document.createElement("p")).append(...snippet);
  return item;
}

async function highlightFound() {
  const url = new URL(location.href);
  const spellings = url.searchParams.get(PARAMETER)?.split("|").slice(0, MOST_HIGHLIGHTED);
  if (!spellings) return;
  // An address that is copied or bookmarked should not keep them.
  url.searchParams.delete(PARAMETER);
  history.replaceState(history.state, "", url);
  const { highlight } = await import("./search-marks.js");
  const parts = ".note-body:not(.note-body *), .site-title, .note-properties:not(.note-body *)";
  const clear = highlight([...document.querySelectorAll(parts)], spellings);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && clear());
}

/** @param {Source} source */
export function searchBox(source) {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog.search"));
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input[type=search]"));
  const [status, list, more] = [".search-status", ".search-results", ".search-more"].map(
    (selector) => /** @type {HTMLElement} */ (dialog.querySelector(selector)),
  );
  let running = new AbortController();
  let settled = Promise.resolve();
  /** @type {Answer | undefined} */
  let shown;

  /**
   * @param {string} state
   * @param {Answer} answer
   */
  function show(state, answer, isMore = false) {
    [dialog.dataset.state, status.textContent, more.hidden, shown] = [
      state,
      answer.status ?? "",
      !answer.hasMore,
      answer,
    ];
    list.inert = false;
    const items = answer.results.map(itemOf);
    if (!isMore) list.replaceChildren();
    list.append(...items);
    if (isMore) items[0]?.querySelector("a")?.focus();
    else list.parentElement?.scrollTo(0, 0);
  }

  /**
   * @param {() => Promise<Answer>} ask
   * @param {AbortSignal} signal
   */
  async function answer(ask, signal, isMore = false) {
    try {
      const found = await ask();
      if (!signal.aborted) show(found.results.length ? "found" : "empty", found, isMore);
    } catch (failure) {
      if (signal.aborted) return;
      const { message, cause } = /** @type {Error} */ (failure);
      console.warn("Search failed:", cause);
      show("failed", { status: message, results: [], hasMore: false }, isMore);
    }
  }

  function search() {
    running.abort();
    running = new AbortController();
    const [query, { signal }] = [input.value.trim(), running];
    if (!query) return show("idle", { status: dialog.dataset.hint, results: [], hasMore: false });
    // What is still listed answers another query, so it can be neither reached nor opened.
    [dialog.dataset.state, status.textContent, list.inert] = ["loading", dialog.dataset.loading ?? "", true];
    const pause = new Promise((resume) => setTimeout(resume, PAUSE_MILLISECONDS));
    settled = pause.then(() => (signal.aborted ? undefined : answer(() => source.search(query, signal), signal)));
  }

  /** @param {Event} event */
  function open(event) {
    event.preventDefault();
    if (!dialog.open) dialog.showModal();
    input.value ||= history.state?.search ?? "";
    input.select();
    source.prepare?.();
    // The pages may have changed since it was last open.
    if (input.value) search();
  }

  /** @param {number} by */
  function move(by) {
    /** @type {(Element | null)[]} */
    const stops = [input, ...list.querySelectorAll("a"), ...(more.hidden ? [] : [more])];
    /** @type {HTMLElement} */ (stops.at((stops.indexOf(document.activeElement) + by) % stops.length)).focus();
  }

  function enter() {
    const chosen = document.activeElement === input ? list.querySelector("a") : document.activeElement;
    if (chosen instanceof HTMLElement) chosen.click();
    else if (input.form) input.form.requestSubmit();
    else search();
  }

  /** @type {Record<string, () => void>} */
  const actions = { ArrowDown: () => move(1), ArrowUp: () => move(-1), Enter: enter };

  dialog.addEventListener("keydown", (event) => {
    // An input method picks characters with these keys. Safari marks the last one only by its code.
    if (event.isComposing || event.keyCode === 229) return;
    const { key, target } = event;
    if (key === "Backspace" || /^\S$/.test(key)) input.focus();
    if (key !== "Escape" && (!(key in actions) || (key === "Enter" && target !== input))) return;
    event.preventDefault();
    if (key === "Escape") return dialog.close();
    // A key that comes before the answer waits for it.
    const { signal } = running;
    settled.then(() => !signal.aborted && dialog.open && actions[key]());
  });
  input.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || search());
  input.addEventListener("compositionend", search);
  more.addEventListener("click", () => {
    const next = shown?.more;
    shown = undefined;
    if (next) settled = answer(next, running.signal, true);
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target !== dialog && !(target instanceof Element && target.closest("a, .search-close"))) return;
    // Whoever comes back from a result can try the next without typing again.
    if (list.contains(/** @type {Node} */ (target)))
      history.replaceState({ ...history.state, search: input.value }, "");
    dialog.close();
  });
  document.addEventListener("keydown", (event) => {
    const { target, key, ctrlKey, metaKey } = event;
    const isTyping =
      target instanceof HTMLElement &&
      (target.matches("input:not([type=radio], [type=checkbox]), textarea, select") || target.isContentEditable);
    if (ctrlKey || metaKey ? key === "k" : key === "/" && !isTyping) open(event);
  });
  document.querySelector(".site-search")?.addEventListener("click", open);
  highlightFound();
}
