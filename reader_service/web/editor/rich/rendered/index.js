/** @import { Feature } from "../feature.js" */

/** @type {Feature} */
export const rendered = {};
