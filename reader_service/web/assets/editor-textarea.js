// The surface for when the bundle is missing: a plain text area, with the same interface.
import { carryOffset } from "./editor-offsets.js";
import { followEdit } from "./editor-places.js";
import { element } from "./publish-elements.js";
import { say } from "./publish-words.js";

const FRONTMATTER = /^---[ \t]*\n(?:.*\n)*?---[ \t]*$/my;
const LOOK_AGAIN_MS = 50;

export function createTextArea(parent, { text, onChange, upload }) {
  const area = element("textarea.editor-textarea", { value: text, ariaLabel: say("text"), spellcheck: false });
  // A text area turns a lone carriage return into a line feed, so it is not asked until something is typed.
  let current = text;
  let hasCaret = false;

  // Where the files that are on their way will go, the earliest first, in the text that was last seen.
  const places = [];
  let seen = area.value;

  function movePlaces(follow) {
    for (const place of places) place.at = follow(seen, area.value, place.at, area.selectionEnd);
    seen = area.value;
  }

  function changed() {
    movePlaces(followEdit);
    current = area.value;
    onChange();
  }

  function receive(event, { files }) {
    if (!files.length || area.readOnly) return;
    event.preventDefault();
    addFiles([...files]);
  }

  function insertion({ at, isApart }, embed) {
    const { value } = area;
    FRONTMATTER.lastIndex = 0;
    if (!isApart && at > (FRONTMATTER.exec(value)?.[0].length ?? -1)) {
      return [at, `${value.endsWith("]]", at) ? " " : ""}${embed}${value.startsWith("![[", at) ? " " : ""}`];
    }
    const lead = /(^|\n\n)$/.test(value) ? "" : value.endsWith("\n") ? "\n" : "\n\n";
    return [value.length, `${lead}${embed}\n`];
  }

  function insert(place, embed) {
    const [at, text] = insertion(place, embed);
    const { selectionStart: start, selectionEnd: end, selectionDirection } = area;
    const moved = (position, yields) => (position > at || (position === at && yields) ? position + text.length : position);
    const isInLine = !text.startsWith("\n");
    area.setRangeText(text, at, at);
    area.setSelectionRange(moved(start, isInLine), moved(end, isInLine && start === end), selectionDirection);
    for (const [index, other] of places.entries()) other.at = moved(other.at, index > places.indexOf(place));
    seen = area.value;
    changed();
  }

  async function addFiles(files) {
    const held = files.map((file) => ({ file, at: area.selectionEnd, isApart: !hasCaret }));
    places.push(...held);
    for (const place of held) {
      const embed = await upload(place.file).catch(() => null);
      while (surface.composing || area.readOnly) await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
      if (embed !== null) insert(place, embed);
      places.splice(places.indexOf(place), 1);
    }
  }

  const surface = {
    mode: "source",
    composing: false,
    text: () => current,
    async setText(next) {
      const { value, selectionStart: start, selectionEnd: end, selectionDirection, scrollTop } = area;
      area.value = current = next;
      area.setSelectionRange(...[start, end].map((at) => carryOffset(value, area.value, at)), selectionDirection);
      area.scrollTop = scrollTop;
      movePlaces(carryOffset);
    },
    async setMode() {},
    addFiles,
    setDiagnostics() {},
    goToLine(line) {
      const lines = area.value.split("\n");
      const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
      area.blur();
      area.setSelectionRange(start, start);
      area.focus();
    },
    setReadOnly(flag) {
      area.readOnly = flag;
    },
    focus: () => area.focus(),
  };

  area.addEventListener("input", changed);
  area.addEventListener("focus", () => (hasCaret = true));
  area.addEventListener("compositionstart", () => (surface.composing = true));
  area.addEventListener("compositionend", () => (surface.composing = false));
  // Office programs put a picture of copied text beside the text.
  area.addEventListener(
    "paste",
    (event) => event.clipboardData.types.includes("text/plain") || receive(event, event.clipboardData),
  );
  area.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  parent.replaceChildren(area);
  return surface;
}
