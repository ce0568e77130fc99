// The folder tree: fetches what the page left out, and is a drawer on narrow screens.
import { send } from "./api.js";

const rail = document.querySelector(".reader-rail");
const tree = rail.querySelector(".site-tree");
const opener = document.querySelector(".reader-menu");

async function load(link) {
  if (link.ariaBusy) return;
  const item = link.parentElement;
  link.ariaBusy = "true";
  link.textContent = tree.dataset.loading;
  try {
    const fetched = document.createElement("template");
    fetched.innerHTML = await (await send(link.dataset.source)).text();
    const first = fetched.content.querySelector("a, summary");
    const focused = document.activeElement === link;
    item.replaceWith(fetched.content);
    if (focused) first?.focus();
  } catch (failure) {
    if (failure.status === 401) location.reload();
    link.ariaBusy = null;
    link.textContent = tree.dataset.failed;
  }
}

function showCurrent() {
  const current = tree.querySelector("[aria-current]")?.getBoundingClientRect();
  const view = rail.getBoundingClientRect();
  if (current && current.bottom > view.bottom) rail.scrollTop += current.top - view.top - view.height / 2;
}

function setDrawer(open) {
  opener.ariaExpanded = String(open);
  document.querySelector("main").inert = open;
  if (open) showCurrent();
  (open ? rail.querySelector("a") : opener).focus({ preventScroll: true });
}

const drawerOpen = () => opener.ariaExpanded === "true";

// `toggle` does not bubble, so it is caught on its way down.
tree.addEventListener(
  "toggle",
  ({ target }) => {
    const only = target.open && target.querySelector(":scope > ul > :only-child > [data-source]");
    if (only) load(only);
  },
  { capture: true },
);
tree.addEventListener("click", (event) => {
  if (!event.target.dataset.source) return;
  event.preventDefault();
  load(event.target);
});
opener.addEventListener("click", () => setDrawer(!drawerOpen()));
document.querySelector(".reader-shade").addEventListener("click", () => setDrawer(false));
document.addEventListener("keydown", ({ key }) => key === "Escape" && drawerOpen() && setDrawer(false));
addEventListener("resize", () => drawerOpen() && !opener.offsetParent && setDrawer(false));
showCurrent();
