// A plain field for YAML that the form has no field for.
import { element } from "../elements.js";
import { onLeave } from "./focus.js";
import { TextField } from "./text-field.js";

/** @import { Form } from "./form.js" */
/** @import { Span } from "../paint.js" */

export class SourceField {
  #message = element("p", { className: "property-message", role: "status" });
  #field = new TextField({ onChange: (text) => this.#write(text) });
  dom = element("div", { className: "property-source" }, this.#field.dom, this.#message);
  #around = ["", ""];
  #reason = "";
  #isRefused = false;
  #form;

  /** @param {Form} form */
  constructor(form) {
    this.#form = form;
    Object.assign(this.#field.input, { spellcheck: false, dir: "ltr", enterKeyHint: "enter" });
    this.#field.input.ariaLabel = form.say("property_source");
    onLeave(this.#field.input, () => form.release());
  }

  /**
   * @param {string} yaml
   * @param {Span} span It ends at the end of a line.
   * @param {string} reason
   */
  show(yaml, { from, to }, reason) {
    const [text, before] = [yaml.slice(from, to), this.#field.text];
    this.#around = [yaml.slice(0, from), yaml.slice(to)];
    this.#field.show(text);
    this.#isRefused &&= before === this.#field.text;
    this.#reason = reason;
    this.#tell();
  }

  /** Whether it holds text that the note lacks. */
  get isAhead() {
    return this.#isRefused;
  }

  /** @param {string} text */
  #write(text) {
    this.#isRefused = !this.#form.writeSource(this.#around.join(text));
    if (!this.#isRefused) this.#field.show(text);
    this.#tell();
  }

  #tell() {
    this.#message.textContent = this.#isRefused ? this.#form.say("property_not_saved") : this.#reason;
    this.#message.classList.toggle("property-fault", this.#isRefused);
  }
}
