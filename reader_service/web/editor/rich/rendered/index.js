import { excerpts } from "./excerpts.js";
import { Rendered } from "./widget.js";

/** @import { Feature, Painter } from "../feature.js" */

/** @type {Painter} */
function paintEmbed(node, paint) {
  paint.replace(node, new Rendered(paint.text(node)));
  return false;
}

/** @type {Feature} */
export const rendered = { painters: { Image: paintEmbed, Embed: paintEmbed }, extension: excerpts };
