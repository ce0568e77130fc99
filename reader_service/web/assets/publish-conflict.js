// The step for a source that changed under a draft: both sides, and a merge to accept.
import { element, notice, sides } from "./publish-elements.js";
import { operation } from "./publish-operation.js";
import { say } from "./publish-words.js";

const MARKER = /^(<{7} ours|>{7} theirs)$/m;

/** Lines wrap, so the place is measured, on a twin that holds only the text before it. */
function reveal(area, offset) {
  if (offset < 0) return;
  const twin = Object.assign(area.cloneNode(), { rows: 1, value: area.value.slice(0, offset) });
  area.after(twin);
  const top = twin.scrollHeight - 2 * twin.clientHeight;
  twin.remove();
  area.scrollTop = top;
}

function mergeField({ merged }) {
  const text = element("textarea.flow-merge", { value: merged, rows: 10, spellcheck: false });
  const alert = element("p.flow-alert", { role: "alert" });
  requestAnimationFrame(() => reveal(text, merged.search(MARKER)));
  function allowed() {
    const marker = MARKER.exec(text.value);
    alert.textContent = marker ? say("markers_left", text.value.slice(0, marker.index).split("\n").length) : "";
    if (!marker) return true;
    text.setSelectionRange(marker.index, marker.index);
    text.focus();
    reveal(text, marker.index);
    alert.scrollIntoView({ block: "nearest" });
    return false;
  }
  return { text, allowed, parts: [element("label.field", {}, say("proposed_merge"), text), alert] };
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
  const { text, allowed, parts } = mergeField(conflict);
  const advice = theirs === null ? "conflict_gone" : conflict.clean ? "conflict_clean" : "conflict_clash";
  const accept = { label: say("accept_merge"), value: true, primary: true, allowed };
  const body = [notice(conflict.clean ? "info" : "warning", say(advice)), both, ...parts];
  const agreed = await steps.show(title, body, [cancel, accept]);
  return agreed && operation("draft", { ...fields, markdown: text.value }, "PUT");
}
