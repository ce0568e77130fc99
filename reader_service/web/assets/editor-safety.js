// Unsaved text is not lost to a reload, a crash, a link or a sign-out.
import { isSignedOut, signIn, signInAgain } from "./publish-sign-in.js";
import { say } from "./publish-words.js";
import { toast } from "./toast.js";
import { readCopy, writeCopy } from "./unsaved.js";

let leaving = false;

/** Without a question, for when the text is safe elsewhere. */
export function leaveFor(url) {
  leaving = true;
  location.replace(url);
}

async function recover(draft, { text, draft_revision, source_sha256 }) {
  const { stored } = draft;
  await draft.surface.setText(text);
  const rival = draft_revision === stored.draft_revision ? null : stored;
  // If the text began from something other than what is stored now, that beginning is not known any more.
  const markdown = rival || source_sha256 !== stored.source_sha256 ? null : stored.markdown;
  draft.update({ stored: { ...stored, draft_revision, source_sha256, markdown }, rival });
  if (rival) return draft.dispatchEvent(new Event("rival"));
  toast(say("recovered"));
  return draft.edited();
}

export async function protect(draft) {
  const { path, markdown } = draft.stored;
  const root = document.documentElement;
  const found = readCopy(path);
  let written = found?.text;
  let hidden = false;

  function keepCopy() {
    const { draft_revision, source_sha256 } = draft.stored;
    if (draft.unsaved && !hidden && !leaving) {
      written = draft.surface.text();
      writeCopy(path, { text: written, draft_revision, source_sha256 });
    } else if (written !== undefined) {
      // Another tab's copy is that tab's to remove.
      if (readCopy(path)?.text === written) writeCopy(path, null);
      written = undefined;
    }
  }

  draft.addEventListener("change", keepCopy);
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

  if (found && found.text !== markdown) await recover(draft, found);
}
