// An editor goes on at the new path when its note is renamed, without a reload that could cost a keystroke.
import { succeed } from "./editor-tabs.js";
import { pageUrl } from "./publish-elements.js";
import { operation, perform } from "./publish-operation.js";
import { say } from "./publish-words.js";
import { toast } from "./toast.js";
import { readCopy, tabsWithCopies, writeCopy } from "./unsaved.js";

/** @import { Draft } from "./editor-draft.js" */
/** @typedef {Draft["stored"]} Stored */

/**
 * The stored draft to go on from. It stays at the old path while its author has another draft at the new one.
 * @param {Draft} draft
 * @param {Stored} here What is stored at the editor's path.
 * @param {(path: string) => Promise<Stored>} read
 * @returns {Promise<Stored>}
 */
export async function whereItIsNow(draft, here, read) {
  const { path, draft_revision, moved_to } = here;
  if (!moved_to || !draft.stored.source_sha256) return here;
  const there = await read(moved_to).catch((failure) =>
    failure.code === "forbidden" ? null : Promise.reject(failure),
  );
  if (!there) return here;
  if (!draft_revision) {
    // Text that was never saved is saved here first, so that it keeps the version that it began from.
    return !draft.stored.draft_revision && draft.unsaved ? draft.stored : there;
  }
  if (there.draft_revision || here.publishing) return here;
  await perform(operation("draft/rename", { path, draft_revision, new_path: moved_to }));
  return read(moved_to);
}

/**
 * @param {HTMLElement} editor
 * @param {Draft} draft
 * @param {string} formerPath
 */
export function showNewPath(editor, draft, formerPath) {
  const { path, source_path, renamed_to } = draft.stored;
  const name = (/** @type {string} */ of) => of.replace(/^.*\/|\.md$/gi, "");
  history.replaceState(history.state, "", pageUrl(path, "edit"));
  document.title = document.title.replace(say("edit", name(formerPath)), () => say("edit", name(path)));
  editor.querySelector(".editor-name h1")?.replaceChildren(name(path));
  editor.querySelector(".editor-name small")?.replaceChildren(path);
  editor.dataset.file = source_path;
  draft.surface.setPath?.(path);
  if (renamed_to !== path) toast(say("followed", path));
}

/**
 * Takes over the text that closed tabs left unsaved under the note's former paths.
 * @param {string[]} formerPaths
 * @param {string} path
 */
export async function adoptCopies(formerPaths, path) {
  for (const former of formerPaths) {
    for (const tab of tabsWithCopies(former).filter(Boolean)) {
      const copy = readCopy(former, tab);
      // One without a source is of a new note at that path.
      if (copy?.source_sha256 && (await succeed(tab)) && writeCopy(path, tab, copy)) writeCopy(former, tab, null);
    }
  }
}
