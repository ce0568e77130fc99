// A block's text as the server gives it. A node is a string, or a span: {kind, open, close, children}.
// Offsets count the characters that are shown, so not those of `open` and `close`.

export const MARKERS = { bold: "**", italic: "*", highlight: "==", strike: "~~", code: "`" };
const EMPHASIS = new Set(["bold", "italic", "highlight", "strike"]);
const EDGE_SPACES = /^([ \t\n\u00a0\u3000]*)(.*?)([ \t\n\u00a0\u3000]*)$/s;
const WORD_START = /^[\p{L}\p{N}]/u;
const WORD_END = /[\p{L}\p{N}]$/u;

export const isText = (node) => typeof node === "string";
export const isEmphasis = (node) => EMPHASIS.has(node.kind);
export const shownText = (nodes) => nodes.map((node) => (isText(node) ? node : shownText(node.children))).join("");
export const lengthOf = (nodes) => shownText(nodes).length;

export function toMarkdown(nodes) {
  return nodes.map((node, at) => (isText(node) ? node : spanToMarkdown(node, nodes[at - 1], nodes[at + 1]))).join("");
}

function spanToMarkdown(span, previous, next) {
  const inner = toMarkdown(span.children);
  if (!inner) return "";
  if (span.kind === "code") return fenced(inner, span.open);
  if (!isEmphasis(span)) return span.open + inner + span.close;
  // Markers work only against a word, and `_` not within one.
  const [, before, words, after] = EDGE_SPACES.exec(inner);
  const joinsPrevious = !before && isText(previous) && WORD_END.test(previous);
  const joinsNext = !after && isText(next) && WORD_START.test(next);
  const marker = joinsPrevious || joinsNext ? MARKERS[span.kind] : span.open;
  return words ? before + marker + words + marker + after : inner;
}

function fenced(code, backticks) {
  const runs = code.match(/`+/g) ?? [];
  let fence = backticks;
  while (runs.includes(fence)) fence += "`";
  const space = code.startsWith("`") || code.endsWith("`") ? " " : "";
  return fence + space + code + space + fence;
}

/** Each node, with the offsets at which it starts and ends. */
export function* placed(nodes) {
  let start = 0;
  for (const node of nodes) {
    const end = start + lengthOf([node]);
    yield { node, start, end };
    start = end;
  }
}

/** A span that is cut keeps its markers on both sides. */
export function slice(nodes, from, to = Infinity) {
  return [...placed(nodes)].flatMap(({ node, start, end }) => {
    if (Math.max(start, from) >= Math.min(end, to)) return [];
    const within = [Math.max(from - start, 0), to - start];
    return isText(node) ? node.slice(...within) : { ...node, children: slice(node.children, ...within) };
  });
}

/** Undoes `slice`: like spans that meet become one. */
export function join(...parts) {
  return parts.reduce((left, right) => {
    const [last, first] = [left.at(-1), right[0]];
    const around = (node) => [...left.slice(0, -1), node, ...right.slice(1)];
    if (last === undefined || first === undefined || last.kind !== first.kind) return [...left, ...right];
    if (isText(last)) return around(last + first);
    if (last.kind === "link" && last.close !== first.close) return [...left, ...right];
    return around({ ...last, children: join(last.children, first.children) });
  });
}

/** One line stays within the spans that surround it. Several lines cut them, since no span outlasts a paragraph. */
export function replace(nodes, from, to, text) {
  const around = [...placed(nodes)].find(({ node, start, end }) => !isText(node) && start < from && to < end);
  if (!around || text.includes("\n")) return join(slice(nodes, 0, from), text ? [text] : [], slice(nodes, to));
  const children = replace(around.node.children, from - around.start, to - around.start, text);
  return nodes.map((node) => (node === around.node ? { ...node, children } : node));
}

/** The spans that hold the character at this offset, outermost first, each with its place in the block. */
export function spansAt(nodes, offset, base = 0) {
  const found = [...placed(nodes)].find(({ start, end }) => base + start <= offset && offset < base + end);
  if (!found || isText(found.node)) return [];
  const start = base + found.start;
  return [{ node: found.node, start, end: base + found.end }, ...spansAt(found.node.children, offset, start)];
}
