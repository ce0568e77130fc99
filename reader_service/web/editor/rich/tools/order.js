// Where each control is offered.

export const STYLES = ["text", "heading_1", "heading_2", "heading_3", "heading_4"];

const LISTS = ["bullets", "numbers", "checklist"];
const FORMATS = ["bold", "italic", "strike", "highlight", "code"];

export const GROUPS = [
  [...FORMATS, "link"],
  [...LISTS, "outdent", "indent"],
  ["undo", "redo"],
];

export const INSERTS = [
  ...["table", "image", "quote", "callout", "comment", "code_block", "divider", "footnote"],
  ...["maths", "maths_block", "diagram", "embed", "query", "property"],
];

export const SLASHED = [...STYLES.slice(1), ...LISTS, ...INSERTS, "link", ...FORMATS, "text"];
