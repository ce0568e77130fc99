// Asks the service to merge two edits of one text.
import { API } from "./api.js";
import { ask } from "./publish-sign-in.js";

/**
 * @typedef {{marked: string, ours: string, theirs: string, both: string | null}} Place
 * @typedef {{merged: string, conflicts: Place[]}} Merge
 * @typedef {{draft_revision: number, source_sha256: string | null}} Version
 */

const PATIENCE_MS = 40_000;

/**
 * What the service cannot merge, such as a very long note, is one conflict, or else `fallback`. Throws if there is no answer.
 * @param {{base: string | null, ours: string, theirs: string, by?: "line"}} texts
 * @param {Merge} [fallback]
 * @returns {Promise<Merge>}
 */
export async function mergeTexts(texts, fallback) {
  const { base, ours, theirs } = texts;
  if (base === ours || ours === theirs) return { merged: theirs, conflicts: [] };
  if (base === theirs) return { merged: ours, conflicts: [] };
  try {
    return await ask(`${API}/merge`, { method: "POST", json: texts, patience: PATIENCE_MS });
  } catch (failure) {
    if (!["too_large", "invalid"].includes(/** @type {{code?: string}} */ (failure).code ?? "")) throw failure;
    const marked = `<<<<<<< ours\n${ours}\n=======\n${theirs}\n>>>>>>> theirs`;
    return fallback ?? { merged: marked, conflicts: [{ marked, ours, theirs, both: null }] };
  }
}

/**
 * Whether the draft went back without being published, as when it is discarded or a backup is restored. A merge would
 * then take out all that it had, so the author is asked instead.
 * @param {Version} earlier
 * @param {Version} now
 */
export const wentBack = (earlier, now) =>
  now.draft_revision < earlier.draft_revision && now.source_sha256 === earlier.source_sha256;
