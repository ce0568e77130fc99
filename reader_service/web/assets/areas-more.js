// While a dialog goes on below its buttons, a button above them says so and scrolls there.
import { part } from "./areas-elements.js";

/** The last pixels are only the gap above the buttons. */
const SLACK = 20;

for (const dialog of document.querySelectorAll(".areas-dialog")) {
  const more = part(dialog, "[data-more]");
  const update = () => {
    more.hidden = dialog.scrollHeight - dialog.clientHeight - dialog.scrollTop <= SLACK;
  };
  const sizes = new ResizeObserver(update);
  sizes.observe(dialog);
  sizes.observe(part(dialog, "form"));
  dialog.addEventListener("scroll", update);
  more.addEventListener("click", () => dialog.scrollBy({ top: dialog.clientHeight * 0.7, behavior: "smooth" }));
}
