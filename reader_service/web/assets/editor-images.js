// Uploads, and the button for those who cannot paste or drop.
import { API } from "./api.js";
import { ask } from "./publish-sign-in.js";
import { explain, say } from "./publish-words.js";
import { toast } from "./toast.js";

/** Gives the Markdown that embeds the file. */
export async function upload(path, file) {
  toast(say("uploading", file.name));
  try {
    const { embed } = await ask(`${API}/upload`, { method: "POST", query: { name: file.name, path }, file });
    toast("");
    return embed;
  } catch (failure) {
    toast(say("upload_failed", file.name, failure.code === "invalid" ? say("upload_refused") : explain(failure)));
    throw failure;
  }
}

/** A chosen file is handed to the surface as a paste, since only the surface knows where the caret is. */
export function offerImages(editor, surface, reveal) {
  const chooser = editor.querySelector("input[type=file]");
  editor.querySelector("[data-add-image]").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const clipboardData = new DataTransfer();
    for (const file of chooser.files) clipboardData.items.add(file);
    chooser.value = "";
    reveal();
    surface.focus();
    document.activeElement.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  });
}
