// Keeps the drawing in step with the text. Only the blocks that changed, or that the selection is in, are drawn again.
import { syntaxTree } from "@codemirror/language";
import { Facet, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

import { Paint } from "./paint.js";

/** @import { ChangeSet, EditorState, Range, RangeValue, Transaction } from "@codemirror/state" */
/** @import { BlockWrapper, DecorationSet } from "@codemirror/view" */
/** @import { StateEffectType } from "@codemirror/state" */
/** @import { Tree } from "@lezer/common" */
/** @import { Painter } from "./feature.js" */
/** @import { Span } from "./paint.js" */

/** @typedef {Span & {tree: Tree | null, list?: Span}} Block A block of the note itself, or one of its items or rows. */
/**
 * @typedef {object} Drawing
 * @property {Block[]} blocks
 * @property {DecorationSet} styles
 * @property {DecorationSet} hidden
 * @property {DecorationSet} tall Those of the hidden ranges that decide how high the note is.
 * @property {RangeSet<BlockWrapper>} wrappers
 */

/** @type {StateEffectType<Span | null>} Draws the blocks that touch a span again, or with null all of them. */
export const repaint = StateEffect.define();

/** @type {Facet<Record<string, Painter>, Map<string, Painter[]>>} */
export const painters = Facet.define({
  combine(groups) {
    const byNode = new Map();
    for (const [name, painter] of groups.flatMap(Object.entries))
      byNode.set(name, [...(byNode.get(name) ?? []), painter]);
    return byNode;
  },
});

/**
 * @param {Tree} tree
 * @returns {Block[]}
 */
function blocksOf(tree) {
  const blocks = [];
  const cursor = tree.cursor();
  for (let more = cursor.firstChild(); more; more = cursor.nextSibling()) {
    const { from, to, name } = cursor;
    if ((name.endsWith("List") || name === "Table") && cursor.firstChild()) {
      const list = { from, to };
      do blocks.push({ from: cursor.from, to: cursor.to, tree: cursor.tree, list });
      while (cursor.nextSibling());
      cursor.parent();
    } else blocks.push({ from, to, tree: cursor.tree });
  }
  return blocks;
}

/**
 * The parser reuses the tree of a block that it need not read again, so what lies between the shared ones has changed.
 * @param {Block[]} before
 * @param {Block[]} after
 * @param {Transaction} transaction
 * @returns {Span}
 */
function changedSpan(before, after, { changes, state }) {
  /** @type {(old: Block, now: Block) => boolean} */
  const isKept = (old, now) =>
    old.tree === now.tree && !changes.touchesRange(old.from, old.to) && changes.mapPos(old.from) === now.from;
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && isKept(before[head], after[head])) head++;
  while (head + tail < most && isKept(before[before.length - tail - 1], after[after.length - tail - 1])) tail++;
  const [from, to] = [head ? after[head - 1].to : 0, tail ? after[after.length - tail].from : state.doc.length];
  // An item's number depends on those before it, so the rest of a list is drawn again if its start or its length changed.
  const [old, now] = [before[head]?.list, after[head]?.list];
  const isInOneList = old && now && before.at(-tail - 1)?.list === old && after.at(-tail - 1)?.list === now;
  const keepsNumbers =
    isInOneList && before.length === after.length && now.from === old.from && now.from < after[head].from;
  return { from, to: keepsNumbers ? to : (after[after.length - tail]?.list?.to ?? to) };
}

/**
 * @param {EditorState} state
 * @param {Range<Decoration>} range
 */
const isTall = ({ doc }, { from, to, value: { spec } }) =>
  spec.block || spec.role === "widget" || to > doc.lineAt(from).to;

/**
 * After each key the view compares every range that it is told to hide, so it is told only of the marks that it draws.
 * @param {EditorView} view
 * @param {DecorationSet} hidden
 */
function marksInView({ state, viewport }, hidden) {
  const { anchor, head } = state.selection.main;
  /** @type {Range<Decoration>[]} */
  const marks = [];
  for (const span of joined([viewport, state.doc.lineAt(anchor), state.doc.lineAt(head)])) {
    hidden.between(span.from, span.to, (from, to, value) => void marks.push(value.range(from, to)));
  }
  return Decoration.set(
    marks.filter((mark) => !isTall(state, mark)),
    true,
  );
}

/**
 * @param {Drawing} drawing
 * @param {EditorState} state
 * @param {Span} span
 * @returns {Drawing}
 */
