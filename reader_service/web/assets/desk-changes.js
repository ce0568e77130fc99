// The buttons that begin a change, each of which goes on to the editor or to publishing.
import { API, api } from "./api.js";
import { ask } from "./desk-dialog.js";
import { encodePath, openEditor, start, write } from "./desk-drafts.js";
import { checkName, checkVacant, pathOf, placeOf, suggestFolders } from "./desk-places.js";
import { fillTemplate, offerTemplates } from "./desk-templates.js";
import { explain, Objection } from "./desk-words.js";
import { confirmAndPublish } from "./publish-dialog.js";
import { toast } from "./toast.js";

/** Nothing is stored until it is confirmed, so giving up leaves the page and any draft of it as they were. */
async function finish(choice, pageAfter) {
  const onState = (state) => state === "submitted" && location.assign("/workspace/drafts");
  if (await confirmAndPublish({ drafts: [choice], onState })) location.assign(pageAfter);
}

async function create({ folder = "" }) {
  suggestFolders();
  offerTemplates();
  const draft = await ask("create", { fields: { folder } }, async (place) => {
    const path = pathOf(place);
    await checkVacant(path);
    const markdown = place.template ? await fillTemplate(place.template, path) : `# ${placeOf(path).title}\n`;
    return write("/draft", { path, markdown, source_sha256: null, draft_revision: 0 }, "PUT");
  });
  if (draft) openEditor(draft.path);
}

async function supersede({ path }) {
  suggestFolders();
  const draft = await ask("supersede", { subject: path, fields: { folder: placeOf(path).folder } }, async (place) => {
    const successor = pathOf(place);
    await checkVacant(successor);
    return write("/draft/supersede", { path, new_path: successor, retitle: true, draft_revision: 0 });
  });
  if (draft) openEditor(draft.path);
}

async function rename({ path }) {
  suggestFolders();
  const draft = await ask("rename", { subject: path, fields: placeOf(path) }, async (place) => {
    const wanted = pathOf(place);
    if (wanted === path) throw new Objection("same_path");
    // The note itself is in the way of a new note whose name differs only in case, but not of its own rename.
    await (wanted.toLowerCase() === path.toLowerCase() ? checkName : checkVacant)(wanted);
    const { draft_revision, exists, source_sha256 } = await start(path);
    if (exists && source_sha256) return { path, draft_revision, intent: { action: "rename", new_path: wanted } };
    return write("/draft/rename", { path, new_path: wanted, draft_revision });
  });
  if (draft?.intent) await finish(draft, `/workspace/docs/${encodePath(draft.intent.new_path)}`);
  else if (draft) location.reload();
}

async function remove({ path, source }) {
  const { draft_revision: hasDraft } = await start(path);
  document.querySelector('[data-dialog="delete"] [data-with-draft]').hidden = !hasDraft;
  const draft = await ask("delete", { subject: path }, () => start(path));
  const intent = { action: "delete", source_sha256: source };
  if (draft) await finish({ path, draft_revision: draft.draft_revision, intent }, "/workspace/docs");
}

async function restore({ path, snapshot }) {
  const own = await start(path);
  const { draft_revision, exists, markdown } = own;
  if (own.decision_in_force) throw new Objection("decision_in_force");
  const replace = () => write("/draft/restore", { path, snapshot, draft_revision });
  // The draft of a deleted page brings it back as a new one.
  const goOn = () => (exists ? own : write("/draft", { path, markdown, source_sha256: null, draft_revision }, "PUT"));
  const choose = (fields) => (fields.keep ? goOn() : replace());
  const draft = await (draft_revision ? ask("restore", { subject: path }, choose) : replace());
  if (draft) openEditor(draft.path);
}

/** Undoes a drafted deletion. Unlike discarding the draft, this keeps what its author wrote. */
async function keep({ path }) {
  const { markdown, source_sha256, draft_revision } = await start(path);
  const saved = await write("/draft", { path, markdown, source_sha256, draft_revision }, "PUT");
  const { hunks } = await api(`${API}/draft/differences`, { query: { path } });
  const query = { path, draft_revision: saved.draft_revision };
  if (!hunks.length) await api(`${API}/draft`, { method: "DELETE", query });
  location.reload();
}

const CHANGES = { create, supersede, rename, delete: remove, keep, restore };

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button[data-change]");
  if (!button || button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    await CHANGES[button.dataset.change](button.dataset);
  } catch (error) {
    toast(explain(error));
  } finally {
    button.ariaBusy = null;
  }
});
