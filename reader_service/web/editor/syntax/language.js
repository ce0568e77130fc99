// The editor's reading of a note. It follows the server's in site_builder/markdown/, rule for rule.
import { Language } from "@codemirror/language";

import { mkdocs } from "./mkdocs/grammar.js";
import { languageData } from "./nodes.js";
import { OBSIDIAN } from "./obsidian.js";
import { NoteParser } from "./parser.js";

/** @import { Tree } from "@lezer/common" */
/** @import { Reading } from "../context.js" */

/** @param {Reading} reading */
const parserFor = (reading) => new NoteParser(reading.mkdocs ? mkdocs(reading.without ?? []) : OBSIDIAN);

/**
 * @param {Reading} reading
 * @returns {Language}
 */
export function noteLanguage(reading) {
  return new Language(languageData, parserFor(reading), [], "markdown");
}

/**
 * How a text would be read, for trying an edit before it is made.
 * @param {string} text
 * @param {Reading} reading
 * @returns {Tree}
 */
export function parseNote(text, reading) {
  return parserFor(reading).parse(text);
}
