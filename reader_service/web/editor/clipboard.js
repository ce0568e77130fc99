// What is pasted or dropped, as files or as Markdown. Foreign HTML is only ever read in an inert document.
import TurndownService from "turndown";

const FORMATTING = "a[href], b, strong, i, em, h1, h2, h3, h4, h5, h6, li, blockquote, code";
const SAFE_ADDRESS = /^(https?|mailto):/i;

const converter = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced", emDelimiter: "*", hr: "---" });
const escapeMarkdown = converter.escape;
converter.escape = (text) => escapeMarkdown(text).replace(/<|%%/g, "\\$&");
converter.addRule("tight list item", {
  filter: "li",
  replacement(content, item) {
    const marker = item.parentNode.nodeName === "OL" ? `${[...item.parentNode.children].indexOf(item) + 1}. ` : "- ";
    return `${marker}${content.trim().replace(/\n+/g, `\n${" ".repeat(marker.length)}`)}\n`;
  },
});

export const withLineFeeds = (text) => text.replace(/\r\n?/g, "\n");

export const plainTextOf = (transfer) => withLineFeeds(transfer.getData("text/plain"));

/** An office program adds a picture of the text that was copied; the text is what is meant. */
export function filesOf(transfer) {
  const isText = transfer.types.includes("text/html") && !/<img/i.test(transfer.getData("text/html"));
  return isText && plainTextOf(transfer) ? [] : [...transfer.files];
}

export function markdownOf(transfer) {
  const plain = plainTextOf(transfer);
  const { body } = new DOMParser().parseFromString(transfer.getData("text/html"), "text/html");
  for (const unwanted of body.querySelectorAll("script, style, template, iframe, object, svg")) unwanted.remove();
  for (const element of body.querySelectorAll("a, img, b")) {
    // Google Docs wraps all that is copied in a `b` that is not bold.
    const isSound = element.matches("b")
      ? element.style.fontWeight !== "normal"
      : SAFE_ADDRESS.test(element.getAttribute("href") ?? element.getAttribute("src"));
    if (!isSound) element.replaceWith(...element.childNodes);
  }
  // A code editor's HTML is only colours, and its plain text may be Markdown already.
  if (plain && (!body.querySelector(FORMATTING) || body.querySelector("table"))) return plain;
  return converter.turndown(body).replaceAll("\u00a0", " ");
}
