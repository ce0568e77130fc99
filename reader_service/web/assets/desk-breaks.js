// Tells a writer who submits from My drafts which links the draft would break.
import { API, api } from "./api.js";
import { showBreaks } from "./publish-breaks.js";
import { element } from "./publish-elements.js";

/**
 * Submitting does not wait for the answer, since the publisher is told as well.
 * @param {{path: string, draft_revision: number}} draft
 */
export async function warnOfBreaks(draft) {
  const form = document.querySelector('[data-dialog="submit"] form');
  const slot = element("div.flow-aside", { role: "status" });
  form?.querySelector(".flow-aside")?.remove();
  form?.querySelector(".desk-subject")?.after(slot);
  const plan = await api(`${API}/publish/plan`, { method: "POST", json: { drafts: [draft] } }).catch(() => null);
  if (plan) slot.append(...showBreaks(plan));
}
