// Brings back the unsaved text of tabs that were closed. A copy is removed only once its text is in this editor.
import { API } from "./api.js";
import { isComposing } from "./editor-composing.js";
import { succeed } from "./editor-tabs.js";
import { mergeTexts, wentBack } from "./merge-texts.js";
import { ask } from "./publish-sign-in.js";
import { say } from "./publish-words.js";
import { toast } from "./toast.js";
import { readCopy, tabsWithCopies, writeCopy } from "./unsaved.js";

/** @import { Draft } from "./editor-draft.js" */
/**
 * @typedef {object} Copy Earlier versions stored only the first three.
 * @property {string} text
 * @property {number} draft_revision
 * @property {string | null} source_sha256
 * @property {string | null} [base] The stored text that it began from.
 * @property {{id: string, text?: string}} [sent] A save that had no answer, and its text if that was another.
 * @property {number} [since] When it was first unsaved.
 */

const PATIENCE_MS = 15_000;

/**
 * The last text that both the copy and the stored draft come from, if that is known.
 * @param {Copy} copy
 * @param {Draft["stored"]} stored
 */
export async function baseOf(copy, stored) {
  const { text, base = null, sent } = copy;
  if (copy.draft_revision === stored.draft_revision && copy.source_sha256 === stored.source_sha256) {
    return base ?? stored.markdown;
  }
  if (wentBack(copy, stored)) return null;
  if (!sent) return base;
  const record = await ask(`${API}/operations/${encodeURIComponent(sent.id)}`, { patience: PATIENCE_MS }).catch(
    (failure) => (failure.code === "not_found" ? null : Promise.reject(failure)),
  );
  return record?.state === "succeeded" ? (sent.text ?? text) : base;
}

/**
 * Whether the copy is in the text now.
 * @param {Draft} draft
 * @param {Copy} copy
 */
async function bringBack(draft, copy) {
  const { stored, surface } = draft;
  const { text, draft_revision, source_sha256 } = copy;
  const here = surface.text();
  if (text === here || text === stored.markdown) return true;
  if (!draft.unsaved && draft_revision === stored.draft_revision && source_sha256 !== stored.source_sha256) {
    // Someone has published since. That is merged when this is published, like any other draft.
    await draft.take({ ...stored, source_sha256, markdown: copy.base ?? null, source_moved: true }, text);
  } else {
    const texts = { base: await baseOf(copy, stored), ours: text, theirs: here, ours_first: true };
    const { merged, conflicts } = await mergeTexts(texts);
    if (conflicts.length || surface.text() !== here || isComposing(surface)) return false;
    await surface.setText(merged);
  }
  toast(say("recovered"));
  draft.edited();
  return true;
}

/**
 * Those copies that do not fit into the text are left in `draft.strays`, by their tabs, for the author to settle.
 * @param {Draft} draft
 * @param {{isOpening?: boolean}} [options]
 */
export async function recover(draft, { isOpening = false } = {}) {
  const { path } = draft.stored;
  // An earlier version's copy that appears later is from a tab that is still open, though it cannot say so.
  const tabs = tabsWithCopies(path).filter((tab) => tab || isOpening || draft.strays.includes(tab));
  const areClosed = await Promise.all(tabs.map(succeed));
  await draft.inTurn(async () => {
    const closed = tabs.filter((_, index) => areClosed[index]).map((tab) => ({ tab, copy: readCopy(path, tab) }));
    const strays = [];
    // Where two add at one place, the one that comes back later goes first.
    for (const { tab, copy } of closed.sort((one, other) => (other.copy?.since ?? 0) - (one.copy?.since ?? 0))) {
      if (typeof copy?.text !== "string" || (await bringBack(draft, copy).catch(() => false)))
        writeCopy(path, tab, null);
      else strays.push(tab);
    }
    draft.update({ strays });
  });
}
