// Puts a stretch of a block's nodes into a span, or takes it out.
import { isEmphasis, isText, join, MARKERS, shownText, slice, spansAt } from "./nodes.js";

const isSolid = ({ node }) => !isEmphasis(node) && node.kind !== "link";

const without = (nodes, kind) =>
  nodes.reduce((kept, node) => {
    if (isText(node)) return join(kept, [node]);
    const children = without(node.children, kind);
    return node.kind === kind ? join(kept, children) : [...kept, { ...node, children }];
  }, []);

const isAll = (nodes, kind) =>
  nodes.every((node) => (isText(node) ? !node.trim() : node.kind === kind || isAll(node.children, kind)));

function wrapped(nodes, span) {
  const [only] = nodes;
  // Innermost, so that the span around it can be joined again to its other parts.
  if (nodes.length === 1 && !isText(only) && !isSolid({ node: only })) {
    return [{ ...only, children: wrapped(only.children, span) }];
  }
  return [{ ...span, children: span.kind === "code" ? [shownText(nodes)] : nodes }];
}

/** Markers within code or a wikilink would be read as part of it, so the stretch grows to hold all of one. */
function rewrite(nodes, from, to, change) {
  const start = spansAt(nodes, from).find(isSolid)?.start ?? from;
  const end = spansAt(nodes, to - 1).find(isSolid)?.end ?? to;
  return join(slice(nodes, 0, start), change(slice(nodes, start, end)), slice(nodes, end));
}

export const hasFormat = (nodes, from, to, kind) => from < to && isAll(slice(nodes, from, to), kind);

export function toggleFormat(nodes, from, to, kind) {
  const span = { kind, open: MARKERS[kind], close: MARKERS[kind] };
  const toggle = (part) => (isAll(part, kind) ? without(part, kind) : wrapped(without(part, kind), span));
  return rewrite(nodes, from, to, toggle);
}

/** An empty destination removes the link. */
export function setLink(nodes, from, to, destination) {
  const span = { kind: "link", open: "[", close: `](${destination})` };
  const relink = (part) => (destination ? wrapped(without(part, "link"), span) : without(part, "link"));
  return rewrite(nodes, from, to, relink);
}
