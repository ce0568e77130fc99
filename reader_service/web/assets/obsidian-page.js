// The page "Obsidian's changes": settling a clash, and warning of what a selected change needs.
import { API } from "./api.js";
import { forgetClash, settleClash } from "./clash-screen.js";
import { itemOf, refresh } from "./desk-list.js";
import { element } from "./publish-elements.js";
import { ask } from "./publish-sign-in.js";
import { Steps } from "./publish-steps.js";
import { explain, say } from "./publish-words.js";
import { toast } from "./toast.js";

const KIND = "obsidian";

const list = /** @type {HTMLElement} */ (document.getElementById("__list"));
const problem = /** @type {HTMLElement} */ (document.getElementById("__problem"));
const steps = new Steps(document.querySelector("#__publish"));

/** @returns {Map<string, HTMLInputElement>} By the path of its row. */
function boxes() {
  const found = /** @type {NodeListOf<HTMLInputElement>} */ (list.querySelectorAll(".desk-row > input"));
  return new Map([...found].map((box) => [itemOf(box).path, box]));
}

/**
 * @param {Element} warning
 * @returns {string[]}
 */
const needsOf = (warning) => JSON.parse(warning.getAttribute("data-needs") ?? "[]");

function showNeeds() {
  const all = boxes();
  /** @type {Map<string, string>} For each change that is left out, a selected one that needs it. */
  const missed = new Map();
  for (const warning of /** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll("[data-needs]"))) {
    const isChosen = all.get(itemOf(warning).path)?.checked;
    const unmet = isChosen ? needsOf(warning).filter((path) => !all.get(path)?.checked) : [];
    warning.hidden = unmet.length === 0;
    warning.querySelector("ul")?.replaceChildren(...unmet.map((path) => element("li", {}, element("code", {}, path))));
    const canSelect = unmet.some((path) => !all.get(path)?.disabled);
    warning.querySelector("button")?.toggleAttribute("hidden", !canSelect);
    for (const path of unmet) missed.set(path, itemOf(warning).path);
  }
  // The row that needs it may be far from the box that was just unticked.
  for (const warning of /** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll("[data-needed]"))) {
    const user = missed.get(itemOf(warning).path);
    warning.hidden = !user;
    warning.querySelector("span")?.replaceChildren(user ? say("obsidian_needed", user) : "");
  }
}

/** @param {Element} warning */
function selectNeeded(warning) {
  const all = boxes();
  for (const box of needsOf(warning).map((path) => all.get(path))) if (box && !box.disabled) box.checked = true;
  all.get(itemOf(warning).path)?.focus();
  list.dispatchEvent(new Event("change"));
}

/**
 * Gives what to tell the user, or null if they cancelled.
 * @param {Element} button
 */
async function settle(button) {
  const file = itemOf(button);
  const { advice, images, ...sides } = JSON.parse(button.getAttribute("data-clash") ?? "");
  const labels = { ours: say("obsidian_ours"), theirs: say("obsidian_theirs") };
  /** @param {"ours" | "theirs"} side */
  const picture = (side) => images[side] && element("img", { src: images[side], alt: labels[side] });
  const previews = { ours: picture("ours"), theirs: picture("theirs") };
  const options = { kind: KIND, labels, advice: `${advice} ${say("obsidian_settle_hint")}` };
  const outcome = await settleClash(steps, { path: file.path, ...sides, previews }, options);
  if (!outcome) return null;
  const json = { ...file, markdown: outcome.text, side: outcome.side };
  const settled = await ask(`${API}/working-copy/settle`, { method: "POST", json });
  forgetClash(file.path, KIND);
  return say(settled.is_changed ? "obsidian_settled" : "obsidian_settled_same");
}

/** @param {unknown} failure */
function complain(failure) {
  problem.textContent = explain(failure);
}

/** @param {Element} button */
async function settleAndList(button) {
  const { path } = itemOf(button);
  button.ariaBusy = "true";
  problem.textContent = "";
  const told = await settle(button).catch(complain);
  steps.close();
  button.ariaBusy = null;
  if (told === null) return;
  await refresh().catch(complain);
  if (told) toast(told);
  (problem.textContent ? problem : (boxes().get(path) ?? document.getElementById("__content")))?.focus();
}

list.addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button");
  const warning = button?.closest("[data-needs]");
  if (warning) selectNeeded(warning);
  else if (button?.hasAttribute("data-clash") && !button.ariaBusy) settleAndList(button);
});
list.addEventListener("change", showNeeds);
new MutationObserver(showNeeds).observe(list, { childList: true });
showNeeds();
