// What an author should know about the draft before going on, each with its way out.
import { chooseStray, chooseText, resumeMerge } from "./editor-merging.js";
import { supersede } from "./editor-questions.js";
import { button, notice, pageUrl } from "./publish-elements.js";
import { explain, say } from "./publish-words.js";
import { toast } from "./toast.js";
import { hasMerge, MERGE_KINDS } from "./unsaved.js";

/** Each is `[kind, text, label?, action?]`. */
function notices(draft, publish) {
  const { action, path, renamed_to, supersedes, review, review_note, decision_in_force, source_moved } = draft.stored;
  const movedTo = draft.stored.draft_revision && draft.stored.moved_to;
  const isGone = source_moved && draft.stored.current_sha256 === null;
  const write = (route, fields) => () => draft.write(route, fields).catch((failure) => toast(explain(failure)));
  // While its conflict has a notice, that one leads to it.
  const hasNotice = { publish: source_moved && draft.stored.draft_revision, tabs: draft.rival || draft.strays.length };
  const begun = MERGE_KINDS.find((kind) => !hasNotice[kind] && hasMerge(path, kind));
  return [
    draft.lost && ["warning", say("no_answer")],
    draft.failure && ["error", say("save_failed", explain(draft.failure)), "try_again", () => draft.save()],
    draft.clash && ["error", say("changed_elsewhere"), "two_choose", () => chooseText(draft)],
    draft.strays.length > 0 && ["error", say("stray"), "two_choose", () => chooseStray(draft)],
    begun && ["warning", say("merge_begun"), "merge_resume", () => resumeMerge(draft, begun, publish), begun],
    decision_in_force && action !== "rename" && ["warning", say("in_force"), "supersede", () => supersede(draft)],
    movedTo && ["warning", say("left_behind", movedTo), "open_moved", () => location.assign(pageUrl(movedTo, "edit"))],
    isGone && !movedTo && action !== "delete" && ["warning", say("source_gone")],
    source_moved && !isGone && !movedTo && ["warning", say("source_moved"), ...(draft.stored.draft_revision ? ["merge_now", publish] : [])],
    action === "delete" && ["error", say("is_delete"), "keep_page", () => draft.save(true)],
    action === "rename" && [
      "info",
      say("is_rename", renamed_to),
      "keep_name",
      write("draft/rename", { new_path: path }),
    ],
    action === "supersede" && ["info", say("is_supersede", supersedes)],
    review === "submitted" && ["info", say("submitted"), "withdraw", write("draft/submit", { withdraw: true })],
    review === "returned" && ["warning", review_note ? say("returned_with", review_note) : say("returned")],
  ].filter(Boolean);
}

export function showNotices(parent, draft, publish) {
  let shown;
  draft.addEventListener("change", () => {
    const current = notices(draft, publish);
    // Drawn again, they would be announced again, and their buttons would lose the focus.
    if (JSON.stringify(current) === shown) return;
    shown = JSON.stringify(current);
    parent.replaceChildren(
      ...current.map(([kind, text, label, act]) => notice(kind, text, label && button(say(label), act))),
    );
  });
}
