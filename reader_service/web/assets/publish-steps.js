// A modal dialog that shows one step at a time.
import { button, element } from "./publish-elements.js";

export class Steps {
  #answer;

  constructor(dialog) {
    this.dialog = dialog;
    // The event comes late, when the dialog may be showing another step already.
    dialog.addEventListener("close", () => dialog.open || this.#answer?.(null));
    dialog.querySelector("header button").addEventListener("click", () => dialog.close());
  }

  /**
   * Gives the `value` of the choice that was taken, or null if the dialog was closed.
   * A choice is `{label, value, primary?, allowed?}` or an element. `allowed()` may hold it back.
   */
  show(title, body, choices = []) {
    const { dialog } = this;
    return new Promise((answer) => {
      this.#answer = answer;
      const control = ({ label, value = null, primary, allowed = () => true }) =>
        button(label, async () => (await allowed()) && answer(value), primary ? ".primary" : "");
      const heading = dialog.querySelector("h2");
      heading.textContent = title;
      dialog.querySelector(".flow-body").replaceWith(element("div.flow-body", {}, body));
      const controls = choices.filter(Boolean).map((choice) => (choice instanceof Element ? choice : control(choice)));
      dialog.querySelector("footer").replaceChildren(...controls);
      if (!dialog.open) dialog.showModal();
      (dialog.querySelector("[autofocus]") ?? heading).focus();
    });
  }

  close() {
    this.dialog.close();
  }
}
