// The surface for when the bundle is missing: a plain text area, with the same interface.
import { element } from "./publish-elements.js";
import { say } from "./publish-words.js";

export function createTextArea(parent, { text, onChange, upload }) {
  const area = element("textarea.editor-textarea", { value: text, ariaLabel: say("text"), spellcheck: false });
  // A text area turns a lone carriage return into a line feed, so it is not asked until something is typed.
  let current = text;
  let hasCaret = false;

  function changed() {
    current = area.value;
    onChange();
  }

  function receive(event, { files }) {
    if (!files.length || area.readOnly) return;
    event.preventDefault();
    addFiles([...files]);
  }

  async function addFiles(files) {
    for (const file of files) {
      const embed = await upload(file).catch(() => null);
      if (embed === null) continue;
      const at = hasCaret ? area.selectionEnd : area.value.length;
      area.setRangeText(hasCaret ? embed : `${area.value.endsWith("\n") ? "" : "\n"}\n${embed}\n`, at, at, "end");
      changed();
    }
  }

  const surface = {
    mode: "source",
    composing: false,
    text: () => current,
    async setText(next) {
      area.value = current = next;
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
