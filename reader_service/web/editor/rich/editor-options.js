// The tools that Editor.js gets, and its own words.
import { blockTool, glyph } from "./block-tool.js";

const INLINE_SIGNS = {
  bold: "<b>B</b>",
  italic: "<i>I</i>",
  strike: "<s>S</s>",
  highlight: "<mark>A</mark>",
  code: "&lt;/&gt;",
  link: "↗",
};

function inlineTool(kind, title, { format, isFormatted }) {
  return class {
    static isInline = true;
    static title = title;

    render() {
      const icon = glyph(INLINE_SIGNS[kind]);
      return { icon, name: kind, toggle: true, isActive: () => isFormatted(kind), onActivate: () => format(kind) };
    }
  };
}

function messages(words) {
  const menu = words.surface_block_menu;
  return {
    ui: {
      blockTunes: { toggler: { "Click to tune": menu } },
      toolbar: { toolbox: { Add: words.surface_add } },
      popover: { Filter: words.surface_filter, "Nothing found": words.surface_nothing_found },
    },
    blockTunes: {
      delete: { Delete: words.surface_delete, "Click to delete": words.surface_confirm_delete },
      moveUp: { "Move up": words.surface_move_up },
      moveDown: { "Move down": words.surface_move_down },
    },
  };
}

export function editorOptions(words, actions) {
  const kinds = Object.keys(INLINE_SIGNS);
  const inline = kinds.map((kind) => [kind, inlineTool(kind, words[`surface_format_${kind}`], actions)]);
  const paragraph = { class: blockTool(words, actions.setLevel), inlineToolbar: kinds };
  return {
    tools: { ...Object.fromEntries(inline), paragraph },
    i18n: { messages: messages(words) },
    logLevel: "ERROR",
    minHeight: 120,
  };
}
