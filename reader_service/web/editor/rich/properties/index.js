// The frontmatter as a form of typed properties.
import { Prec } from "@codemirror/state";
import { EditorView, keymap, WidgetType } from "@codemirror/view";
import { ListPlus } from "lucide";

import { element } from "../elements.js";
import { bodyGuard } from "./body.js";
import { Form } from "./form.js";
import { addFrontmatter, frontmatterOf, yamlOf } from "./frontmatter.js";

/** @import { Feature } from "../feature.js" */

const ROW_HEIGHT = 34;

/** @type {WeakMap<EditorView, Form>} It outlives its widget, which goes when it is scrolled far out of sight. */
const forms = new WeakMap();

/** @param {EditorView} view */
function formOf(view) {
  const form = forms.get(view) ?? new Form(view);
  forms.set(view, form);
  return form;
}

class FormWidget extends WidgetType {
  /**
   * @param {string} yaml
   * @param {boolean} readOnly
   */
  constructor(yaml, readOnly) {
    super();
    this.yaml = yaml;
    this.readOnly = readOnly;
  }

  /** @param {FormWidget} other */
  eq({ yaml, readOnly }) {
    return yaml === this.yaml && readOnly === this.readOnly;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const form = formOf(view);
    form.show();
    return element("div", {}, form.dom);
  }

  /** @type {(dom: HTMLElement, view: EditorView) => boolean} */
  updateDOM(_dom, view) {
    formOf(view).show();
    return true;
  }

  get estimatedHeight() {
    return ROW_HEIGHT * this.yaml.split(/^\S/m).length;
  }
}

/**
 * @param {EditorView} view
 * @param {(form: Form) => void} act
 */
function inForm(view, act) {
  const form = formOf(view);
  if (form.dom.isConnected) return act(form);
  view.dispatch({ effects: EditorView.scrollIntoView(0) });
  view.requestMeasure({ read() {}, write: () => setTimeout(() => act(form)) });
}

/**
 * @param {EditorView} view
 * @param {boolean} isUp
 */
function leaveBody(view, isUp) {
  const { state } = view;
  const { main } = state.selection;
  if (!main.empty || state.readOnly || !frontmatterOf(state) || !forms.get(view)?.dom.isConnected) return false;
  const wanted = isUp ? view.moveVertically(main, false) : view.moveByChar(main, false);
  const { head } = state.update({ selection: { anchor: wanted.head }, userEvent: "select" }).newSelection.main;
  const [here, there] = [view.coordsAtPos(main.head, main.assoc || 1), view.coordsAtPos(head)];
  const staysInLine = isUp && here && there && state.doc.lineAt(head).to >= main.head && there.bottom > here.top + 4;
  if (head < main.head && !staysInLine) return false;
  formOf(view).stops.at(-1)?.focus();
  return true;
}

/** @type {Feature} */
export const properties = {
  painters: {
    Frontmatter(_node, paint) {
      const { state } = paint;
      const found = frontmatterOf(state);
      if (!found) return false;
      // A note that ends with its second rule still needs a line for the caret.
      const options = { block: true, inclusiveEnd: found.body > found.end };
      paint.replace({ from: 0, to: found.end }, new FormWidget(yamlOf(state), state.readOnly), options);
      return false;
    },
  },
  controls: [
    {
      id: "property",
      icon: ListPlus,
      key: "Mod-;",
      run(view) {
        if (!frontmatterOf(view.state)) addFrontmatter(view);
        inForm(view, (form) => form.add());
      },
    },
  ],
  extension: [
    bodyGuard,
    keymap.of([
      { key: "ArrowUp", run: (view) => leaveBody(view, true) },
      { key: "ArrowLeft", run: (view) => leaveBody(view, false) },
    ]),
    // An undo in the form would otherwise scroll to the body's caret.
    Prec.high(EditorView.scrollHandler.of((view) => Boolean(forms.get(view)?.dom.contains(document.activeElement)))),
  ],
};
