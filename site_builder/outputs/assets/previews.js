// Shows the page behind a link while the link is hovered or focused. note.js loads it when one first is.
// It fetches that very page, so a preview holds nothing that its reader could not open.
(() => {
  const SHOW_AFTER_MS = 350;
  const HIDE_AFTER_MS = 250;
  const KEPT_PAGES = 30;
  const GAP = 8;
  const isChinese = document.documentElement.lang.toLowerCase().startsWith("zh");
  const NOT_SHOWN = isChinese ? "请打开页面查看" : "Open the page to see this";

  const card = Object.assign(document.createElement("aside"), { className: "note-preview", id: "__preview" });
  card.popover = "manual";
  card.role = "tooltip";
  document.body.append(card);

  /** @type {Map<string, Promise<Document | null>>} */
  const pages = new Map();
  /** @type {HTMLAnchorElement | null} */
  let wanted = null;
  let timer = 0;

  /** @param {string} url */
  async function fetchPage(url) {
    const response = await fetch(url, { headers: { Accept: "text/html" } });
    if (!response.ok || !response.headers.get("Content-Type")?.startsWith("text/html")) return null;
    return new DOMParser().parseFromString(await response.text(), "text/html");
  }

  /** @param {string} url */
  function pageAt(url) {
    const page = pages.get(url) ?? fetchPage(url).catch(() => null);
    pages.set(url, page);
    for (const old of [...pages.keys()].slice(0, -KEPT_PAGES)) pages.delete(old);
    return page;
  }

  /** Its addresses are relative to its own page, and its ids may be this page's too. */
  function adapt(/** @type {Element} */ body, /** @type {string} */ url) {
    const absolute = (/** @type {string} */ address) => (URL.canParse(address, url) ? new URL(address, url).href : "");
    for (const name of ["href", "src", "poster"]) {
      for (const element of body.querySelectorAll(`[${name}]`)) {
        element.setAttribute(name, absolute(element.getAttribute(name) ?? ""));
      }
    }
    for (const element of body.querySelectorAll("[srcset]")) element.removeAttribute("srcset");
    for (const element of body.querySelectorAll("[id]")) element.removeAttribute("id");
    // Its tabs would else be one group with the page's own.
    for (const element of body.querySelectorAll(".tabbed-set > input")) element.removeAttribute("name");
    for (const element of body.querySelectorAll("label")) element.removeAttribute("for");
    for (const element of body.querySelectorAll("a, summary")) element.setAttribute("tabindex", "-1");
    for (const element of body.querySelectorAll("iframe, pre.diagram")) {
      element.replaceWith(
        Object.assign(document.createElement("span"), { className: "placeholder", textContent: NOT_SHOWN }),
      );
    }
  }

  /** @param {HTMLAnchorElement} link */
  function place(link) {
    const { left, top, bottom } = link.getBoundingClientRect();
    const [below, above] = [innerHeight - bottom, top];
    const isBelow = below >= above || below > card.offsetHeight + 2 * GAP;
    card.style.setProperty("--room", `${(isBelow ? below : above) - 2 * GAP}px`);
    card.style.top = isBelow ? `${bottom + GAP / 2}px` : "auto";
    card.style.bottom = isBelow ? "auto" : `${innerHeight - top + GAP / 2}px`;
    card.style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - card.offsetWidth - GAP))}px`;
  }

  /** @param {HTMLAnchorElement} link */
  async function show(link) {
    const url = link.origin + link.pathname + link.search;
    const page = await pageAt(url);
    const article = page?.querySelector("article.note-body");
    if (!page || !article || wanted !== link || !link.isConnected) return;
    // It is copied within the fetched page, where no image loads from a wrong address.
    const body = /** @type {HTMLElement} */ (article.cloneNode(true));
    const anchor = decodeURIComponent(link.hash.slice(1));
    const target = anchor ? body.querySelector(`[id="${CSS.escape(anchor)}"]`) : null;
    const start = [...body.children].findIndex((block) => block.contains(target));
    for (const block of [...body.children].slice(0, Math.max(start, 0))) block.remove();
    const title = start > 0 ? null : page.querySelector("h1.site-title")?.cloneNode(true);
    if (title) body.prepend(title);
    adapt(body, url);
    card.replaceChildren(body);
    card.style.removeProperty("--room");
    card.showPopover();
    link.setAttribute("aria-describedby", card.id);
    /** @type {any} */ (globalThis).pressmarkEnhance(body);
    place(link);
    card.scrollTop = 0;
    if (target) card.scrollTop = target.getBoundingClientRect().top - card.getBoundingClientRect().top - 2 * GAP;
  }

  function hide() {
    clearTimeout(timer);
    wanted?.removeAttribute("aria-describedby");
    wanted = null;
    card.hidePopover();
    card.replaceChildren();
  }

  function hideSoon() {
    clearTimeout(timer);
    timer = setTimeout(hide, HIDE_AFTER_MS);
  }

  /** @param {HTMLAnchorElement} link */
  function pressmarkPreview(link) {
    const isPage = link.origin === location.origin && /\/$|^\/workspace\/docs\//.test(link.pathname);
    if (!isPage || card.contains(link) || !link.matches(":hover, :focus-visible")) return;
    if (link !== wanted) hide();
    clearTimeout(timer);
    wanted = link;
    if (!card.matches(":popover-open")) timer = setTimeout(() => show(link), SHOW_AFTER_MS);
  }

  for (const type of ["pointerout", "focusout"]) {
    document.addEventListener(type, (event) => {
      const [from, to] = /** @type {(Node | null)[]} */ ([
        event.target,
        /** @type {FocusEvent} */ (event).relatedTarget,
      ]);
      const isOurs = (/** @type {Node | null} */ node) => wanted?.contains(node) || card.contains(node);
      if (isOurs(from) && !isOurs(to)) hideSoon();
    });
  }
  card.addEventListener("pointerenter", () => clearTimeout(timer));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  document.addEventListener("click", ({ target }) => card.contains(/** @type {Node} */ (target)) || hide());
  addEventListener("scroll", () => wanted && card.matches(":popover-open") && place(wanted), { passive: true });
  addEventListener("pagehide", hide);
  Object.assign(globalThis, { pressmarkPreview });
})();
