// The Share control: first the page as an outsider will get it, then the link.
import { API, api, Refusal } from "./api.js";
import { copy } from "./clipboard.js";
import { explain, say } from "./desk-words.js";
import { newId } from "./publish-operation.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} Preview
 * @property {string} path
 * @property {string} snapshot_id
 * @property {{path: string, title: string, how: string}[]} shown
 * @property {boolean} queries_many
 * @property {string[]} unlisted_properties
 */

const dialog = /** @type {HTMLDialogElement} */ (document.querySelector(".share-dialog"));
const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
const frame = /** @type {HTMLIFrameElement} */ (dialog.querySelector("iframe"));
const problem = /** @type {HTMLElement} */ (dialog.querySelector(".desk-alert"));
const warning = /** @type {HTMLElement} */ (dialog.querySelector("[data-unlisted]"));
const [days, follow, url] = ["days", "follow", "url"].map(
  (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)),
);

/** @type {Preview | undefined} */
let preview;
let asking = new AbortController();
/** It stays while the choices do, so that a second try after a lost answer makes no second link. */
let operationId = "";

/** @param {string} selector */
const all = (selector) => /** @type {NodeListOf<HTMLElement>} */ (dialog.querySelectorAll(selector));

/** @param {"loading" | "asking" | "made" | "failed"} step */
function showStep(step) {
  for (const part of all("[data-step]")) part.hidden = part.dataset.step !== step;
}

function showHints() {
  /** @type {Record<string, boolean | undefined>} */
  const holds = {
    alone: !(preview?.shown.length || preview?.queries_many),
    many: preview?.queries_many,
    pinned: !follow.checked,
    follows: follow.checked,
  };
  for (const hint of all("[data-if]")) hint.hidden = !holds[hint.dataset.if ?? ""];
}

/** @param {Preview} found */
function showPreview(found) {
  preview = found;
  const query = new URLSearchParams({ path: found.path, snapshot: found.snapshot_id });
  // Setting `src` would add to the browser's history.
  frame.contentWindow?.location.replace(`/workspace/shares/preview?${query}`);
  for (const section of all("[data-how]")) {
    const notes = found.shown.filter(({ how }) => how === section.dataset.how);
    const items = notes.map(({ path, title }) =>
      Object.assign(document.createElement("li"), { textContent: title, title: path }),
    );
    section.querySelector("ul")?.replaceChildren(...items);
    section.hidden = !items.length;
  }
  const unlisted = new Intl.ListFormat(document.documentElement.lang).format(found.unlisted_properties);
  warning.textContent = unlisted && say("share_unlisted", unlisted);
  showHints();
  showStep("asking");
}

/** @param {string} path */
async function open(path) {
  asking = new AbortController();
  const { signal } = asking;
  operationId = problem.textContent = "";
  showStep("loading");
  dialog.showModal();
  try {
    showPreview(await api(`${API}/shares/preview`, { query: { path }, signal }));
  } catch (error) {
    if (signal.aborted) return;
    showStep("failed");
    problem.textContent = explain(error);
  }
}

/** @param {SubmitEvent} event */
async function create(event) {
  event.preventDefault();
  if (form.ariaBusy || !preview || url.value) return;
  form.ariaBusy = "true";
  problem.textContent = "";
  operationId ||= newId();
  const json = {
    operation_id: operationId,
    path: preview.path,
    snapshot_id: preview.snapshot_id,
    follow: follow.checked,
    expires_in_days: Number(days.value) || null,
  };
  try {
    url.value = (await api(`${API}/shares`, { method: "POST", json })).url;
    showStep("made");
    url.focus();
    url.select();
  } catch (error) {
    const limit = error instanceof Refusal && Object(error).details?.limit;
    problem.textContent = limit ? say("share_limit", limit) : explain(error);
  } finally {
    form.ariaBusy = null;
  }
}

async function copyAndClose() {
  try {
    await copy(url.value);
  } catch {
    problem.textContent = say("share_copy_by_hand");
    return url.select();
  }
  dialog.close();
  toast(say("share_copied"));
}

form.addEventListener("submit", create);
form.addEventListener("change", () => {
  operationId = "";
  showHints();
});
dialog.querySelector("[data-copy]")?.addEventListener("click", copyAndClose);
dialog.querySelector("[data-cancel]")?.addEventListener("click", () => form.ariaBusy || dialog.close());
dialog.addEventListener("cancel", (event) => form.ariaBusy && event.preventDefault());
dialog.addEventListener("close", () => {
  asking.abort();
  preview = undefined;
  form.reset();
  frame.contentWindow?.location.replace("about:blank");
});
const control = /** @type {HTMLElement | null} */ (document.querySelector("[data-share]"));
control?.addEventListener("click", () => open(control.dataset.share ?? ""));
