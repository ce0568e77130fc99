// The note as its readers will see it, drawn over its Markdown. Each control makes a small change at its own place.
import { autocompletion } from "@codemirror/autocomplete";
import { EditorView, placeholder } from "@codemirror/view";

import { blocks } from "./blocks/index.js";
import { boxes } from "./boxes/index.js";
import { icon } from "./elements.js";
import { inline } from "./inline/index.js";
import { links } from "./links/index.js";
import { drawing, painters } from "./painting.js";
import { paste } from "./paste/index.js";
import { properties } from "./properties/index.js";
import { rendered } from "./rendered/index.js";
import { table } from "./table/index.js";
import { tools } from "./tools/index.js";

/** @import { Completion } from "@codemirror/autocomplete" */
/** @import { Extension } from "@codemirror/state" */
/** @import { IconNode } from "lucide" */
/** @import { Reading } from "../context.js" */

// An earlier feature has the first say on a key or an event.
const FEATURES = [properties, table, rendered, boxes, links, blocks, paste, inline];
const OPTION_ICON = {
  position: 20,
  render: (/** @type {Completion & {icon?: IconNode}} */ option) => (option.icon ? icon(option.icon) : null),
};

/** @type {Record<string, string[]>} The controls whose marks a MkDocs site shows as typed, without each extension. */
const NEEDING = { arithmatex: ["maths", "maths_block"], mark: ["highlight"], tilde: ["strike"] };

/**
 * @param {Record<string, string>} words
 * @param {Reading} reading
 * @returns {Extension}
 */
export function richView(words, { mkdocs, without = [] }) {
  const unread = mkdocs ? without.flatMap((extension) => NEEDING[extension] ?? []) : [];
  const controls = FEATURES.flatMap((feature) => feature.controls ?? []).filter(({ id }) => !unread.includes(id));
  const features = [tools(controls), ...FEATURES];
  const override = features.flatMap(({ completions }) => completions ?? []);
  return [
    EditorView.editorAttributes.of({ class: "surface-rich" }),
    EditorView.contentAttributes.of({ "aria-label": words.surface_rich_view, spellcheck: "true" }),
    placeholder(words.surface_placeholder),
    autocompletion({ override, icons: false, interactionDelay: 0, addToOptions: [OPTION_ICON] }),
    features.map((feature) => [feature.extension ?? [], painters.of(feature.painters ?? {})]),
    drawing,
  ];
}
