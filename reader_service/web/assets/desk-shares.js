// The buttons of the list of share links.
import { API, send } from "./api.js";
import { ask } from "./desk-dialog.js";
import { refresh } from "./desk-list.js";
import { explain, say } from "./desk-words.js";
import { toast } from "./toast.js";

document.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("[data-unshare]");
  if (!(button instanceof HTMLElement)) return;
  const revoke = () => send(`${API}/shares/${button.dataset.unshare}`, { method: "DELETE" });
  if (!(await ask("unshare", { subject: button.dataset.name }, revoke))) return;
  toast(say("share_revoked"));
  await refresh().catch((error) => document.getElementById("__problem")?.replaceChildren(explain(error)));
  document.getElementById("__content")?.focus({ preventScroll: true });
});
