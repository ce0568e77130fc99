// What a publish of some of the working copy's files would do, in the shape that the publish dialog shows.
import { API } from "./api.js";
import { differences, element, notice } from "./publish-elements.js";
import { ask } from "./publish-sign-in.js";
import { say } from "./publish-words.js";

/**
 * @typedef {object} ChangedFile
 * @property {string} path
 * @property {"added" | "changed" | "deleted" | "renamed"} action
 * @property {object[]} hunks
 * @property {object | null} conflict
 * @property {string | null} former_path
 * @property {string | null} merges_into
 * @property {{old: string | null, new: string | null} | null} images
 * @property {string | null} refusal
 * @property {boolean} public
 * @property {boolean} was_public
 *
 * @typedef {object} FilesPlan
 * @property {ChangedFile[]} changes
 * @property {{path: string, needs: string[]}[]} unmet
 * @property {string[]} skipped
 * @property {{path: string, change: string}[]} files
 */

/** @param {string[]} lines */
function listOf(lines) {
  const items = lines.map((line) => element("li", {}, line));
  return element("ul", {}, items);
}

/** @param {ChangedFile} file */
function pictures({ path, images }) {
  const figures = Object.entries(images ?? {}).map(([side, src]) => {
    const caption = say(`obsidian_image_${side}`);
    const alt = `${caption}: ${path}`;
    return (
      src && element("figure", {}, element("img", { src, alt, loading: "lazy" }), element("figcaption", {}, caption))
    );
  });
  return images && element("div.obsidian-images", {}, figures);
}

/**
 * Undefined if the differences say it all.
 * @param {ChangedFile} file
 */
function draw(file) {
  const hints = [
    file.former_path && say("obsidian_renames", file.former_path),
    file.action === "deleted" && say("obsidian_deletes"),
    file.public && !/\.md$/i.test(file.path) && say("obsidian_public_file"),
    file.conflict && say("obsidian_merges"),
    file.merges_into && say("obsidian_merges_into", file.merges_into),
  ].filter(Boolean);
  if (!hints.length && !file.images) return undefined;
  const content = pictures(file) || (file.hunks.length > 0 && differences(file.hunks));
  return element("div", {}, hints.length > 0 && element("p.flow-hint", {}, hints.join(" ")), content);
}

/** @param {FilesPlan} plan */
function notices({ changes, unmet, skipped }) {
  const needs = unmet.map(({ path, needs }) => say("obsidian_unmet_file", path, needs.join(say("list_separator"))));
  const leaving = changes.filter((file) => file.was_public && !file.public && file.action !== "deleted");
  return [
    ...changes.map(
      ({ path, refusal }) => refusal && notice("error", say(`obsidian_refusal_${refusal}`), listOf([path])),
    ),
    needs.length > 0 && notice("warning", say("obsidian_unmet"), listOf(needs)),
    leaving.length > 0 && notice("warning", say("obsidian_leaving"), listOf(leaving.map(({ path }) => path))),
    skipped.length > 0 && notice("info", say("obsidian_skipped"), listOf(skipped)),
  ];
}

/**
 * The commit's files, with the two halves of a rename as one.
 * @param {FilesPlan} plan
 */
function withRenames({ files, changes }) {
  const formers = new Set(changes.map((file) => file.former_path));
  const renamed = new Set(changes.filter((file) => file.former_path).map(({ path }) => path));
  const kept = files.filter(({ path }) => !formers.has(path));
  return kept.map((file) => (renamed.has(file.path) ? { ...file, change: "renamed" } : file));
}

/** @param {{path: string, sha256: string | null}[]} files */
export async function planFiles(files) {
  /** @type {FilesPlan} */
  const plan = await ask(`${API}/working-copy/plan`, { method: "POST", json: { files } });
  return {
    ...plan,
    changes: plan.changes.map((file) => ({ path: file.path, hunks: file.hunks, shown: draw(file) })),
    files: withRenames(plan),
    notices: notices(plan),
    blocked: plan.changes.length === 0 || plan.changes.some(({ refusal }) => refusal),
  };
}
