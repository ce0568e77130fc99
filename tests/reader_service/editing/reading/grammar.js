// The editor's grammar on a blank page, for the tests to call.
import { ensureSyntaxTree, syntaxTree } from "@codemirror/language";
import { EditorState } from "@codemirror/state";

import { noteLanguage, parseNote } from "../../../../reader_service/web/editor/syntax/language.js";

function plain(node, place = (position) => position) {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(plain(child, place));
  return [node.name, place(node.from), place(node.to), children];
}

/** With positions in code points, as Python counts them. */
function read(text, reading) {
  const places = [];
  for (const [index, character] of [...text, " "].entries()) places.push(...Array(character.length).fill(index));
  return plain(parseNote(text, reading).topNode, (position) => places[position]);
}

const stateOf = (doc, reading) => EditorState.create({ doc, extensions: noteLanguage(reading) });

/** The first text whose tree, after the edits so far, is not that of a fresh parse. An edit's place is a fraction. */
function firstStale(text, edits, reading) {
  let state = stateOf(text, reading);
  for (const [place, removed, insert] of edits) {
    const [before, from] = [state.doc.toString(), Math.round(place * state.doc.length)];
    state = state.update({ changes: { from, to: Math.min(from + removed, state.doc.length), insert } }).state;
    const after = state.doc.toString();
    const [kept, fresh] = [syntaxTree(state), parseNote(after, reading)].map((tree) => plain(tree.topNode));
    if (JSON.stringify(kept) !== JSON.stringify(fresh)) return { before, after };
  }
  return null;
}

/** The text of each block, or item of a list, that an edit causes to be read again. */
function readAgain(text, changes, reading) {
  const blocks = (state) =>
    ensureSyntaxTree(state, state.doc.length)
      .topNode.getChildren("Block")
      .flatMap((block) => (block.name.endsWith("List") ? block.getChildren("ListItem") : [block]));
  const before = stateOf(text, reading);
  const [old, { state }] = [new Set(blocks(before).map(({ tree }) => tree)), before.update({ changes })];
  return blocks(state).flatMap(({ tree, from, to }) => (old.has(tree) ? [] : [state.sliceDoc(from, to)]));
}

/** How many characters the patterns pass over, which unlike a time is the same on a busy machine. */
function work(text, reading) {
  const { exec } = RegExp.prototype;
  let passed = 0;
  RegExp.prototype.exec = function (subject) {
    const from = this.global || this.sticky ? this.lastIndex : 0;
    const match = exec.call(this, subject);
    passed += 1 + (match ? match.index + match[0].length - from : this.sticky ? 0 : subject.length - from);
    return match;
  };
  try {
    parseNote(text, reading);
  } finally {
    RegExp.prototype.exec = exec;
  }
  return passed;
}

window.grammar = { read, firstStale, readAgain, work, parseNote, stateOf };
