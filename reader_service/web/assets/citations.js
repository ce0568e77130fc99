// Copies the citation of the page, or of one of its headings.
import { copy } from "./clipboard.js";
import { toast } from "./toast.js";

function offerCitations(link) {
  const words = link.dataset;
  const cite = (url) =>
    copy(url).then(
      () => toast(words.copied),
      () => prompt(words.byHand, url),
    );
  link.addEventListener("click", (event) => {
    event.preventDefault();
    cite(link.href);
  });
  for (const heading of document.querySelectorAll(".note-body :is(h1, h2, h3, h4, h5, h6)[id]")) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "cite-heading" });
    button.title = button.ariaLabel = words.section;
    button.addEventListener("click", () => cite(`${link.href}#${encodeURIComponent(heading.id)}`));
    heading.append(button);
  }
}

document.querySelectorAll("a.cite").forEach(offerCitations);
