// The step for a source that changed under a draft. Where the two changes fit together, there is nothing to ask.
import { forgetClash, settleClash } from "./clash-screen.js";
import { notice, sides } from "./publish-elements.js";
import { operation, perform } from "./publish-operation.js";
import { say } from "./publish-words.js";
import { hasMerge } from "./unsaved.js";

const theirLabel = (conflict) => say(conflict.in_obsidian ? "in_obsidian" : "theirs");

/** The merged text, or null if that is cancelled. */
async function mergedText(steps, conflict, own) {
  const kind = own ? "publish" : "review";
  if (conflict.clean && !hasMerge(conflict.path, kind)) return conflict.merged;
  const labels = { ours: say(own ? "ours" : "submitted_draft"), theirs: theirLabel(conflict) };
  const advice = say(conflict.in_obsidian ? "conflict_obsidian" : own ? "conflict_places" : "conflict_reviewed");
  const settled = await settleClash(steps, conflict, { kind, labels, advice });
  return settled?.text ?? null;
}

/** For a conflict that has no two texts to merge. Gives the write that settles it, or null. */
export async function settle(steps, conflict, draft) {
  const { path, base, theirs, ours, source_sha256 } = conflict;
  const title = say("conflict_title", path);
  const close = { label: say("close") };
  if (draft && base === null && theirs === null) {
    const isPublished = ["edit", "delete", "rename"].includes(draft.action);
    return steps.show(title, [notice("error", say(isPublished ? "conflict_unpublished" : "path_taken"))], [close]);
  }

  const both = sides([theirLabel(conflict), theirs], [say(draft?.own ? "ours" : "their_draft"), ours]);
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
  const accept = { label: say("accept_merge"), value: true, primary: true };
  const agreed = await steps.show(title, [notice("warning", say("conflict_gone")), both], [cancel, accept]);
  return agreed && operation("draft", { ...fields, markdown: ours }, "PUT");
}

/**
 * Gives what changes in the draft's entry of the publish as `choice`, and a `notice` for the confirmation; or null.
 * An author's merge is saved in the draft. A reviewer's goes out with the publish, and the draft stays as it is.
 * `draft` is undefined for a file of the working copy.
 */
export async function settleDraft(steps, conflict, draft, onSaving) {
  const { path, ours, theirs, source_sha256, clean, in_obsidian } = conflict;
  async function save(write) {
    onSaving();
    const { draft_revision } = await perform(write);
    forgetClash(path, "publish");
    return { draft_revision };
  }
  if (!draft || ours === null || theirs === null) {
    const write = await settle(steps, conflict, draft);
    return write && { choice: await save(write), notice: false };
  }
  const markdown = await mergedText(steps, conflict, draft.own);
  if (markdown === null) return null;
  const fields = { path, draft_revision: draft.draft_revision, source_sha256, markdown };
  const choice = draft.own ? await save(operation("draft", fields, "PUT")) : { merged: { markdown, source_sha256 } };
  return { choice, notice: clean && notice("info", say(in_obsidian ? "was_merged_obsidian" : "was_merged", path)) };
}

/** Once these entries of a publish have gone out, a reviewer's choices for them are of no more use. */
export function forgetReviewed(drafts = []) {
  for (const { path, merged } of drafts) if (merged) forgetClash(path, "review");
}
