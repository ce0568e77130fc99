// The buttons of the desk's pages. After each, the list is fetched again.
import { API, api } from "./api.js";
import { counted } from "./desk-attention.js";
import { warnOfBreaks } from "./desk-breaks.js";
import "./desk-changes.js";
import { ask } from "./desk-dialog.js";
import { write } from "./desk-drafts.js";
import { chosen, isPending, itemOf, refresh } from "./desk-list.js";
import { createToken, revokeToken } from "./desk-tokens.js";
import { explain, say } from "./desk-words.js";
import { confirmAndPublish, resumePublish } from "./publish-dialog.js";
import { settle, syncNow } from "./sync-clashes.js";
import { toast } from "./toast.js";
import { removeMerges } from "./unsaved.js";

const problem = document.getElementById("__problem");
const TO_QUEUE = Symbol("to the queue");

/** Each gives what to tell the user, if anything, or TO_QUEUE. */
const ACTIONS = {
  refresh: () => {},
  createToken,
  revokeToken,
  publish: async (draft) => void (await confirmAndPublish({ drafts: [draft] })),
  publishChosen: async () => void (await confirmAndPublish({ drafts: chosen() })),
  publishFiles: async () => void (await confirmAndPublish({ files: chosen() })),
  async submit(draft) {
    warnOfBreaks(draft);
    const submit = ({ note }) => write("/draft/submit", { ...draft, note });
    return (await ask("submit", { subject: draft.path }, submit)) && say("submitted");
  },
  withdraw: async (draft) => (await write("/draft/submit", { ...draft, withdraw: true })) && say("withdrawn"),
  async discard(draft) {
    async function discard() {
      const discarded = await api(`${API}/draft`, { method: "DELETE", query: draft });
      removeMerges(draft.path);
      return discarded;
    }
    return (await ask("discard", { subject: draft.path }, discard)) && say("discarded");
  },
  approve: async (draft) => (await confirmAndPublish({ drafts: [draft] })) && TO_QUEUE,
  async sendBack(draft) {
    const sendBack = ({ note }) => write("/reviews/return", { ...draft, note });
    return (await ask("return", { subject: draft.path }, sendBack)) && TO_QUEUE;
  },
  sync: syncNow,
  settle,
};

function complain(error) {
  problem.textContent = explain(error);
  problem.focus();
}

/** Fetching the list again replaces the button that had the focus. */
function refocus(action, item) {
  if (document.activeElement !== document.body) return;
  const same = (button) => itemOf(button)?.path === item?.path;
  const button = [...document.querySelectorAll(`[data-do="${action}"]:enabled`)].find(same);
  (button ?? document.getElementById("__content")).focus({ preventScroll: true });
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("button[data-do]");
  if (!button || button.ariaBusy) return;
  const [action, item] = [button.dataset.do, itemOf(button)];
  button.ariaBusy = "true";
  problem.textContent = "";
  const outcome = await (async () => ACTIONS[action](item))().catch(complain);
  if (outcome === TO_QUEUE) return location.assign("/workspace/reviews");
  await refresh().catch(complain);
  if (outcome) toast(outcome);
  button.ariaBusy = null;
  refocus(action, item);
});

// On a phone the links are one row that scrolls, and the counts widen it.
const current = document.querySelector(".desk-rail [aria-current]");
counted.then(() => (current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2));
if ((await resumePublish(() => {})) || isPending()) refresh().catch(complain);
