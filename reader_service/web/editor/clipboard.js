// What is pasted or dropped. Foreign HTML is only ever read in an inert document.

/** @param {string} text */
export const withLineFeeds = (text) => text.replace(/\r\n?/g, "\n");

/** @param {DataTransfer} transfer */
export const plainTextOf = (transfer) => withLineFeeds(transfer.getData("text/plain"));

/** @param {DataTransfer} transfer */
export const documentOf = (transfer) => new DOMParser().parseFromString(transfer.getData("text/html"), "text/html");

/**
 * An office program adds a picture of the text that was copied; the text is what is meant.
 * @param {DataTransfer} transfer
 */
export const filesOf = (transfer) =>
  transfer.files.length && !documentOf(transfer).body.textContent?.trim() ? [...transfer.files] : [];
