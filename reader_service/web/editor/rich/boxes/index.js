// Comments, code, maths, diagrams, queries and footnotes.
import { EditorState, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { EyeOff, ListFilter, Radical, Sigma, SquareCode, Superscript, Workflow } from "lucide";

import { BOX_NODES, boxAt } from "./box.js";
import { clipboard } from "./clipboard.js";
import { confineCaret, confineEdit } from "./confine.js";
import { addCode, addComment, addExample, addMathsBlock } from "./create.js";
import { drawBox } from "./draw.js";
import { FOOTNOTE_PAINTERS, renumbering } from "./draw-footnotes.js";
import { addFootnote, footnotes } from "./footnotes.js";
import { addFormula, drawFormula, formulas } from "./formula.js";
import { BOX_KEYS } from "./keys.js";
import { drawLinkDefinition, linkDefinitions } from "./link-definitions.js";
import { notices } from "./notices.js";
import { pointer } from "./pointer.js";
import { keepSecrets } from "./secrecy.js";
import { typing } from "./typing.js";

/** @import { Feature } from "../feature.js" */

/** @param {EditorState} state */
const enabled = (state) => !boxAt(state);

/** @param {EditorState} state */
const isInComment = (state) => boxAt(state)?.kind === "comment";

/** @type {Feature} */
export const boxes = {
  painters: {
    ...Object.fromEntries(BOX_NODES.map((name) => [name, drawBox])),
    ...FOOTNOTE_PAINTERS,
    LinkReference: drawLinkDefinition,
    Maths: drawFormula,
    InlineCode: drawFormula,
  },
  controls: [
    {
      id: "comment",
      icon: EyeOff,
      key: "Mod-/",
      run: addComment,
      active: isInComment,
      enabled: (state) => enabled(state) || isInComment(state),
    },
    { id: "code_block", icon: SquareCode, run: addCode, enabled },
    { id: "maths", icon: Radical, run: addFormula, enabled },
    { id: "maths_block", icon: Sigma, run: addMathsBlock, enabled },
    { id: "diagram", icon: Workflow, run: addExample("mermaid", "diagram_example"), enabled },
    { id: "query", icon: ListFilter, run: addExample("dataview", "query_example"), enabled },
    { id: "footnote", icon: Superscript, key: "Mod-Alt-f", run: addFootnote, enabled },
  ],
  extension: [
    // Filters run from the lowest precedence to the highest.
    Prec.lowest(EditorState.transactionFilter.of(confineEdit)),
    Prec.highest([confineCaret, keepSecrets].map((filter) => EditorState.transactionFilter.of(filter))),

    // A comment in a cell keeps the keys and the clipboard from the table.
    Prec.high([keymap.of(BOX_KEYS), typing]),
    clipboard,
    formulas,
    footnotes,
    renumbering,
    linkDefinitions,
    pointer,
    notices,
  ],
};
