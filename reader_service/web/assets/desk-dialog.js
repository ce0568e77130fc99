// Asks one of the questions of desk/dialog.html.
import { explain } from "./desk-words.js";

/** Gives what `act(fields)` gave, or null if the user cancelled. While `act` fails, the dialog stays and says why. */
export function ask(name, { subject = "", fields = {} }, act) {
  const dialog = document.querySelector(`[data-dialog="${name}"]`);
  const form = dialog.querySelector("form");
  const alert = form.querySelector(".desk-alert");
  form.reset();
  alert.textContent = "";
  form.querySelector(".desk-subject").textContent = subject;
  for (const [field, value] of Object.entries(fields)) form.elements[field].value = value;
  dialog.showModal();
  form.querySelector("input")?.select();

  return new Promise((resolve) => {
    dialog.onclose = () => resolve(null);
    dialog.oncancel = (event) => form.ariaBusy && event.preventDefault();
    form.querySelector("[data-cancel]").onclick = () => form.ariaBusy || dialog.close();
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (form.ariaBusy) return;
      form.ariaBusy = "true";
      alert.textContent = "";
      try {
        resolve(await act(Object.fromEntries(new FormData(form, event.submitter))));
        dialog.close();
      } catch (error) {
        alert.textContent = explain(error);
      } finally {
        form.ariaBusy = null;
      }
    };
  });
}
