// The step for a source that changed under a draft. Where the two changes fit together, there is nothing to ask.
import { settleClash } from "./clash-screen.js";
import { notice, sides } from "./publish-elements.js";
import { operation } from "./publish-operation.js";
import { say } from "./publish-words.js";
import { hasMerge } from "./unsaved.js";

/** The merged text, or null if that is cancelled. */
async function mergedText(steps, conflict, ours, advice) {
  if (conflict.clean && !hasMerge(conflict.path, "publish")) return conflict.merged;
  const labels = { ours: say(ours), theirs: say(conflict.in_obsidian ? "in_obsidian" : "theirs") };
  const settled = await settleClash(steps, conflict, { kind: "publish", labels, advice: say(advice) });
  return settled?.text ?? null;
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
  if (theirs === null) {
    const accept = { label: say("accept_merge"), value: true, primary: true };
    const agreed = await steps.show(title, [notice("warning", say("conflict_gone")), both], [cancel, accept]);
    return agreed && operation("draft", { ...fields, markdown: ours }, "PUT");
  }
  const markdown = await mergedText(steps, conflict, "ours", conflict.in_obsidian ? "conflict_obsidian" : "conflict_places");
  return markdown === null ? null : operation("draft", { ...fields, markdown }, "PUT");
}
