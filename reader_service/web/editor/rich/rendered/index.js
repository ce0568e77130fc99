// Images, embeds and HTML, shown as the server draws them.
import { FileInput, Image } from "lucide";

import { addFiles, hasCaret } from "../../uploads.js";
import { element } from "../elements.js";
import { excerpts } from "./excerpts.js";
import { form } from "./form.js";
import { caretInSight } from "./in-sight.js";
import { keys } from "./keys.js";
import { painters } from "./painters.js";
import { openPicker, picker } from "./picker.js";
import { sourceOnDemand } from "./source.js";
import { tagStyles } from "./tag-styles.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Feature } from "../feature.js" */

const chooser = element("input", { type: "file", accept: "image/*", multiple: true });

/** @param {EditorView} view */
function chooseImages(view) {
  const isAtCaret = hasCaret(view);
  chooser.onchange = () => {
    if (chooser.files?.length) addFiles(view, [...chooser.files], isAtCaret);
    chooser.value = "";
    view.focus();
  };
  chooser.click();
}

/** @type {Feature} */
export const rendered = {
  painters,
  controls: [
    { id: "image", icon: Image, run: chooseImages },
    { id: "embed", icon: FileInput, run: openPicker },
  ],
  extension: [excerpts, tagStyles, sourceOnDemand, form, picker, keys, caretInSight],
};
