// Uploads, and the button for those who cannot paste or drop.
import { API } from "./api.js";
import { ask } from "./publish-sign-in.js";
import { explain, say } from "./publish-words.js";
import { toast } from "./toast.js";

/** Gives the Markdown that embeds the file. */
export async function upload(draft, file) {
  const { path } = draft.stored;
  draft.update({ uploads: draft.uploads + 1 });
  toast(say("uploading", file.name));
  try {
    const { embed } = await ask(`${API}/upload`, { method: "POST", query: { name: file.name, path }, file });
    toast("");
    return embed;
  } catch (failure) {
    toast(say("upload_failed", file.name, failure.code === "invalid" ? say("upload_refused") : explain(failure)));
    throw failure;
  } finally {
    draft.update({ uploads: draft.uploads - 1 });
  }
}

/** The surface takes what is dropped on its text. A browser would open a file that is dropped anywhere else. */
export function offerImages(editor, surface, reveal) {
  const chooser = editor.querySelector("input[type=file]");
  const button = editor.querySelector("[data-add-image]");

  function add(files) {
    if (button.disabled || !files.length) return;
    reveal();
    surface.addFiles([...files]);
    surface.focus();
  }

  button.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    add(chooser.files);
    chooser.value = "";
  });
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (event.defaultPrevented || !event.dataTransfer.files.length) return;
    event.preventDefault();
    if (!document.querySelector("dialog[open]")) add(event.dataTransfer.files);
  });
}
