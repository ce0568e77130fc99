// Puts the trees of a note's blocks together.
import { NodeType, Tree } from "@lezer/common";

import { listsOf } from "./blocks/list.js";
import { typeOf } from "./nodes.js";

/** @typedef {{tree: Tree, from: number, list?: string}} Placed */

const BRANCHES = 24;

/** @type {WeakMap<Tree, {tree: Tree, items: Placed[]}>} By a list's first item. */
const lists = new WeakMap();

/**
 * Children are found by going through them, so many are put in groups. Lezer's `balance` is too slow for each key.
 * @param {NodeType} type
 * @param {Placed[]} children
 * @param {number} [from]
 * @param {number} [to]
 * @returns {Placed}
 */
function branch(type, children, from = children[0].from, to = endOf(children[children.length - 1])) {
  if (children.length > BRANCHES) {
    const groups = [];
    for (let first = 0; first < children.length; first += BRANCHES) {
      groups.push(branch(NodeType.none, children.slice(first, first + BRANCHES)));
    }
    return branch(type, groups, from, to);
  }
  const [trees, positions] = [children.map(({ tree }) => tree), children.map((child) => child.from - from)];
  return { tree: new Tree(type, trees, positions, to - from), from };
}

/** @param {Placed} placed */
const endOf = ({ tree, from }) => from + tree.length;

/**
 * A list whose items are all kept is kept too, which tells the rich view that it need not be drawn again.
 * @param {string} name
 * @param {Placed[]} items
 * @returns {Placed}
 */
function listOf(name, items) {
  const [{ from, tree: first }] = items;
  const old = lists.get(first);
  const shift = from - (old?.items[0].from ?? 0);
  const isKept =
    old?.items.length === items.length &&
    old.items.every((item, index) => item.tree === items[index].tree && item.from + shift === items[index].from);
  if (isKept) return { tree: old.tree, from };
  const list = branch(typeOf(name), items);
  lists.set(first, { tree: list.tree, items });
  return list;
}

/**
 * @param {Placed[]} blocks
 * @param {number} length
 */
export const documentOf = (blocks, length) => branch(typeOf("Document"), listsOf(blocks, listOf), 0, length).tree;
