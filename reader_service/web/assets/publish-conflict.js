// The step for a source that changed under a draft: both sides, and a merge to accept.
import { mergeBox } from "./merge-box.js";
import { mergeTexts } from "./merge-texts.js";
import { notice, sides } from "./publish-elements.js";
import { operation } from "./publish-operation.js";
import { say } from "./publish-words.js";

/** Unlike git's, this merge minds comments. Git's is for a missing side, and for a note that is too long. */
function propose({ base, ours, theirs, merged }) {
  const byGit = { merged, conflicts: [] };
  return theirs === null ? byGit : mergeTexts({ base, ours, theirs, by: "line" }, byGit);
}

/** Gives the write that settles the conflict, or null. `draft` is undefined for a file of the working copy. */
export async function settle(steps, conflict, draft) {
  const { path, base, theirs, ours, source_sha256 } = conflict;
  const title = say("conflict_title", path);
  const close = { label: say("close") };
  if (draft && base === null && theirs === null) {
    const isPublished = ["edit", "delete", "rename"].includes(draft.action);
    return steps.show(title, [notice("error", say(isPublished ? "conflict_unpublished" : "path_taken"))], [close]);
  }

  const both = sides([say("theirs"), theirs], [say(draft?.own ? "ours" : "their_draft"), ours]);
  if (!draft?.own) {
    return steps.show(title, [notice("warning", say(draft ? "conflict_author" : "conflict_file")), both], [close]);
  }
  const fields = { path, draft_revision: draft.draft_revision, source_sha256 };
  const cancel = { label: say("cancel") };
  if (draft.action === "delete") {
    if (theirs === null) return steps.show(title, [notice("info", say("deleted_already"))], [close]);
    const accept = { label: say("delete_anyway"), value: true, primary: true };
    const agreed = await steps.show(title, [notice("warning", say("conflict_delete")), both], [cancel, accept]);
    return agreed && operation("draft/delete", fields);
  }
  const merge = await propose(conflict);
  const labels = { ours: say("ours"), theirs: say("theirs"), keepOurs: say("keep_mine"), keepTheirs: say("keep_theirs") };
  const { text, allowed, parts } = await mergeBox(path, "publish", merge, labels);
  // The dialog may have been closed while the merge was made.
  if (!steps.dialog.open) return null;
  const isClean = theirs !== null && !/^<{7} ours$/m.test(merge.merged);
  const clash = merge.conflicts.length ? "conflict_places" : "conflict_clash";
  const advice = theirs === null ? "conflict_gone" : isClean ? "conflict_clean" : clash;
  const accept = { label: say("accept_merge"), value: true, primary: true, allowed };
  const body = [notice(isClean ? "info" : "warning", say(advice)), !merge.conflicts.length && both, ...parts];
  const agreed = await steps.show(title, body, [cancel, accept]);
  return agreed && operation("draft", { ...fields, markdown: text() }, "PUT");
}
