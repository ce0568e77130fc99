// Asks where a link should lead.
import { placeAtSelection } from "./field.js";
import { setLink } from "./formatting.js";
import { spansAt } from "./nodes.js";

const HAS_TITLE = /\s["'(].*["')]$/;

/** A space or a bracket would end the destination early. */
const asDestination = (typed) =>
  HAS_TITLE.test(typed) || typed.startsWith("<") || !/[ ()]/.test(typed) ? typed : `<${typed}>`;

export function askForLink({ sheet, holder, words, edit }, caret) {
  const { block } = caret;
  const link = spansAt(block.data.nodes, caret.from).find(({ node }) => node.kind === "link");
  const [from, to] = link ? [link.start, Math.max(link.end, caret.to)] : [caret.from, caret.to];
  if (from === to) return;
  const present = /^\]\((.*)\)$/s.exec(link?.node.close)?.[1] ?? "";

  const input = Object.assign(document.createElement("input"), { className: "surface-link", value: present });
  Object.assign(input, { placeholder: words.surface_link_address, ariaLabel: words.surface_link_address });
  Object.assign(input, { inputMode: "url", enterKeyHint: "done", autocapitalize: "off", spellcheck: false });
  holder.append(input);
  placeAtSelection(input, holder);
  input.focus();
  input.addEventListener("blur", () => input.remove());
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    const typed = input.value.trim();
    edit(() => {
      if (event.key === "Enter" && typed !== present) {
        block.update({ nodes: setLink(block.data.nodes, from, to, asDestination(typed)) });
      }
      sheet.place(block, to);
    });
  });
}
