// The note as its readers will see it, drawn over its Markdown. Each control makes a small change at its own place.
import { autocompletion } from "@codemirror/autocomplete";
import { EditorView, placeholder } from "@codemirror/view";

import { blocks } from "./blocks/index.js";
import { boxes } from "./boxes/index.js";
import { inline } from "./inline/index.js";
import { links } from "./links/index.js";
import { drawing, painters } from "./painting.js";
import { paste } from "./paste/index.js";
import { properties } from "./properties/index.js";
import { rendered } from "./rendered/index.js";
import { table } from "./table/index.js";
import { tools } from "./tools/index.js";

/** @import { Extension } from "@codemirror/state" */

// An earlier feature has the first say on a key or an event.
const FEATURES = [properties, table, rendered, boxes, links, blocks, paste, inline];

/**
 * @param {Record<string, string>} words
 * @returns {Extension}
 */
export function richView(words) {
  const features = [tools(FEATURES.flatMap(({ controls }) => controls ?? [])), ...FEATURES];
  const override = features.flatMap(({ completions }) => completions ?? []);
  return [
    EditorView.editorAttributes.of({ class: "surface-rich" }),
    EditorView.contentAttributes.of({ "aria-label": words.surface_rich_view, spellcheck: "true" }),
    placeholder(words.surface_placeholder),
    autocompletion({ override, icons: false, interactionDelay: 0 }),
    features.map((feature) => [feature.extension ?? [], painters.of(feature.painters ?? {})]),
    drawing,
  ];
}
