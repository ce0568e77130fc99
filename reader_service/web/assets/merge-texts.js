// Asks the service to merge two edits of one text.
import { API } from "./api.js";
import { ask } from "./publish-sign-in.js";

/**
 * @typedef {{text: string, changed: boolean}} Span
 * @typedef {object} Place
 * @property {string} marked As it stands in `merged`. It is never shown.
 * @property {number} line Where `marked` begins.
 * @property {string} ours
 * @property {string} theirs
 * @property {string | null} both
 * @property {Span[]} [our_words]
 * @property {Span[]} [their_words]
 * @typedef {{merged: string, conflicts: Place[], tooLong?: boolean}} Merge
 * @typedef {{draft_revision: number, source_sha256: string | null}} Version
 */

const PATIENCE_MS = 40_000;

/**
 * One choice between two whole texts, which spans the lines that differ.
 * @param {string} ours
 * @param {string} theirs
 * @returns {Merge}
 */
function either(ours, theirs) {
  const [our, their] = [ours.split("\n"), theirs.split("\n")];
  const most = Math.min(our.length, their.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && our[head] === their[head]) head++;
  while (head + tail < most && our.at(-1 - tail) === their.at(-1 - tail)) tail++;
  const end = tail ? "\n" : "";
  const [mine, other] = [our, their].map((lines) => lines.slice(head, lines.length - tail).join("\n"));
  const marked = `<<<<<<< ours\n${mine}\n=======\n${other}\n>>>>>>> theirs`;
  return {
    merged: [...our.slice(0, head), marked, ...our.slice(our.length - tail)].join("\n"),
    conflicts: [{ marked: marked + end, line: head + 1, ours: mine + end, theirs: other + end, both: null }],
  };
}

/**
 * What the service cannot merge, such as a very long note, is one conflict. Throws if there is no answer.
 * @param {{base: string | null, ours: string, theirs: string, path?: string, ours_first?: boolean}} texts
 * @returns {Promise<Merge>}
 */
export async function mergeTexts(texts) {
  const { base, ours, theirs } = texts;
  if (base === ours || ours === theirs) return { merged: theirs, conflicts: [] };
  if (base === theirs) return { merged: ours, conflicts: [] };
  try {
    return await ask(`${API}/merge`, { method: "POST", json: texts, patience: PATIENCE_MS });
  } catch (failure) {
    const { code = "" } = /** @type {{code?: string}} */ (failure);
    if (!["too_large", "invalid"].includes(code)) throw failure;
    return { ...either(ours, theirs), tooLong: code === "too_large" };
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
