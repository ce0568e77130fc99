// Styled text within a line, and the guard that keeps all hidden markup whole.
import { guard } from "../guard/index.js";
import { controls } from "./controls.js";
import { literal } from "./literal.js";
import { painters } from "./painters.js";

/** @import { Feature } from "../feature.js" */

/** @type {Feature} */
export const inline = { painters, controls, extension: [guard, literal] };
