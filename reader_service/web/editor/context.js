// What the page gives the editor, for any extension to read from the state.
import { Facet } from "@codemirror/state";

/** @import { EditorState } from "@codemirror/state" */
/** @import { Service } from "./service.js" */

/**
 * The workspace's settings that change what a text means.
 * @typedef {{mkdocs?: unknown, without?: string[], strictLineBreaks?: boolean}} Reading
 */

/**
 * @typedef {object} Context
 * @property {string} path The note's path in the vault.
 * @property {Reading} reading
 * @property {Record<string, string>} words
 * @property {Service} service
 * @property {(file: File) => Promise<string>} upload Gives the Markdown that embeds the file, or tells why it failed.
 * @property {(message: string) => void} notify Shows a passing message.
 */

/** @type {Facet<Context, Context>} */
export const context = Facet.define({ combine: ([only]) => only });

/**
 * The words of `surface_KEY` in the user's language, with each `{name}` filled in.
 * @param {EditorState} state
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function say(state, key, values = {}) {
  return state.facet(context).words[`surface_${key}`].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
