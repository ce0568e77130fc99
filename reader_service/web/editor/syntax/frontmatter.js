// The properties that open a note, found as in site_builder/source/frontmatter.py.
import { yamlLanguage } from "@codemirror/lang-yaml";
import { MountedTree, NodeProp, Tree } from "@lezer/common";

import { node, treeOf } from "./nodes.js";
import { endOf, exec, skip } from "./text.js";

/** @import { Node } from "./nodes.js" */

const OPENING = /(?:[^\S\n]*\n)* {0,3}(-{3,})[^\S\n]*\n/y;
const CLOSING = /\n(-{3,})[^\S\n]*(?![^\n])/g;
// A URL and a time of day have a colon too. A name of several words counts only with a space after its colon.
const PROPERTY =
  /^[ \t{"']*[\p{L}\p{N}_](?:[\p{L}\p{N}_.-]*["']?(?::(?!\/\/|(?<=\d:)\d)|：)|[\p{L}\p{N}_ ./()-]{0,63}["']?:(?!\S))/mu;
const VETO = /^[ \t"'-]*(?:publish|draft|visibility|status)[ \t"']*[:：=]/im;
// YAML's parser takes quadratic time on the likes of `a: a: a:`.
const MOST_COLOURED = 4000;

/**
 * Prose between two rules is no frontmatter, and neither is one that is never closed.
 * @param {string} text
 * @returns {Node | null}
 */
export function findFrontmatter(text) {
  const opening = exec(OPENING, text, 0);
  const closing = opening && exec(CLOSING, text, endOf(opening) - 1);
  if (!opening || !closing) return null;
  const block = text.slice(endOf(opening), closing.index);
  if (block.trim() && !PROPERTY.test(block) && !VETO.test(block)) return null;
  const marks = [text.indexOf("-"), closing.index + 1].map((from) =>
    node("FrontmatterMark", from, skip(text, from, "-")),
  );
  return node("Frontmatter", marks[0].from, marks[1].to, marks);
}

/**
 * What lies between the marks is mounted as YAML, which colours it.
 * @param {Node} frontmatter
 * @param {string} text
 */
export function frontmatterTree(frontmatter, text) {
  const { type, children, positions, length } = treeOf(frontmatter);
  const from = frontmatter.children[0].to;
  const to = Math.min(frontmatter.children[1].from, from + MOST_COLOURED);
  const overlay = [{ from: from - frontmatter.from, to: to - frontmatter.from }];
  const yaml = new MountedTree(yamlLanguage.parser.parse(text.slice(from, to)), overlay, yamlLanguage.parser);
  return new Tree(type, children, positions, length, [[NodeProp.mounted, yaml]]);
}
