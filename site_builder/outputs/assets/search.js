// The search dialog.
(() => {
  const PAGE_SIZE = 8;
  const SECTIONS_SHOWN = 2;
  // A page is indexed with its title and aliases first, up to an invisible separator.
  const BEFORE_BODY = /^.*\u2063[.\s\u200b]*/s;
  // Its properties are indexed last, as a section with this id, but are shown at the top.
  const PROPERTIES = "__properties";
  const root = new URL("..", document.currentScript.src);
  const dialog = document.querySelector("dialog.search");
  const [input, status, list, more] = ["input", ".search-status", ".search-results", ".search-more"].map((selector) =>
    dialog.querySelector(selector),
  );
  let waiting = [];
  let latest = 0;

  const engine = () => import(`${root}assets/search-engine.js`);

  function hit(title, url, excerpt) {
    const link = document.createElement("a");
    link.href = url;
    link.appendChild(document.createElement("strong")).textContent = title;
    // Pagefind escapes an excerpt's text and adds only <mark>.
    link.appendChild(document.createElement("p")).innerHTML = excerpt.replace(BEFORE_BODY, "");
    return link;
  }

  function result(page) {
    const url = root + page.raw_url.slice(1).split("/").map(encodeURIComponent).join("/");
    const isAtTop = ({ anchor, title }) => !anchor || anchor.id === PROPERTIES || title === page.meta.title;
    const sections = page.sub_results
      .filter((section) => !isAtTop(section))
      .sort((a, b) => b.locations.length - a.locations.length)
      .slice(0, SECTIONS_SHOWN);
    const opening = page.sub_results.filter(isAtTop).find((section) => section.excerpt.replace(BEFORE_BODY, ""));
    const item = document.createElement("li");
    item.append(
      hit(page.meta.title, url, opening?.excerpt ?? (sections.length ? "" : page.excerpt)),
      ...sections.map(({ title, anchor, excerpt }) => hit(title, `${url}#${encodeURIComponent(anchor.id)}`, excerpt)),
    );
    return item;
  }

  const load = (found) => Promise.all(found.slice(0, PAGE_SIZE).map(async (page) => result(await page.data())));

  function keep(found) {
    waiting = found.slice(PAGE_SIZE);
    more.hidden = !waiting.length;
  }

  async function search() {
    const turn = ++latest;
    const query = input.value.trim();
    const found = query ? await (await engine()).find(query) : [];
    const items = await load(found);
    if (turn !== latest) return;
    const { hint, count, one, none } = dialog.dataset;
    status.textContent = found.length > 1 ? count.replace("#", found.length) : found.length ? one : query ? none : hint;
    list.replaceChildren(...items);
    list.parentElement.scrollTop = 0;
    keep(found);
  }

  async function showMore() {
    const turn = latest;
    const found = waiting;
    keep(found);
    const items = await load(found);
    if (turn !== latest) return;
    list.append(...items);
    items[0].querySelector("a").focus();
  }

  const fail = () => (status.textContent = dialog.dataset.failed);

  function open() {
    if (!dialog.open) dialog.showModal();
    input.select();
    engine().catch(fail);
  }

  function move(by) {
    const stops = [input, ...dialog.querySelectorAll(".search-results a, .search-more:not([hidden])")];
    stops.at((stops.indexOf(document.activeElement) + by) % stops.length).focus();
  }

  let pause;
  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => search().catch(fail), 80);
  });
  more.addEventListener("click", () => showMore().catch(fail));
  document.querySelector(".site-search").addEventListener("click", open);
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || target.closest("a, .search-close")) dialog.close();
  });
  dialog.addEventListener("keydown", (event) => {
    // An input method uses these keys to pick characters.
    if (event.isComposing) return;
    if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else if (event.key === "Escape") dialog.close();
    else if (event.key === "Enter" && event.target === input) list.querySelector("a")?.click();
    else return;
    event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey;
    if (modified ? event.key === "k" : event.key === "/" && !dialog.open) {
      event.preventDefault();
      open();
    }
  });
})();
