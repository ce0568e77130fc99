import { guard } from "../guard/index.js";
import { painters } from "./painters.js";

/** @import { Feature } from "../feature.js" */

/** @type {Feature} */
export const inline = { painters, extension: [guard] };
