// One text in either of two views. The view that is shown holds the text; there is no other copy to fall behind.
import { createRichView } from "./rich/view.js";
import { createService } from "./service.js";
import { createSourceView } from "./source-view.js";

// Past these, Editor.js makes typing lag.
const MOST_RICH_CHARACTERS = 300_000;
const MOST_RICH_BLOCKS = 1500;

export async function createSurface(element, { text, path, mode, words, onChange, upload }) {
  const service = createService(path, () => view.text());
  const options = { words, service, onChange, onFiles };
  let view;
  let diagnostics = [];
  let readOnly = false;
  let queue = Promise.resolve();

  async function onFiles(files) {
    for (const [index, file] of files.entries()) {
      // Whoever uploads has told the user of a failure.
      const embed = await upload(file).catch(() => null);
      await queue;
      if (embed) view.insert(index ? ` ${embed}` : embed);
    }
  }

  async function build(holder, wanted, content) {
    const mayBeRich = wanted === "rich" && content.length <= MOST_RICH_CHARACTERS;
    const layout = mayBeRich && (await service.layout(content));
    if (layout && layout.blocks.length <= MOST_RICH_BLOCKS) {
      const rich = await createRichView(holder, layout, options);
      if (rich.text() === content) return rich;
      rich.destroy();
    }
    return createSourceView(holder, content, options);
  }

  /** Without `replacement`, it carries over the present text, and what is typed while the new view is built. */
  async function show(wanted, replacement) {
    const content = replacement ?? view.text();
    const holder = Object.assign(document.createElement("div"), { className: "surface surface-waiting" });
    element.append(holder);
    const next = await build(holder, wanted, content);
    if (replacement === undefined && view.text() !== content) {
      discard(next);
      return show(wanted);
    }
    if (view) discard(view);
    view = next;
    holder.className = `surface surface-${view.mode}`;
    view.setReadOnly(readOnly);
    view.setDiagnostics(diagnostics);
  }

  function inTurn(step) {
    const done = queue.then(step);
    queue = done.catch(reportError);
    return done;
  }

  await show(mode, text);
  return {
    text: () => view.text(),
    setText: (replacement) => inTurn(() => show(view.mode, replacement)),
    setMode: (wanted) => inTurn(() => (wanted === view.mode ? undefined : show(wanted))),
    get mode() {
      return view.mode;
    },
    get composing() {
      return view.isComposing();
    },
    setDiagnostics(found) {
      diagnostics = found.filter(({ line }) => line);
      view.setDiagnostics(diagnostics);
    },
    setReadOnly(flag) {
      readOnly = flag;
      view.setReadOnly(flag);
    },
    addFiles: onFiles,
    goToLine: (line) => view.goToLine(line),
    focus: () => view.focus(),
  };
}

function discard(view) {
  view.destroy();
  view.holder.remove();
}
