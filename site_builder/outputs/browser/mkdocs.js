// What MkDocs' components do beyond their HTML. note.js loads it for a page that has one.
import { annotate } from "./annotations.js";
import { linkTabs, selectTabOf } from "./tabs.js";

/**
 * Opens the tabs and details that hide what the address names.
 * @param {string} hash
 */
function reveal(hash) {
  let target = null;
  try {
    target = document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    // A stray percent sign names nothing.
  }
  if (!target?.closest(".note-body :is(.tabbed-set, details)")) return;
  for (let element = /** @type {Element | null} */ (target); element; element = element.parentElement) {
    if (element instanceof HTMLDetailsElement) element.open = true;
    selectTabOf(element);
  }
  // The name of a tab is an empty mark at the end of its content.
  const isTabName = target.matches(".tabbed-block > span:empty, .tabbed-set > input");
  (isTabName ? target.closest(".tabbed-set") : target)?.scrollIntoView();
}

/** @param {Element} body */
function pressmarkMkdocs(body) {
  linkTabs(body);
  annotate(body);
  reveal(location.hash);
}

addEventListener("hashchange", () => reveal(location.hash));
// A link to the address that the page already has changes no hash.
document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link?.hash && link.href === location.href) reveal(link.hash);
});

Object.assign(globalThis, { pressmarkMkdocs });
