// What each folder of the rich view offers to it.

/** @import { CompletionSource } from "@codemirror/autocomplete" */
/** @import { EditorState, Extension } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { SyntaxNode } from "@lezer/common" */
/** @import { IconNode } from "lucide" */
/** @import { Paint } from "./paint.js" */

/**
 * Draws a node of the syntax tree. It returns false to keep the node's children from being drawn.
 * @typedef {(node: SyntaxNode, paint: Paint) => unknown} Painter
 */

/**
 * Something that the toolbar, the `/` menu and a shortcut all do. Its name is the words of `surface_ID`.
 * @typedef {object} Control
 * @property {string} id
 * @property {IconNode} icon
 * @property {(view: EditorView) => void} run Never called while the note is read-only.
 * @property {string} [key] In CodeMirror's notation, such as `Mod-b`.
 * @property {(state: EditorState) => boolean} [active] Whether the selection has it now.
 * @property {(state: EditorState) => boolean} [enabled] Whether it can be used at the selection.
 */

/**
 * @typedef {object} Feature
 * @property {Record<string, Painter>} [painters] By the name of the node.
 * @property {Control[]} [controls]
 * @property {CompletionSource[]} [completions]
 * @property {Extension} [extension]
 */

export {};
