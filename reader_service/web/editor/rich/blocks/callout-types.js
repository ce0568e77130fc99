// The kinds of callout, as in site_builder/markdown/rules/callout.py.

/** @type {Record<string, string[]>} With their other names. */
export const TYPES = {
  note: [],
  abstract: ["summary", "tldr"],
  info: [],
  todo: [],
  tip: ["hint", "important"],
  success: ["check", "done"],
  question: ["help", "faq"],
  warning: ["caution", "attention"],
  failure: ["fail", "missing"],
  danger: ["error"],
  bug: [],
  example: [],
  quote: ["cite"],
};

/** @param {string} mark Such as `[!tip|wide]-`. */
export function readCallout(mark) {
  const typed = mark.slice(2, mark.search(/[|\]]/));
  const name = typed.trim().toLowerCase();
  return {
    typed,
    type: Object.keys(TYPES).find((type) => type === name || TYPES[type].includes(name)) ?? "note",
    title: name.replaceAll("-", " ").replace(/^./u, (first) => first.toUpperCase()),
    fold: mark.slice(mark.indexOf("]") + 1),
  };
}
