// The controls of the Notifications page.
import { send } from "./api.js";
import { refresh } from "./desk-list.js";
import { explain, say } from "./desk-words.js";
import { toast } from "./toast.js";
import { markSeen, WATCHES } from "./watch-button.js";

const problem = document.getElementById("__problem");
let changes = Promise.resolve();

/**
 * One at a time, so that the last choice is the one that is stored.
 * @param {() => Promise<void>} work
 */
function change(work) {
  problem?.replaceChildren();
  changes = changes.then(work).catch((error) => {
    problem?.replaceChildren(explain(error));
    problem?.focus();
  });
}

/** @param {HTMLFormElement} form */
function choicesIn(form) {
  const muted = [...form.querySelectorAll("input")].filter((box) => !box.checked).map((box) => box.value);
  return { muted, language: new FormData(form).get("language") };
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("[data-unwatch], [data-all-seen]");
  if (!(button instanceof HTMLElement)) return;
  const path = button.dataset.unwatch;
  change(async () => {
    if (path) await send(WATCHES, { method: "DELETE", query: { path } });
    else await markSeen();
    await refresh();
    document.getElementById("__content")?.focus({ preventScroll: true });
  });
});

document.addEventListener("change", ({ target }) => {
  const form = target instanceof Element && target.closest("form.choices");
  if (!(form instanceof HTMLFormElement)) return;
  const request = { method: "PUT", json: choicesIn(form) };
  change(async () => {
    await send("/api/identity/notifications", request);
    toast(say("choices_saved"));
  });
});
