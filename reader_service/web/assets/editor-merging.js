// The choices that a merge leaves to the author. Each opens only when they ask for it, never while they type.

import { clashStep } from "./clash-screen.js";
import { question } from "./editor-questions.js";
import { baseOf } from "./editor-recovery.js";
import { mergeTexts } from "./merge-texts.js";
import { notice } from "./publish-elements.js";
import { makePlan } from "./publish-plan.js";
import { explain, say } from "./publish-words.js";
import { toast } from "./toast.js";
import { readCopy, writeCopy, writeMerge } from "./unsaved.js";

/** @import { Draft } from "./editor-draft.js" */
/** @import { Merge } from "./merge-texts.js" */

let isChoosing = false;

/**
 * Gives the text to go on with, or null if nothing was settled.
 * @param {Draft} draft
 * @param {"publish" | "tabs"} kind
 * @param {"two" | "stray" | "leftover"} topic Begins the keys of the wording.
 * @param {(text: string) => Promise<Merge> | Merge} propose Takes the editor's text.
 * @returns {Promise<string | null>}
 */
async function settle({ stored, surface }, kind, topic, propose) {
  const word = (/** @type {string} */ key) => say(`${topic}_${key}`);
  const labels = { ours: word("here"), theirs: word("stored") };
  const before = surface.text();
  const { body, status, choices, text } = await clashStep(stored.path, kind, await propose(before), labels);
  const footer = [...status, word("discard") && { label: word("discard"), value: "discard" }, ...choices];
  const choice = await question(word("title"), [notice("warning", word("hint")), ...body], footer);
  if (choice !== "accept") return choice && surface.text();
  // An upload may have ended while the dialog was open.
  const { merged, conflicts } = await mergeTexts({
    base: before,
    ours: surface.text(),
    theirs: text(),
    ours_first: true,
  });
  if (conflicts.length) toast(say("merge_overtaken"));
  return conflicts.length ? null : merged;
}

/**
 * The draft waits for the choice, so that the sides stay as they are shown.
 * @param {Draft} draft
 * @param {() => Promise<void>} choose
 */
async function alone(draft, choose) {
  if (isChoosing) return;
  isChoosing = true;
  await draft.refresh();
  await draft.inTurn(choose).catch((/** @type {unknown} */ failure) => toast(explain(failure)));
  isChoosing = false;
  await draft.save();
}

/**
 * Between the text here and what another tab or device has saved.
 * @param {Draft} draft
 */
export const chooseText = (draft) =>
  alone(draft, async () => {
    const text = draft.rival && (await settle(draft, "tabs", "two", () => draft.mergeWithRival()));
    if (text === null) return;
    await draft.take(draft.rival, text);
    writeMerge(draft.stored.path, "tabs", null);
  });

/**
 * Between the text here and what a closed tab left unsaved.
 * @param {Draft} draft
 */
export const chooseStray = (draft) =>
  alone(draft, async () => {
    const [{ stored }, [tab, ...strays]] = [draft, draft.strays];
    const copy = draft.strays.length > 0 && readCopy(stored.path, tab);
    if (copy) {
      const base = await baseOf(copy, stored);
      const propose = (/** @type {string} */ theirs) => mergeTexts({ base, ours: copy.text, theirs, ours_first: true });
      const text = await settle(draft, "tabs", "stray", propose);
      if (text === null) return;
      await draft.surface.setText(text);
      writeCopy(stored.path, tab, null);
      writeMerge(stored.path, "tabs", null);
    }
    draft.update({ strays });
  });

/**
 * Goes on with a merge that was not accepted. Its conflict may be gone, as when another tab has settled it.
 * @param {Draft} draft
 * @param {"publish" | "tabs"} kind
 * @param {() => unknown} publish
 */
export async function resumeMerge(draft, kind, publish) {
  await draft.refresh();
  const { path, draft_revision, source_moved } = draft.stored;
  if (kind === "publish" && draft_revision) {
    const plan = await makePlan({ drafts: [{ path, draft_revision }], files: undefined }).catch(() => null);
    if (source_moved || !plan || plan.conflicts.length) return publish();
  }
  return alone(draft, async () => {
    const text = await settle(draft, kind, "leftover", (merged) => ({ merged, conflicts: [] }));
    if (text === null) return;
    await draft.surface.setText(text);
    writeMerge(path, kind, null);
  });
}
