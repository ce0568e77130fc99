// Unsaved text is not lost to a reload, a crash, a link or a sign-out.
import { recover } from "./editor-recovery.js";
import { thisTab } from "./editor-tabs.js";
import { isSignedOut, signIn, signInAgain } from "./publish-sign-in.js";
import { writeCopy } from "./unsaved.js";

let leaving = false;

/** Without a question, for when the text is safe elsewhere. */
export function leaveFor(url) {
  leaving = true;
  location.replace(url);
}

export async function protect(draft) {
  const root = document.documentElement;
  let since = null;
  let hidden = false;

  function keepCopy() {
    const { path, draft_revision, source_sha256, markdown: base } = draft.stored;
    if (draft.unsaved && !hidden && !leaving) {
      const [text, { sending }] = [draft.surface.text(), draft];
      const copy = { text, draft_revision, source_sha256, since: (since ??= Date.now()) };
      const sent = sending?.text === text ? { id: sending.id } : sending;
      // Where room is short, the text matters more than what helps to merge it.
      if (!writeCopy(path, thisTab, { ...copy, base, sent })) writeCopy(path, thisTab, copy);
    } else if (since !== null) {
      writeCopy(path, thisTab, null);
      since = null;
    }
  }

  draft.addEventListener("change", keepCopy);
  draft.addEventListener("moved", ({ detail: formerPath }) => {
    keepCopy();
    writeCopy(formerPath, thisTab, null);
  });
  addEventListener("pagehide", keepCopy);
  addEventListener("beforeunload", (event) => (draft.unsaved || draft.uploads) && !leaving && event.preventDefault());
  document.addEventListener("visibilitychange", () => document.hidden && draft.unsaved && draft.save());
  signIn.addEventListener("change", () => {
    hidden &&= isSignedOut();
    root.classList.toggle("editor-locked", hidden);
    draft.update();
  });
  // The text stays in this tab alone, out of sight until its author signs in again.
  addEventListener("signed-out", (event) => {
    leaving = !event.cancelable;
    if (leaving || !draft.unsaved) return;
    event.preventDefault();
    hidden = true;
    keepCopy();
    root.classList.add("editor-locked");
    signInAgain().then(() => draft.save());
  });

  await recover(draft, { isOpening: true });
}
