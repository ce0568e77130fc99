// What opens at a link: the link box, or a bar that shows where the link leads.
import { StateEffect, StateField } from "@codemirror/state";
import { showTooltip } from "@codemirror/view";
import { ExternalLink, Pencil, Unlink } from "lucide";

import { findPages } from "../../completion.js";
import { context, say } from "../../context.js";
import { element, iconButton } from "../elements.js";
import { outsideAddress, runsCode } from "./address.js";
import { isNamed, linkBox } from "./box.js";
import { selectedLink } from "./link.js";
import { labelSpan, removeLink } from "./write.js";

/** @import { StateEffectType } from "@codemirror/state" */
/** @import { EditorView, Tooltip, TooltipView } from "@codemirror/view" */
/** @import { Link } from "./link.js" */

/** @type {StateEffectType<boolean>} */
const toggleBox = StateEffect.define();

/** @param {EditorView} view */
export const openBox = (view) => view.dispatch({ effects: toggleBox.of(true), scrollIntoView: true });

/**
 * Opens the link in a new tab, so that the editor stays.
 * @param {EditorView} view
 * @param {Link} link
 */
export async function follow({ state }, { address, isWiki }) {
  const [name] = address.split("#");
  const isOutside = !isWiki && /^(?:[a-z][a-z\d+.-]*:|www\.|\S+@)/i.test(address);
  const wanted = name.replace(/^[./]+/, "").replaceAll("%20", " ");
  const found = isOutside || !wanted ? [] : await findPages(state, wanted.replace(/\.md$/, ""));
  const page = found.find((one) => isNamed(one, wanted));
  const pageUrl = page && `/workspace/docs/${page.detail.split("/").map(encodeURIComponent).join("/")}.md`;
  const url = isOutside ? outsideAddress(address) : pageUrl;
  if (url && !runsCode(url)) window.open(url, "_blank", "noopener");
  else state.facet(context).notify(say(state, name ? "link_unopened" : "link_here"));
}

/**
 * @param {EditorView} view
 * @returns {TooltipView}
 */
function createBox(view) {
  function close() {
    view.dispatch({ effects: toggleBox.of(false) });
    view.focus();
  }
  // The selection stays while the box is open, and follows any change from elsewhere.
  return linkBox(view, () => selectedLink(view.state) ?? labelSpan(view.state), close);
}

/**
 * @param {Link} link
 * @returns {Tooltip}
 */
function bar(link) {
  /** @param {EditorView} view */
  function create(view) {
    const { state } = view;
    const changes = [
      iconButton(Pencil, say(state, "link_edit"), () => openBox(view)),
      iconButton(Unlink, say(state, "link_remove"), () => removeLink(view, link)),
    ];
    const dom = element(
      "div",
      { className: "surface-link-bar" },
      element("span", {}, link.address.replace(/^mailto:/, "")),
      iconButton(ExternalLink, say(state, "link_open"), () => follow(view, link)),
      ...(state.readOnly ? [] : changes),
    );
    return { dom };
  }
  return { pos: link.from, create };
}

/** @type {StateField<Tooltip | null>} */
export const popup = StateField.define({
  create: () => /** @type {Tooltip | null} */ (null),
  update(old, transaction) {
    const { state, changes, docChanged } = transaction;
    const toggle = transaction.effects.find((effect) => effect.is(toggleBox));
    if (toggle) return toggle.value ? { pos: state.selection.main.from, create: createBox } : null;
    if (transaction.isUserEvent("select")) {
      const link = selectedLink(state);
      return link && bar(link);
    }
    if (old?.create !== createBox || state.readOnly) return docChanged || transaction.selection ? null : old;
    if (transaction.isUserEvent("input") || transaction.isUserEvent("control")) return null;
    return docChanged ? { ...old, pos: changes.mapPos(old.pos) } : old;
  },
  provide: (field) => showTooltip.from(field),
});
