// Does for the frame what Material's own script would, and fetches the navigation that a page left out.
(() => {
  const READING_LINE_PIXELS = 140;
  const isWide = matchMedia("(min-width: 76.25em)");
  /** @param {string} selector */
  const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const drawer = /** @type {HTMLInputElement} */ (element("#__drawer"));
  const tree = element(".md-nav--primary");
  const scroller = element(".md-sidebar--primary .md-sidebar__scrollwrap");

  /** @type {Promise<Record<string, string[]>> | undefined} */
  let sections;

  /** @param {URL} url */
  async function fetched(url) {
    const response = await fetch(url);
    if (!response.ok || response.redirected) throw new Error(`${url} gave ${response.status}.`);
    return response;
  }

  /**
   * The reader answers with the entries. The site has them all in one file, and the fragment says which are wanted.
   * @param {URL} source
   */
  async function entriesAt(source) {
    if (!source.hash) return (await fetched(source)).text();
    const wanted = new URLSearchParams(source.hash.slice(1));
    sections ??= fetched(source).then((response) => response.json());
    const entries = (await sections)[wanted.get("section") ?? ""];
    return entries.slice(Number(wanted.get("start")), Number(wanted.get("stop"))).join("");
  }

  /** @param {HTMLElement} stub */
  async function fill(stub) {
    if (stub.ariaBusy) return;
    stub.ariaBusy = "true";
    const source = new URL(stub.dataset.source ?? "", location.href);
    const entries = document.createElement("template");
    try {
      entries.innerHTML = await entriesAt(source);
    } catch (failure) {
      // The stub is still a link to the nearest page that it stands for.
      [sections, stub.ariaBusy] = [undefined, null];
      console.warn("Navigation not loaded:", failure);
      return;
    }
    for (const name of ["href", "data-source"]) {
      for (const link of entries.content.querySelectorAll(`[${name}]`)) {
        link.setAttribute(name, new URL(link.getAttribute(name) ?? "", source).href);
      }
    }
    prepare(entries.content);
    const first = entries.content.querySelector("a, label");
    const [item, hadFocus] = [stub.parentElement, document.activeElement === stub];
    const [list, below] = [isWide.matches ? scroller : item?.parentElement, item?.nextElementSibling];
    const before = below?.getBoundingClientRect().top ?? 0;
    item?.replaceWith(entries.content);
    // Entries that arrive above must not push away those that are in view.
    if (list && below) list.scrollTop += below.getBoundingClientRect().top - before;
    if (hadFocus && first instanceof HTMLElement) first.focus();
  }

  /** @param {Element} stub */
  function isInClosedSection(stub) {
    const closed = isWide.matches
      ? ".md-nav__item:not(.md-nav__item--section) > input:not(:checked, .md-toggle--indeterminate) ~ nav"
      : "input:not(:checked) ~ nav";
    return stub.closest(closed) !== null;
  }

  const inView = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting && !isInClosedSection(target)) fill(/** @type {HTMLElement} */ (target));
    }
  });

  /** @param {HTMLInputElement} toggle */
  function announce(toggle) {
    const isOpen = toggle.checked || (isWide.matches && toggle.matches(".md-toggle--indeterminate"));
    for (const label of toggle.parentElement?.querySelectorAll(`[for="${toggle.id}"][role]`) ?? []) {
      label.ariaExpanded = String(isOpen);
    }
  }

  /** @param {ParentNode} entries */
  function prepare(entries) {
    for (const stub of entries.querySelectorAll("[data-source]")) inView.observe(stub);
    entries.querySelectorAll("input").forEach(announce);
    // In the drawer, a section's title leads back.
    for (const title of entries.querySelectorAll("li .md-nav__title"))
      Object.assign(title, { role: "button", tabIndex: 0 });
  }

  function showCurrent() {
    const current = tree.querySelector("[aria-current]");
    const list = isWide.matches ? scroller : current?.closest("ul");
    if (!current || !list) return;
    const [place, view] = [current.closest("li") ?? current, list].map((each) => each.getBoundingClientRect());
    if (place.top > view.bottom - 40) list.scrollTop += place.top - view.top - view.height / 2;
  }

  tree.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    // With `navigation.expand` a section looks open before it is checked, so the first click closes it.
    if (target.matches(".md-toggle--indeterminate")) {
      target.classList.remove("md-toggle--indeterminate");
      target.checked = !isWide.matches;
    }
    announce(target);
    const stub = target.parentElement?.querySelector(":scope > nav > ul > :only-child > [data-source]");
    if (target.checked && stub instanceof HTMLElement) fill(stub);
  });
  tree.addEventListener("click", ({ target }) => {
    if (drawer.checked && target instanceof Element && target.closest("a[href^='#']")) drawer.click();
  });
  element(".rail-links")?.addEventListener("click", () => drawer.checked && drawer.click());
  drawer.addEventListener("change", () => {
    announce(drawer);
    const inSight = [...tree.querySelectorAll("a, [role=button]")].find((each) =>
      each.checkVisibility({ visibilityProperty: true }),
    );
    if (drawer.checked && inSight instanceof HTMLElement) inSight.focus({ preventScroll: true });
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape" && drawer.checked) {
      drawer.click();
      element(".md-header [for=__drawer]").focus();
    }
    if (["Enter", " "].includes(key) && target instanceof HTMLLabelElement && target.role === "button") {
      event.preventDefault();
      target.click();
    }
  });

  const outline = [...document.querySelectorAll(".md-nav--secondary a")].map((link) => {
    const heading = document.getElementById(decodeURIComponent(/** @type {HTMLAnchorElement} */ (link).hash.slice(1)));
    return { link, heading };
  });
  const [title, heading] = [element(".md-header__title"), element(".md-content h1")];
  const top = /** @type {HTMLElement | null} */ (element(".md-top"));
  let scrolled = scrollY;

  function followScrolling() {
    // A banner that stays in sight pushes down the place where a link puts its heading.
    const landing = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
    const line = Math.max(READING_LINE_PIXELS, landing + 1);
    const passed = outline.filter(
      (each) => each.heading?.checkVisibility() && each.heading.getBoundingClientRect().top < line,
    );
    const reached = passed.at(-1)?.heading;
    for (const each of outline) {
      const isReached = each.heading === reached;
      each.link.classList.toggle("md-nav__link--active", isReached);
      each.link.ariaCurrent = isReached ? "location" : null;
    }
    const isTitleGone = heading ? heading.getBoundingClientRect().bottom < title.offsetHeight : false;
    title.classList.toggle("md-header__title--active", isTitleGone);
    if (top) top.hidden = scrollY >= scrolled || scrollY < innerHeight / 2;
    scrolled = scrollY;
  }

  top?.addEventListener("click", () => scrollTo({ top: 0 }));
  addEventListener("scroll", followScrolling, { passive: true });
  followScrolling();
  announce(drawer);
  showCurrent();
  prepare(tree);
})();
