// The buttons that begin a change: each makes a draft, then goes on to the editor or to publishing.
import { ask } from "./desk-dialog.js";
import { encodePath, openEditor, start, write } from "./desk-drafts.js";
import { checkName, checkVacant, pathOf, placeOf, suggestFolders } from "./desk-places.js";
import { fillTemplate, offerTemplates } from "./desk-templates.js";
import { explain, Objection } from "./desk-words.js";
import { confirmAndPublish } from "./publish-dialog.js";
import { toast } from "./toast.js";

/** A draft that is not published now waits in My drafts. */
async function finish({ path, draft_revision }, pageAfter) {
  const published = await confirmAndPublish({ drafts: [{ path, draft_revision }] });
  location.assign(published ? pageAfter : "/workspace/drafts");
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
    return write("/draft/supersede", { path, new_path: successor, draft_revision: 0 });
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
    const { draft_revision } = await start(path);
    return write("/draft/rename", { path, new_path: wanted, draft_revision });
  });
  if (draft?.renamed_to) await finish(draft, `/workspace/docs/${encodePath(draft.renamed_to)}`);
  else if (draft) location.reload();
}

async function remove({ path, source }) {
  const draft = await ask("delete", { subject: path }, async () => {
    const { draft_revision } = await start(path);
    return write("/draft/delete", { path, source_sha256: source, draft_revision });
  });
  if (draft) await finish(draft, "/workspace/docs");
}

async function restore({ path, snapshot }) {
  const { draft_revision, decision_in_force: inForce } = await start(path);
  if (inForce) throw new Objection("decision_in_force");
  const replace = () => write("/draft/restore", { path, snapshot, draft_revision });
  const draft = await (draft_revision ? ask("restore", { subject: path }, replace) : replace());
  if (draft) openEditor(draft.path);
}

const CHANGES = { create, supersede, rename, delete: remove, restore };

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
