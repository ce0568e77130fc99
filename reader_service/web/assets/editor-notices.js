// What an author should know about the draft before going on, each with its way out.
import { chooseText, supersede } from "./editor-questions.js";
import { button, notice } from "./publish-elements.js";
import { explain, say } from "./publish-words.js";
import { toast } from "./toast.js";

/** Each is `[kind, text, label?, action?]`. */
function notices(draft, publish) {
  const { action, path, renamed_to, supersedes, review, review_note, decision_in_force, source_moved } = draft.stored;
  const write = (route, fields) => () => draft.write(route, fields).catch((failure) => toast(explain(failure)));
  return [
    draft.lost && ["warning", say("no_answer")],
    draft.failure && ["error", say("save_failed", explain(draft.failure)), "try_again", () => draft.save()],
    draft.rival && ["error", say("changed_elsewhere"), "two_choose", () => chooseText(draft)],
    decision_in_force && action !== "rename" && ["warning", say("in_force"), "supersede", () => supersede(draft)],
    source_moved && ["warning", say("source_moved"), ...(draft.stored.draft_revision ? ["merge_now", publish] : [])],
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
