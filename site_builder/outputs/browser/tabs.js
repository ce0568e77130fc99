// Tabs with the same label are selected together, on this page and the next.
const STORAGE_KEY = "pressmark-tabs";
const MOST_REMEMBERED = 50;

/** @typedef {{ input: HTMLInputElement, label: Element, block: Element, name: string }} Tab */

/**
 * @param {Element} set
 * @returns {Tab[]}
 */
function tabsOf(set) {
  const labels = set.querySelectorAll(":scope > .tabbed-labels > label");
  const blocks = set.querySelectorAll(":scope > .tabbed-content > .tabbed-block");
  const inputs = [...set.children].filter((child) => child instanceof HTMLInputElement);
  return inputs.slice(0, Math.min(labels.length, blocks.length)).map((input, index) => {
    const label = labels[index];
    return { input, label, block: blocks[index], name: label.textContent?.trim() ?? "" };
  });
}

/**
 * @param {Tab[]} tabs
 * @param {Tab | undefined} chosen
 */
function select(tabs, chosen) {
  if (!chosen) return;
  chosen.input.checked = true;
  for (const tab of tabs) {
    for (const element of [tab.label, tab.block]) element.classList.toggle("tabbed-selected", tab === chosen);
  }
  const [row, label] = [chosen.label.parentElement, chosen.label.getBoundingClientRect()];
  const visible = row?.getBoundingClientRect();
  if (!row || !visible) return;
  row.scrollLeft += Math.max(label.right - visible.right, 0) + Math.min(label.left - visible.left, 0);
}

/** @returns {string[]} The labels that were chosen, the latest first. */
function remembered() {
  try {
    const names = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
    return Array.isArray(names) ? names : [];
  } catch {
    return [];
  }
}

/** @param {string} name */
function remember(name) {
  const names = [name, ...remembered().filter((other) => other !== name)];
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(names.slice(0, MOST_REMEMBERED)));
  } catch {
    // Without storage, tabs are still linked within the page.
  }
}

/** @param {Element} body */
export function linkTabs(body) {
  const names = remembered();
  for (const set of body.querySelectorAll(".tabbed-set")) {
    const tabs = tabsOf(set);
    const preferred = names.map((name) => tabs.find((tab) => tab.name === name)).find(Boolean);
    select(tabs, preferred ?? tabs.find((tab) => tab.input.checked));
  }
}

/** @param {Element} element A tab's content or its radio button. Any other element is ignored. */
export function selectTabOf(element) {
  const set = element.matches(".tabbed-block, .tabbed-set > input") && element.closest(".tabbed-set");
  const tabs = set ? tabsOf(set) : [];
  const chosen = tabs.find((tab) => tab.block === element || tab.input === element);
  select(tabs, chosen);
}

document.addEventListener("change", ({ target }) => {
  const own = target instanceof Element && target.matches(".tabbed-set > input") ? target.parentElement : null;
  if (!own || !(target instanceof Element)) return;
  const top = own.getBoundingClientRect().top;
  selectTabOf(target);
  const name = tabsOf(own).find((tab) => tab.input === target)?.name;
  if (!name) return;
  remember(name);
  for (const set of document.querySelectorAll(".note-body .tabbed-set")) {
    const tabs = set === own ? [] : tabsOf(set);
    const namesake = tabs.find((tab) => tab.name === name);
    select(tabs, namesake);
  }
  // Sets above may have changed their height, and this one should stay under the pointer.
  scrollBy({ top: own.getBoundingClientRect().top - top, behavior: "instant" });
});
