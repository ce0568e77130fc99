// The editor's reading of a note, which follows the server's in site_builder/markdown/.
import { defineLanguageFacet, Language, languageDataProp } from "@codemirror/language";
import { GFM, parser } from "@lezer/markdown";

import { OBSIDIAN } from "./obsidian.js";

/** @import { Extension } from "@codemirror/state" */
/** @import { Reading } from "../context.js" */

const data = defineLanguageFacet();

/**
 * @param {Reading} _reading
 * @returns {Extension}
 */
export function noteLanguage(_reading) {
  const extensions = [GFM, OBSIDIAN, { props: [languageDataProp.add({ Document: data })] }];
  return new Language(data, parser.configure(extensions), [], "markdown");
}
