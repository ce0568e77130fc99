// From the clipboard's HTML to Markdown, with the pictures to upload and the list of what was left out.
import { documentOf } from "../../clipboard.js";
import { readLists } from "./lists.js";
import { markdownOf } from "./markdown.js";
import { Pasted } from "./page.js";
import { findPictures, PLACE, placePictures } from "./pictures.js";
import { readFormulas, readPrograms } from "./programs.js";
import { readStyles } from "./styles.js";
import { readTables } from "./tables.js";
import { dropUnseen } from "./unseen.js";

export const MOST_ELEMENTS = 30_000;
const MOST_CHARACTERS = 50_000_000;

/**
 * A code editor's HTML is only colours, and its plain text may be Markdown already.
 * @param {DataTransfer} transfer
 * @param {Document} document
 */
function isFromCodeEditor({ types }, { body }) {
  const only = body.children.length === 1 ? body.querySelector("div") : null;
  return (
    types.includes("vscode-editor-data") ||
    (only?.style.whiteSpace === "pre" && !body.querySelector(":not(div, span, br)"))
  );
}

/**
 * @param {DataTransfer} transfer
 * @returns {{markdown: string, page: Pasted} | "plain" | "too large"}
 */
export function convert(transfer) {
  const { length } = transfer.getData("text/html");
  if (!length) return "plain";
  if (length > MOST_CHARACTERS) return "too large";
  const page = new Pasted(documentOf(transfer));
  if (page.document.getElementsByTagName("*").length > MOST_ELEMENTS) return "too large";
  if (isFromCodeEditor(transfer, page.document)) return "plain";
  const texts = page.document.createTreeWalker(page.document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.nodeValue = texts.currentNode.nodeValue?.replaceAll(PLACE, "") ?? "";
  const pictures = findPictures(page, transfer.getData("text/rtf"));
  for (const step of [readFormulas, dropUnseen, readPrograms, readLists, readTables]) step(page);
  placePictures(page, pictures);
  readStyles(page);
  return { markdown: markdownOf(page.document.body), page };
}
