// The counts beside the desk's links, and the notices for publishers.
import { api } from "./api.js";

export async function showAttention() {
  if (!document.querySelector("[data-count-of], [data-notice]")) return; // A mere reader may not ask.
  const awaiting = await api("/workspace/attention").catch(() => null);
  if (!awaiting) return;
  for (const count of document.querySelectorAll("[data-count-of]")) {
    count.textContent = awaiting[count.dataset.countOf] || "";
  }
  for (const notice of document.querySelectorAll("[data-notice]")) notice.hidden = !awaiting[notice.dataset.notice];
}

export const counted = showAttention();
// A tab can stay open for days.
document.addEventListener("visibilitychange", () => document.hidden || showAttention());
