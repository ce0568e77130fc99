// What the editor asks its author, apart from publishing.
import { API } from "./api.js";
import { leaveFor } from "./editor-safety.js";
import { element, pageUrl } from "./publish-elements.js";
import { operation, perform } from "./publish-operation.js";
import { ask } from "./publish-sign-in.js";
import { Steps } from "./publish-steps.js";
import { explain, say } from "./publish-words.js";
import { toast } from "./toast.js";
import { removeMerges, writeCopy } from "./unsaved.js";

const steps = new Steps(document.querySelector("#__question"));
export const question = (...step) => steps.show(...step).finally(() => steps.close());
const hint = (key) => element("p.flow-hint", {}, say(key));

export async function discard(draft) {
  const choices = [{ label: say("cancel") }, { label: say("discard"), value: true, primary: true }];
  if (!(await question(say("discard_title"), [hint("discard_hint")], choices))) return;
  try {
    await draft.discard();
    const { path } = draft.stored;
    removeMerges(path);
    for (const tab of draft.strays) writeCopy(path, tab, null);
    draft.update({ outcome: null, strays: [] });
    toast(say("discarded"));
  } catch (failure) {
    toast(explain(failure));
    draft.refresh();
    draft.save();
  }
}

export function supersede(draft) {
  const { path } = draft.stored;
  const input = element("input", { value: path.replace(/\.md$/i, " 2.md"), name: "new_path", autofocus: true });
  const alert = element("p.flow-alert", { role: "alert" });

  async function draftSuccessor() {
    const new_path = input.value.trim().replace(/(\.md)?$/i, ".md");
    try {
      await draft.save();
      const fields = { path, new_path, markdown: draft.surface.text(), retitle: true, draft_revision: 0 };
      const successor = await perform(operation("draft/supersede", fields));
      // Its text has moved on, and could never be published here. If this fails, a spare draft is all that is left.
      const query = { path, draft_revision: draft.stored.draft_revision };
      if (query.draft_revision) await ask(`${API}/draft`, { method: "DELETE", query }).catch(() => {});
      leaveFor(pageUrl(successor.path, "edit"));
    } catch (failure) {
      alert.textContent = failure.code === "draft_conflict" ? say("supersede_taken") : explain(failure);
      go.disabled = false;
    }
  }

  const go = element("button.button.primary", { type: "button" }, say("supersede_go"));
  go.addEventListener("click", () => {
    go.disabled = true;
    draftSuccessor();
  });
  input.addEventListener("keydown", ({ key, isComposing }) => key === "Enter" && !isComposing && go.click());
  const body = [hint("supersede_hint"), element("label.field", {}, say("supersede_path"), input), alert];
  return question(say("supersede_title"), body, [{ label: say("cancel") }, go]);
}
