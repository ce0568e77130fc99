// Between a note's path and the title and folder of a dialog.
import { api } from "./api.js";
import { start } from "./desk-drafts.js";
import { Objection } from "./desk-words.js";

const NOT_IN_NAMES = /[<>:"|?*#^[\]\\]|%%/;

export function placeOf(path) {
  const names = path.split("/");
  return { title: names.pop().replace(/\.md$/i, ""), folder: names.join("/") };
}

export function pathOf({ title, folder }) {
  const name = title.trim().replace(/\.md$/i, "");
  if (!name) throw new Objection("no_title");
  if (name.includes("/")) throw new Objection("bad_character", "/");
  const folders = folder.split("/").map((part) => part.trim());
  return [...folders.filter(Boolean), `${name}.md`].join("/").normalize();
}

export function checkName(path) {
  const found = NOT_IN_NAMES.exec(path.split("/").pop());
  if (found) throw new Objection("bad_character", found[0]);
}

export async function checkVacant(path) {
  checkName(path);
  const { exists, draft_revision: revision } = await start(path).catch((error) => {
    throw error.code === "not_found" ? new Objection("no_place", path) : error;
  });
  if (exists) throw new Objection("exists", path);
  if (revision) throw new Objection("drafted", path);
}

/** A folder can be typed without them, so a failure is not worth a message. */
export async function suggestFolders() {
  const folders = await api("/workspace/folders").catch(() => []);
  document.getElementById("__folders").replaceChildren(...folders.map((folder) => new Option("", folder)));
}
