// Says what a rename or a deletion does to the list of public pages, which the publisher is about to confirm.
import { element, notice } from "./publish-elements.js";
import { say } from "./publish-words.js";

/**
 * @typedef {object} PublicEntry A line of the public manifest that names the note.
 * @property {string} path
 * @property {string | null} new_path Null if the note is deleted.
 * @property {string} key
 * @property {"rewritten" | "removed"} change
 */

/** @param {PublicEntry} entry */
function sentence({ path, new_path, key, change }) {
  const subject = key === "documents" ? "page" : key === "exclude" ? "kept_out" : "source";
  if (change === "rewritten") return say(`entry_${subject}_renamed`, path, new_path);
  return subject === "page" && new_path
    ? say("entry_page_leaves", path, new_path)
    : say(`entry_${subject}_removed`, path);
}

/** @param {{public_entries?: PublicEntry[]}} plan */
export function showPublicEntries({ public_entries: entries = [] }) {
  const items = entries.map((entry) => element("li", {}, sentence(entry)));
  return items.length > 0 && notice("warning", say("entries"), element("ul", {}, items));
}
