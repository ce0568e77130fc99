// The buttons of the Areas page.
import { explain, part, say } from "./areas-elements.js";
import { describe } from "./areas-form.js";
import { reviewAndSave } from "./areas-review.js";
import { itemOf, refresh } from "./desk-list.js";
import { toast } from "./toast.js";

/** @typedef {import("./areas-form.js").Area} Area */

const problem = part(document, "#__problem");

/** @returns {{version: string, groups: [string, string[]][]}} */
const listed = () => JSON.parse(part(document, "[data-areas]").dataset.areas ?? "");

/** @param {Area} area */
const isListed = (area) =>
  [...document.querySelectorAll("[data-item]")].some(
    (row) => JSON.stringify(itemOf(row).area) === JSON.stringify(area),
  );

/**
 * After a conflict the list is fetched again, so the next try fits it, unless this very area has changed.
 * @param {Area | undefined} old
 * @param {Area | null} area
 */
async function save(old, area) {
  const overtaken = { details: { reason: "overtaken" } };
  if (old && !isListed(old)) throw overtaken;
  try {
    return await reviewAndSave({ version: listed().version, replaces: old?.name ?? null, area });
  } catch (/** @type {any} */ error) {
    if (error.code !== "source_conflict") throw error;
    await refresh();
    throw old && area && !isListed(old) ? overtaken : error;
  }
}

document.addEventListener("click", async ({ target }) => {
  const button = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("button[data-area]"));
  if (!button || button.ariaBusy) return;
  /** @type {import("./areas-form.js").Item | null} */
  const item = itemOf(button);
  const removes = button.dataset.area === "remove";
  button.ariaBusy = "true";
  problem.textContent = "";
  try {
    const saving = removes ? save(item?.area, null) : describe(item, listed().groups, (area) => save(item?.area, area));
    if (!(await saving)) return;
    toast(say(removes ? "removed" : "saved"));
    await refresh();
    if (!button.isConnected) part(document, "#__content").focus({ preventScroll: true });
  } catch (error) {
    problem.textContent = explain(error);
    problem.focus();
  } finally {
    button.ariaBusy = null;
  }
});
