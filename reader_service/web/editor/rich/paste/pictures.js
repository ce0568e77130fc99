// Finds the bytes of pasted pictures, which are uploaded. One that is on the web keeps its address.

/** @import { Pasted } from "./page.js" */

/** Stands in the Markdown where a picture goes. */
export const PLACE = "\ufffc";
const MOST_PICTURES = 50;

const IN_ADDRESS = /^data:image\/(png|jpeg|gif|webp);base64,([a-z\d+/=\s]+)$/i;
const RTF_GROUP_END = /[{}]/g;

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {string} type
 */
const fileOf = (bytes, type) => new File([bytes], `image.${type.replace("jpeg", "jpg")}`, { type: `image/${type}` });

/**
 * The group's own text, without that of the groups in it.
 * @param {string} rtf
 * @param {number} start Just inside the group.
 */
function ownText(rtf, start) {
  let [text, depth, at] = ["", 0, start];
  RTF_GROUP_END.lastIndex = start;
  for (let brace = RTF_GROUP_END.exec(rtf); brace && depth >= 0; brace = RTF_GROUP_END.exec(rtf)) {
    if (!depth) text += `${rtf.slice(at, brace.index)} `;
    [depth, at] = [depth + (brace[0] === "{" ? 1 : -1), brace.index + 1];
  }
  return text;
}

/**
 * Word's HTML names files that a page cannot read, but its RTF holds the same pictures, in the same order.
 * @param {string} rtf
 */
function picturesIn(rtf) {
  // Each picture has a second form, for old readers.
  return [...rtf.matchAll(/(?<!\\nonshppict\s*)\{\\pict\b/g)].map(({ index }) => {
    const text = ownText(rtf, index + 1);
    const type = /\\(png|jpeg)blip/.exec(text)?.[1];
    const hex = text.replace(/\\[a-z]+-?\d*|\s/g, "");
    const byte = (/** @type {unknown} */ _, /** @type {number} */ at) =>
      Number.parseInt(hex.slice(2 * at, 2 * at + 2), 16);
    return type ? fileOf(Uint8Array.from({ length: hex.length / 2 }, byte), type) : null;
  });
}

/** @param {string} address */
function fileInAddress(address) {
  const [, type, base64] = IN_ADDRESS.exec(address) ?? [];
  try {
    return type
      ? fileOf(
          Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
          type.toLowerCase(),
        )
      : null;
  } catch {
    return null;
  }
}

/**
 * Done first, while each of Word's pictures still has its place in the order.
 * @param {Pasted} page
 * @param {string} rtf
 * @returns {Map<Element, File | null>}
 */
export function findPictures(page, rtf) {
  const local = page.all('img[src^="file:"]');
  const files = local.length ? picturesIn(rtf) : [];
  // With a picture more or less, the wrong one could be published.
  return new Map(files.length === local.length ? local.map((image, index) => [image, files[index]]) : []);
}

/**
 * @param {Pasted} page
 * @param {Map<Element, File | null>} found
 */
export function placePictures(page, found) {
  for (const image of page.all("img")) {
    const address = image.getAttribute("src") ?? "";
    if (/^https?:\/\//i.test(address) && !address.startsWith(`${location.origin}/`)) continue;
    const file = page.files.length < MOST_PICTURES && (found.get(image) ?? fileInAddress(address));
    if (file) page.files.push(file);
    else page.losses.add("pictures");
    image.replaceWith(file ? PLACE : "");
  }
}
