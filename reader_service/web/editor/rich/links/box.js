// The link box: a label, and an address or a page that is found as it is typed.
import { findPages } from "../../completion.js";
import { say } from "../../context.js";
import { element } from "../elements.js";
import { isSurelyOutside, outsideAddress, runsCode } from "./address.js";
import { shownText, writeLink } from "./write.js";

/** @import { EditorView, TooltipView } from "@codemirror/view" */
/** @import { Page } from "../../completion.js" */
/** @import { Span } from "../paint.js" */
/** @import { Link } from "./link.js" */

const LONGEST_ADDRESS = 4000;
const LONGEST_NAME = 200;
const MOST_PAGES = 6;

/**
 * @param {Page} page
 * @param {string} typed
 */
export function isNamed({ label, detail, link }, typed) {
  const wanted = typed.toLowerCase().replace(/\.md(?=#|$)/, "");
  return [label, detail, link, detail.split("/").at(-1)].some((name) => name?.toLowerCase() === wanted);
}

/**
 * @param {EditorView} view
 * @param {() => Span | Link} place Where the link is by now.
 * @param {() => void} close
 * @returns {TooltipView}
 */
export function linkBox(view, place, close) {
  const { state } = view;
  const first = place();
  const link = "address" in first ? first : null;
  const words = link ? link.label : first;
  const oldLabel = words ? shownText(state, words).replaceAll("\n", " ") : "";
  const label = element("input", { value: oldLabel, maxLength: LONGEST_ADDRESS });
  const address = element("input", {
    value: link?.address ?? "",
    maxLength: LONGEST_ADDRESS,
    placeholder: say(state, "link_example"),
    role: "combobox",
    autocapitalize: "off",
    spellcheck: false,
  });
  const list = element("ul", { role: "listbox", id: "surface-link-pages", ariaLabel: say(state, "suggestions") });
  const problem = element("p", { role: "alert" });
  address.setAttribute("aria-controls", list.id);

  /** @type {Page[]} */
  let pages = [];
  let [chosen, search, unknown] = [-1, Promise.resolve(), ""];

  /** @param {number} index */
  function highlight(index) {
    chosen = index;
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = `${at === index}`;
    address.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
    address.ariaExpanded = `${pages.length > 0}`;
  }

  async function suggest() {
    const typed = address.value.trim();
    const isName = typed && typed.length <= LONGEST_NAME && !isSurelyOutside(typed);
    const found = isName ? await findPages(view.state, typed.replace(/\.md(?=#|$)/i, "")) : [];
    if (typed !== address.value.trim()) return;
    pages = found.slice(0, MOST_PAGES);
    const options = pages.map((page, index) => {
      const properties = { role: "option", id: `${list.id}-${index}`, onclick: () => linkTo(page) };
      return element("li", properties, page.label, element("small", {}, page.detail));
    });
    list.replaceChildren(...options);
    const named = pages.findIndex((page) => isNamed(page, typed));
    highlight(named >= 0 || outsideAddress(typed) || !pages.length ? named : 0);
  }

  /**
   * @param {import("./write.js").Destination | null} destination
   * @param {string} fallback The label, if there is none.
   */
  function finish(destination, fallback) {
    const [typed, where] = [label.value.trim(), place()];
    close();
    writeLink(view, where, typed && label.value === oldLabel ? null : typed || fallback, destination);
  }

  /** @param {Page} page */
  function linkTo(page) {
    const [name] = page.link.split("|");
    const isPlain = name.includes("#") || name.toLowerCase() === address.value.trim().toLowerCase();
    finish({ address: name, isPage: true }, isPlain ? "" : page.label);
  }

  async function submit() {
    await search;
    const typed = address.value.trim();
    if (!form.isConnected) return;
    if (typed === link?.address) return finish(null, "");
    if (chosen >= 0) return linkTo(pages[chosen]);
    const outside = outsideAddress(typed);
    if (outside && !runsCode(outside))
      return finish({ address: outside, isPage: false }, typed.replace(/^mailto:/, ""));
    if (typed === unknown && typed) return finish({ address: typed, isPage: !/^\.*\//.test(typed) }, "");
    const isName = typed && !outside && !/[[\]|]|%%|<!--/.test(typed);
    unknown = isName ? typed : "";
    problem.textContent = say(state, isName ? "link_unknown" : "link_invalid", { name: typed });
  }

  const form = element(
    "form",
    { className: "surface-link-box", ariaLabel: say(state, "link") },
    element("label", {}, say(state, "link_address"), address),
    list,
    element("label", {}, say(state, "link_label"), label),
    problem,
    element(
      "div",
      {},
      element("button", { type: "button", className: "button", onclick: close }, say(state, "link_cancel")),
      element("button", { className: "button primary" }, say(state, "link_apply")),
    ),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  form.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.target !== address) return;
    event.preventDefault();
    highlight(Math.max(-1, Math.min(chosen + step, pages.length - 1)));
  });
  address.addEventListener("input", () => {
    problem.textContent = "";
    search = suggest();
  });
  highlight(-1);
  return { dom: form, mount: () => address.select() };
}
