// Keeps the banner of an old snapshot true of the place that the address names, and clear of that place.
import { send } from "./api.js";

const GAP_PIXELS = 16;

function anchorOfAddress() {
  const fragment = location.hash.slice(1);
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** @param {HTMLElement} banner */
function keepClear(banner) {
  const root = document.documentElement;
  const header = /** @type {HTMLElement} */ (document.querySelector(".md-header"));
  const observer = new ResizeObserver(() => {
    const before = Number.parseFloat(getComputedStyle(root).scrollPaddingTop);
    const target = document.querySelector(":target");
    const isAtTarget = target && Math.abs(target.getBoundingClientRect().top - before) < 2 * GAP_PIXELS;
    banner.style.top = `${header.offsetHeight}px`;
    root.style.scrollPaddingTop = `${header.offsetHeight + banner.offsetHeight + GAP_PIXELS}px`;
    // Whoever has scrolled on is left where they are.
    if (isAtTarget) target.scrollIntoView();
  });
  observer.observe(banner);
  observer.observe(header);
}

/** @param {HTMLElement} banner */
function followFragment(banner) {
  const text = /** @type {HTMLElement} */ (banner.querySelector("p"));
  const ofPage = { className: banner.className, nodes: [...text.childNodes] };
  const link = text.querySelector("a.current");

  /** @param {{className: string, nodes: Node[]}} shown */
  function show({ className, nodes }) {
    banner.className = className;
    if (text.firstChild !== nodes[0]) text.replaceChildren(...nodes);
  }

  async function update() {
    // Until the answer comes, and if none does, the banner tells of the whole page and its link keeps the anchor.
    if (link instanceof HTMLAnchorElement) link.hash = location.hash;
    show(ofPage);
    const anchor = anchorOfAddress();
    if (!anchor) return;
    const html = await send(banner.dataset.source, { query: { anchor } })
      .then((response) => response.text())
      .catch(() => "");
    const answer = new DOMParser().parseFromString(html, "text/html").querySelector("aside:not([data-unit=page]) p");
    if (answer?.parentElement && anchor === anchorOfAddress()) {
      show({ className: answer.parentElement.className, nodes: [...answer.childNodes] });
    }
  }

  addEventListener("hashchange", update);
  update();
}

const banner = document.querySelector(".old-snapshot[data-source]");
if (banner instanceof HTMLElement) {
  keepClear(banner);
  if (document.querySelector("article.note-body")) followFragment(banner);
}
