// Obsidian's rules with MkDocs' among them, less those of the extensions that a project does without.
import { OBSIDIAN, TEXT, TEXT_AND_QUOTES } from "../obsidian.js";
import { definedTerms, definitionMarker, heading, linkDefinition, listItem } from "./blocks.js";
import * as foreign from "./foreign.js";
import { htmlBlock } from "./html.js";
import { attributeList, caret, keys, maths, shortCode, snippetEscape, subscript } from "./inline.js";

/** @import { Entry, Grammar } from "../obsidian.js" */
/** @import { InlineRule } from "../inline/state.js" */

/**
 * @param {string[]} without
 * @returns {Grammar}
 */
export function mkdocs(without) {
  const { blocks: common, inlines } = OBSIDIAN;
  /** @type {Record<string, Entry>} */
  const blocks = {
    metadata: { rule: foreign.metadata },
    callout: common.callout,
    comment: common.comment,
    snippet: { rule: foreign.snippet, starts: "-", interrupts: TEXT_AND_QUOTES },
    admonition: { rule: foreign.admonition, starts: "!?", interrupts: TEXT_AND_QUOTES },
    tabs: { rule: foreign.tabs, starts: "=", interrupts: TEXT_AND_QUOTES },
    slashes: { rule: foreign.slashBlock, starts: "/", interrupts: TEXT_AND_QUOTES },
    plugin: { rule: foreign.pluginBlock, starts: ":", interrupts: TEXT_AND_QUOTES },
    def_list: { rule: definitionMarker, starts: ":", interrupts: TEXT },
    abbr: { rule: foreign.abbreviation, starts: "*", interrupts: TEXT },
    arithmatex: { rule: foreign.formula, starts: "\\" },
    ...common,
    list: { ...common.list, rule: listItem },
    definition: { ...common.definition, rule: linkDefinition, interrupts: ["paragraph"] },
    html: { ...common.html, rule: htmlBlock },
    heading: { ...common.heading, rule: heading },
  };
  if (!without.includes("def_list")) {
    blocks.comment = { ...common.comment, rule: definedTerms(common.comment.rule) };
    blocks.paragraph = { rule: definedTerms(common.paragraph.rule) };
  }
  for (const name of without) delete blocks[name];
  if (without.includes("arithmatex")) delete blocks.maths;

  /** @type {(extension: string, ...rules: InlineRule[]) => InlineRule[]} */
  const of = (extension, ...rules) => (without.includes(extension) ? [] : rules);
  return {
    isMkDocs: true,
    blocks,
    inlines: {
      ...inlines,
      "\\": [...of("arithmatex", maths), ...inlines["\\"]],
      $: of("arithmatex", ...inlines.$),
      "#": of("tag", ...inlines["#"]),
      "=": of("mark", ...inlines["="]),
      "~": of("tilde", subscript, ...inlines["~"]),
      "^": [...inlines["^"], ...of("caret", caret)],
      "{": of("attr_list", attributeList),
      ":": of("emoji", shortCode),
      "+": of("keys", keys),
      ";": [snippetEscape],
    },
    syntaxStart: new RegExp(`${OBSIDIAN.syntaxStart.source}|[{:+;]`, "g"),
  };
}
