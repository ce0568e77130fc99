// The edits that Editor.js would make through its sanitiser, made on nodes instead so that no marker is lost.
import { blockToMarkdown, chained, isRich, newBlock } from "./markdown.js";
import { join, lengthOf, replace, shownText, slice } from "./nodes.js";

const isEmpty = (data) => !blockToMarkdown(data);

export function split(sheet, { block, from, to }) {
  const { data } = block;
  const [head, rest] = [slice(data.nodes, 0, from), slice(data.nodes, to)];
  const hasRest = Boolean(shownText(rest).trim());
  if (!head.length && hasRest) {
    block.update({ nodes: rest });
    sheet.insert(sheet.blocks.indexOf(block), newBlock());
    sheet.place(block, 0);
    return;
  }
  block.update({ nodes: head });
  // Either half of a paragraph may stand directly before what followed the whole.
  const key = data.kind === "paragraph" ? { key: data.key } : {};
  const next = sheet.insertAfter(block, newBlock({ ...key, nodes: hasRest ? rest : [] }));
  sheet.place(next, 0);
  next.field.scrollIntoView({ block: "nearest" });
}

/** Backspace at the block's start (step -1), or Delete at its end (step 1). */
export function merge(sheet, block, step) {
  const other = sheet.neighbour(block, step);
  if (!other) return;
  const [first, second] = step < 0 ? [other, block] : [block, other];
  const [above, below] = [first.data, second.data];
  const seam = lengthOf(above.nodes);
  if (isEmpty(below)) {
    sheet.remove(second);
    sheet.place(first, seam);
  } else if (isEmpty(above)) {
    sheet.remove(first);
    sheet.place(second, 0);
  } else if (isRich(above) && isRich(below)) {
    const { key } = above.kind === below.kind ? below : newBlock();
    first.update({ nodes: join(above.nodes, below.nodes), key });
    sheet.remove(second);
    sheet.place(first, seam);
  } else {
    sheet.place(other, step < 0 ? seam : 0);
  }
}

export function write(sheet, { block, from, to }, text) {
  const nodes = replace(block.data.nodes, from, to, text);
  // A last line break is not shown unless another follows it.
  const needsSpare = text.endsWith("\n") && from + text.length === lengthOf(nodes);
  block.update({ nodes: needsSpare ? join(nodes, ["\n"]) : nodes });
  sheet.place(block, from + text.length);
}

/** Leaves one empty paragraph in place of the blocks that are selected whole. */
export function clearSelected(sheet) {
  const { selected } = sheet;
  const empty = sheet.insertAfter(selected.at(-1), newBlock());
  for (const block of selected) sheet.remove(block);
  sheet.place(empty, 0);
}

/** Level 0 is a paragraph. */
export function setLevel(sheet, block, level) {
  const { data } = block;
  if (level === data.level) return;
  const nodes = level ? onOneLine(data.nodes) : data.nodes;
  // One `#` heading can take the place of another; anything else may run into its neighbours.
  const place = level && data.prefix.includes("#") ? { key: data.key, follows: data.follows } : {};
  block.data = newBlock({ kind: level ? "heading" : "paragraph", level, nodes, gap: data.gap, ...place });
  sheet.place(block, lengthOf(nodes));
}

const onOneLine = (nodes) =>
  nodes.map((node) => (node.children ? { ...node, children: onOneLine(node.children) } : node.replace(/ *\n */g, " ")));

/** Shows Markdown that was typed or pasted into a block as the server reads it. The text stays the same. */
export async function reread(sheet, block, service, mayRedraw) {
  const markdown = blockToMarkdown(block.data);
  const layout = markdown && (await service.layout(markdown));
  const { data } = block;
  if (!layout || !block.element.isConnected || blockToMarkdown(data) !== markdown || !mayRedraw()) return;
  const parts = chained(layout.blocks);
  if (parts.map((part) => part.gap + blockToMarkdown(part)).join("") !== markdown) return;
  if (parts[0].kind === "properties" && sheet.blocks[0] !== block) parts[0].kind = "source";
  Object.assign(parts[0], { gap: data.gap, follows: data.follows });
  parts.at(-1).key = data.key;

  const { caret } = sheet;
  block.data = parts[0];
  const last = parts.slice(1).reduce((previous, part) => sheet.insertAfter(previous, part), block);
  if (caret?.block !== block) return;
  const afterCaret = shownText(data.nodes).slice(caret.to).replace(/\n+$/, "");
  sheet.place(last, lengthOf(last.data.nodes) - afterCaret.length);
}
