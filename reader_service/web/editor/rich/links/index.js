import { completeLink } from "../../completion.js";

/** @import { Feature } from "../feature.js" */

/** @type {Feature} */
export const links = { completions: [completeLink] };