function redraw({ blocks, styles, hidden, tall, wrappers }, state, span) {
  const { doc } = state;
  const touched = blocks.filter(({ from, to }) => from <= span.to && to >= span.from);
  const from = doc.lineAt(Math.min(span.from, touched[0]?.from ?? span.from)).from;
  const to = doc.lineAt(Math.max(span.to, touched.at(-1)?.to ?? span.to)).to;
  const [paint, byNode] = [new Paint(state, { from, to }), state.facet(painters)];
  syntaxTree(state).iterate({
    from,
    to,
    enter: (node) =>
      !byNode
        .get(node.name)
        ?.map((painter) => painter(node.node, paint))
        .includes(false),
  });

  /** @type {<T extends RangeValue>(set: RangeSet<T>, add: Range<T>[]) => RangeSet<T>} */
  const renew = (set, painted) => {
    const add = painted.filter((range) => range.to >= from && range.from <= to);
    return set.update({ add, sort: true, filter: () => false, filterFrom: from, filterTo: to });
  };
  return {
    blocks,
    styles: renew(styles, paint.styles),
    hidden: renew(hidden, paint.hidden),
    tall: renew(
      tall,
      paint.hidden.filter((range) => isTall(state, range)),
    ),
    wrappers: renew(wrappers, paint.wrappers),
  };
}

/**
 * @param {EditorState} state
 * @returns {Drawing}
 */
function draw(state) {
  const { empty } = RangeSet;
  const blank = { blocks: blocksOf(syntaxTree(state)), styles: empty, hidden: empty, tall: empty, wrappers: empty };
  return redraw(blank, state, { from: 0, to: state.doc.length });
}

/**
 * @param {Span[]} spans
 * @returns {Span[]}
 */
function joined(spans) {
  /** @type {Span[]} */
  const apart = [];
  for (const { from, to } of spans.sort((one, other) => one.from - other.from)) {
    const last = apart.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else apart.push({ from, to });
  }
  return apart;
}

/**
 * A word that is half composed can undo the marks beside it. They stay as drawn until the guard has mended them.
 * @param {DecorationSet} hidden
 * @param {Transaction} transaction
 */
function composesBesideMark(hidden, transaction) {
  if (!transaction.isUserEvent("input.type.compose") || transaction.effects.some((one) => one.is(repaint)))
    return false;
  let found = false;
  transaction.changes.iterChangedRanges((from, to) =>
    hidden.between(from, to, (_from, _to, { spec }) => {
      found ||= ["open", "close", "mark"].includes(spec.role);
    }),
  );
  return found;
}

/**
 * Moves the hidden ranges with a change, without drawing them again. Those around it are now further from their partners.
 * @param {Drawing} drawing
 * @param {ChangeSet} changes
 */
function stretched({ blocks, hidden }, changes) {
  /** @type {Range<Decoration>[]} */
  const add = [];
  /** @type {Set<Decoration>} */
  const stale = new Set();
  for (const block of blocks.filter(({ from, to }) => changes.touchesRange(from, to))) {
    hidden.between(block.from, block.to, (start, end, decoration) => {
      const { spec } = decoration;
      const [from, to] = [changes.mapPos(start, 1), changes.mapPos(end, -1)];
      if (!spec.partner || from >= to) return;
      const partner = {
        from: changes.mapPos(start + spec.partner.from, 1) - from,
        to: changes.mapPos(start + spec.partner.to, -1) - from,
      };
      stale.add(decoration);
      add.push(Decoration.replace({ ...spec, partner }).range(from, to));
    });
  }
  return hidden.map(changes).update({ add, sort: true, filter: (_from, _to, decoration) => !stale.has(decoration) });
}

export const drawing = StateField.define({
  create: draw,
  update(old, transaction) {
    const { changes, startState, state } = transaction;
    /** @type {Span[]} */
    const spans = [];
    for (const effect of transaction.effects) {
      if (effect.is(repaint)) spans.push(effect.value ?? { from: 0, to: state.doc.length });
    }
    if (state.readOnly !== startState.readOnly) return draw(state);
    if (transaction.selection) spans.push(startState.selection.main.map(changes), state.selection.main);
    let next = old;
    if (transaction.docChanged || syntaxTree(state) !== syntaxTree(startState)) {
      const blocks = blocksOf(syntaxTree(state));
      const [styles, hidden] = [old.styles.map(changes), old.hidden.map(changes)];
      next = { blocks, styles, hidden, tall: old.tall.map(changes), wrappers: old.wrappers.map(changes) };
      if (composesBesideMark(old.hidden, transaction)) return { ...next, hidden: stretched(old, changes) };
      spans.push(changedSpan(old.blocks, blocks, transaction));
    }
    return joined(spans).reduce((done, span) => redraw(done, state, span), next);
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ tall }) => tall),
    EditorView.decorations.of((view) => marksInView(view, view.state.field(field).hidden)),
    EditorView.decorations.from(field, ({ styles }) => styles),
    EditorView.blockWrappers.from(field, ({ wrappers }) => wrappers),
    EditorView.atomicRanges.of(({ state }) => state.field(field).hidden),
  ],
});
