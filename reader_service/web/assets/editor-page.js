// Joins the surface, the draft, the preview and the way to publish.
import { Draft } from "./editor-draft.js";
import { adoptCopies, showNewPath } from "./editor-following.js";
import { offerImages, upload } from "./editor-images.js";
import { chooseStray, chooseText } from "./editor-merging.js";
import { showNotices } from "./editor-notices.js";
import { livePreview } from "./editor-preview.js";
import { discard, supersede } from "./editor-questions.js";
import { recover } from "./editor-recovery.js";
import { leaveFor, protect } from "./editor-safety.js";
import { createTextArea } from "./editor-textarea.js";
import { confirmAndPublish, resumePublish } from "./publish-dialog.js";
import { drawnChanges } from "./publish-drawing.js";
import { pageUrl } from "./publish-elements.js";
import { isSignedOut, remindToSignIn } from "./publish-sign-in.js";
import { say } from "./publish-words.js";
import { toast } from "./toast.js";

const WATCH_MS = 20_000;
const WATCH_PUBLISH_MS = 2000;

const editor = document.querySelector(".editor");
const part = (selector) => editor.querySelector(selector);
const views = [...editor.querySelectorAll("[data-view]")];
const opened = JSON.parse(editor.dataset.draft);
const draft = new Draft(opened, null);
let readOnly = false;

async function openSurface() {
  const options = {
    text: opened.markdown,
    path: opened.path,
    mode: "rich",
    reading: JSON.parse(editor.dataset.reading),
    notify: toast,
    words: JSON.parse(editor.dataset.surfaceWords),
    onChange: () => draft.surface && draft.edited(),
    upload: (file) => upload(draft, file),
  };
  try {
    if (editor.dataset.bundle)
      return await (await import(editor.dataset.bundle)).createSurface(part(".editor-surface"), options);
  } catch (failure) {
    console.warn("Editing in a plain text area:", failure);
  }
  part("[data-view=rich]").hidden = true;
  editor.classList.add("plain");
  return createTextArea(part(".editor-surface"), options);
}

function showPreview(previewing) {
  editor.classList.toggle("previewing", previewing);
  for (const view of views) view.ariaPressed = view.dataset.view === (previewing ? "preview" : draft.surface.mode);
}

function switchView({ currentTarget: { dataset } }) {
  if (dataset.view === "preview") return showPreview(true);
  editor.classList.remove("previewing");
  draft.surface.setMode(dataset.view);
  return showPreview(false);
}

function showAudience(isPublic) {
  part("[data-badge=public]").hidden = !isPublic;
  part("[data-badge=internal]").hidden = isPublic;
}

function showState() {
  const { status, stored } = draft;
  const line = part(".editor-status");
  if (line.dataset.state !== status) line.textContent = say(`status_${status}`);
  line.dataset.state = status;
  const locked = draft.publishing || (stored.action === "delete" && !draft.unsaved);
  if (locked !== readOnly) draft.surface.setReadOnly((readOnly = locked));
  part("[data-add-image]").disabled = locked;
  part("[data-discard]").disabled = draft.publishing || !(stored.draft_revision || draft.unsaved);
  part("[data-badge=new]").hidden = stored.exists;
  if (stored.exists) part("[data-back]").href = pageUrl(stored.path);
}

function locate({ path: file, line, code }) {
  if (file !== editor.dataset.file) return undefined;
  return () => {
    // The rich view draws two of the three markers as a heading and a quote.
    if (code === "conflict_marker") draft.surface.setMode("source");
    showPreview(false);
    draft.surface.goToLine(line);
  };
}

function onState(state) {
  const underWay = state === "publishing" || state === "unknown";
  draft.update({ outcome: state === "merged" || state === "submitted" ? null : state });
  if (!underWay) draft.refresh({ replace: state === "merged" || state === "published" });
}

/** After a rename or a deletion there is nothing left to edit at this path. */
function moveOn({ action, renamed_to }) {
  if (action === "rename") leaveFor(pageUrl(renamed_to, "edit"));
  if (action === "delete") leaveFor("/workspace/docs");
}

async function publish() {
  remindToSignIn();
  if (draft.lost) return toast(say("error_offline"));
  if (draft.uploads) return toast(say("still_uploading"));
  if (draft.stored.decision_in_force && draft.stored.action !== "rename") return supersede(draft);
  await recover(draft);
  if (draft.strays.length) return chooseStray(draft);
  await draft.refresh();
  while (!(await draft.save())) {
    if (draft.rival) return chooseText(draft);
    if (draft.failure) return undefined;
  }
  const { stored } = draft;
  if (!stored.draft_revision) return toast(say("nothing_to_publish"));
  const drafts = [{ path: stored.path, draft_revision: stored.draft_revision }];
  const isRich = draft.surface.mode === "rich";
  const draw = isRich ? (change) => drawnChanges(change, part(".editor-preview article")) : undefined;
  const record = await confirmAndPublish({ drafts, onState, locate, draw });
  return record ? moveOn(stored) : look();
}

function look() {
  const ownPublish = draft.outcome === "publishing" || draft.outcome === "unknown";
  return document.hidden || isSignedOut() || ownPublish ? null : draft.refresh().then(() => recover(draft));
}

function watch() {
  setTimeout(() => Promise.resolve(look()).then(watch), draft.stored.publishing ? WATCH_PUBLISH_MS : WATCH_MS);
}

function saveOnShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || event.key.toLowerCase() !== "s") return;
  event.preventDefault();
  remindToSignIn();
  if (!draft.surface.composing) draft.save();
}

draft.surface = await openSurface();
draft.addEventListener("change", showState);
draft.addEventListener("merged", () => toast(say(draft.stored.draft_revision ? "merged_in" : "merged_published")));
draft.addEventListener("moved", ({ detail }) => showNewPath(editor, draft, detail));
draft.addEventListener("published-elsewhere", ({ detail }) => moveOn(detail));
showNotices(part(".editor-notices"), draft, publish);
offerImages(editor, draft.surface, () => showPreview(false));
for (const control of [...views, part("[data-publish]")]) control.disabled = false;
for (const view of views) view.addEventListener("click", switchView);
part("[data-publish]").addEventListener("click", publish);
part("[data-discard]").addEventListener("click", () => discard(draft));
addEventListener("keydown", saveOnShortcut, { capture: true });
document.addEventListener("visibilitychange", look);
// Two windows side by side are both visible.
addEventListener("focus", look);
matchMedia("(min-width: 60em)").addEventListener("change", () => showPreview(false));
showPreview(false);
showAudience(opened.public);
await adoptCopies(JSON.parse(editor.dataset.formerPaths), opened.path);
await protect(draft);
livePreview(editor, draft, { locate, onAudience: showAudience });
draft.update();
if (opened.action === "create") draft.surface.select?.(draft.surface.text().length);
if (!opened.markdown || opened.action === "create") draft.surface.focus();
if (opened.moved_to) draft.refresh();
watch();
if (await resumePublish(onState)) moveOn(opened);
