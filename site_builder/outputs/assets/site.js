// Completes the navigation, of which a page holds only a part, and marks the reader's place in the outline.
(() => {
  const root = new URL("..", document.currentScript.src);
  const tree = document.querySelector(".site-rail .site-tree");
  const rail = tree.parentElement;
  const drawer = document.getElementById("__drawer");
  const storageKey = `pressmark-navigation:${root.pathname}`;

  function recall() {
    try {
      return JSON.parse(sessionStorage.getItem(storageKey));
    } catch {
      return null;
    }
  }

  function remember() {
    const open = [...tree.querySelectorAll("details[open]")].map((folder) => folder.dataset.key);
    try {
      sessionStorage.setItem(storageKey, JSON.stringify({ open, scroll: rail.scrollTop }));
    } catch {
      // Where storage is blocked, each page opens just its own folders.
    }
  }

  const holdsCurrent = ([, url, children]) => url === tree.dataset.current || children.some(holdsCurrent);

  function label(title, url) {
    const element = document.createElement(url === null ? "span" : "a");
    element.textContent = title;
    if (url !== null) element.href = root + url;
    if (url === tree.dataset.current) element.setAttribute("aria-current", "page");
    return element;
  }

  // A folder is filled when it opens, so that a large vault costs only what is in view.
  function folder(entry, key, opened) {
    const [title, url, children] = entry;
    const details = document.createElement("details");
    const fill = () => details.children.length === 1 && details.append(list(children, key, opened));
    details.dataset.key = key;
    details.appendChild(document.createElement("summary")).append(label(title, url));
    details.open = opened.includes(key) || holdsCurrent(entry);
    if (details.open) fill();
    else details.addEventListener("toggle", fill);
    return details;
  }

  function list(entries, parentKey, opened) {
    const element = document.createElement("ul");
    for (const entry of entries) {
      const [title, url, children] = entry;
      const item = children.length ? folder(entry, `${parentKey}/${title}`, opened) : label(title, url);
      element.appendChild(document.createElement("li")).append(item);
    }
    return element;
  }

  function completeNavigation() {
    const { open, scroll } = recall() ?? { open: [], scroll: 0 };
    tree.replaceChildren(list(window.pressmarkNavigation, "", open));
    rail.scrollTop = scroll;
    const current = tree.querySelector("[aria-current]")?.getBoundingClientRect();
    const view = rail.getBoundingClientRect();
    if (current && (current.top < view.top || current.bottom > view.bottom)) {
      rail.scrollTop += current.top - view.top - view.height / 2;
    }
    addEventListener("pagehide", remember);
  }

  function followOutline() {
    const links = [...document.querySelectorAll(".site-rail.site-outline a")];
    const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
    const passed = (heading) => heading?.offsetParent && heading.getBoundingClientRect().top < 120;
    function mark() {
      const current = headings.findLastIndex(passed);
      links.forEach((link, index) => (link.ariaCurrent = index === current ? "location" : null));
    }
    addEventListener("scroll", mark, { passive: true });
    mark();
  }

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") drawer.checked = false;
    if (event.target.matches(".site-menu") && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      drawer.click();
    }
  });
  if (window.pressmarkNavigation) completeNavigation();
  followOutline();
})();
