// The count on the header's bell, those beside the desk's links, and the notices for publishers.
import { api } from "./api.js";
import { showWatch, watchedPath } from "./watch-button.js";

export async function showAttention() {
  const bell = document.querySelector(".bell");
  if (!bell) return;
  const [desk, watched] = await Promise.all([
    "contributes" in bell.dataset ? api("/workspace/attention").catch(() => null) : {}, // A mere reader may not ask.
    api("/workspace/watched", { query: { path: watchedPath } }).then(showWatch, () => null),
  ]);
  if (!desk && !watched) return;
  const awaiting = { ...desk, sync: desk?.sync ?? 0 };
  awaiting.notifications = (desk?.reviews ?? 0) + (desk?.returned ?? 0) + awaiting.sync + (watched ?? 0);
  awaiting.nothing = desk && watched === 0 && !awaiting.notifications;
  for (const count of document.querySelectorAll("[data-count-of]")) {
    count.textContent = awaiting[count.dataset.countOf] || "";
  }
  for (const notice of document.querySelectorAll("[data-notice]")) notice.hidden = !awaiting[notice.dataset.notice];
}

export const counted = showAttention();
// A tab can stay open for days.
document.addEventListener("visibilitychange", () => document.hidden || showAttention());
addEventListener("pageshow", ({ persisted }) => persisted && showAttention());
