// Marks the table's own changes, which alone may add and remove pipes.
import { Annotation } from "@codemirror/state";

/** @import { AnnotationType } from "@codemirror/state" */

/** @type {AnnotationType<boolean>} */
export const reshapes = Annotation.define();
