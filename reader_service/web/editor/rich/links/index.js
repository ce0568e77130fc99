// Links: their labels alone in the text, and a box that makes and changes them.
import { EditorView } from "@codemirror/view";
import { Link as LinkIcon } from "lucide";

import { completeLink } from "../../completion.js";
import { enclosing } from "../tree.js";
import { Words } from "../widgets.js";
import { isBare, labelOf, readLink, selectedLink } from "./link.js";
import { follow, openBox, popup } from "./popups.js";
import { wideBrackets } from "./wide-brackets.js";

/** @import { Feature, Painter } from "../feature.js" */

const STYLE = { class: "surface-link" };

/** @type {Painter} */
function paintLink(node, paint) {
  const label = labelOf(node);
  if (!label) {
    // A link that shows its own address is one piece, or a slip of the finger would send it elsewhere.
    paint.replace(node, new Words(readLink(paint.state, node).text, STYLE.class));
    return false;
  }
  paint.pair({ from: node.from, to: label.from }, { from: label.to, to: node.to });
  paint.mark(label, STYLE);
  return node.name === "Link";
}

/** @type {Painter} */
function paintAutolink({ from, to }, paint) {
  paint.pair({ from, to: from + 1 }, { from: to - 1, to });
  paint.mark({ from: from + 1, to: to - 1 }, STYLE);
  return false;
}

const followOnClick = EditorView.domEventHandlers({
  mousedown(event, view) {
    const onLink = event.target instanceof Element && event.target.closest(`.${STYLE.class}`);
    if (!onLink || !(event.ctrlKey || event.metaKey) || event.button) return false;
    const link = selectedLink(
      view.state.update({ selection: { anchor: view.posAtDOM(onLink) + 1 }, filter: false }).state,
    );
    if (link) follow(view, link);
    return true;
  },
});

/** @type {Feature} */
export const links = {
  painters: {
    Link: paintLink,
    Wikilink: paintLink,
    Autolink: paintAutolink,
    URL: (node, paint) => isBare(node) && paint.mark(node, STYLE),
  },
  controls: [
    {
      id: "link",
      icon: LinkIcon,
      key: "Mod-k",
      run: openBox,
      active: (state) => enclosing(state, ["Link", "Wikilink"]) !== null,
    },
  ],
  completions: [completeLink],
  extension: [popup, followOnClick, wideBrackets],
};
