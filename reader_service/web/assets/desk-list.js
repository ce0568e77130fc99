// The list of a desk page: fetching it again, and choosing among its items.
import { send } from "./api.js";
import { showAttention } from "./desk-attention.js";
import { showLocalTimes } from "./moments.js";

const list = document.getElementById("__list");
const boxes = () => [...list.querySelectorAll("[data-item] input:enabled")];

export const itemOf = (element) => JSON.parse(element.closest("[data-item]")?.dataset.item ?? "null");

export const chosen = () => boxes().filter((box) => box.checked).map(itemOf);

export const isPending = () => Boolean(list.querySelector("[data-pending]"));

function showChoice() {
  const all = list.querySelector("[data-choose-all]");
  if (!all) return;
  const count = chosen().length;
  all.checked = count > 0 && count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  list.querySelector("[data-needs-choice]").disabled = count === 0;
}

function enliven() {
  showLocalTimes(list);
  showChoice();
}

/** What was ticked or unticked stays so, or a file that was left out could go out with the next try. */
export async function refresh() {
  const ticks = new Map(boxes().map((box) => [itemOf(box).path, box.checked]));
  list.ariaBusy = "true";
  try {
    list.innerHTML = await (await send(location.href, { query: { part: true } })).text();
  } finally {
    list.ariaBusy = null;
    list.querySelector("[data-pending]")?.remove();
  }
  for (const box of boxes()) box.checked = ticks.get(itemOf(box).path) ?? box.checked;
  list.querySelectorAll(".note-body").forEach((body) => globalThis.pressmarkEnhance(body));
  enliven();
  showAttention();
}

list.addEventListener("change", ({ target }) => {
  if (target.matches("[data-choose-all]")) for (const box of boxes()) box.checked = target.checked;
  showChoice();
});
enliven();
