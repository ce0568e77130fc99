// Writes text as Markdown that shows that text and does nothing else.

const SYNTAX =
  /[\\`*[\]<$]|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])|([%=~])(?=\1)|(?<=([%=~]))\2|(?<!\S)[#^](?=\S)/gu;

/** @param {string} text Within a line. */
export const escaped = (text) => text.replace(SYNTAX, "\\$&");

/**
 * @param {string} label As Markdown.
 * @param {string} address
 */
export function inlineLink(label, address) {
  const safe = address
    .replace(/[\\<>]/g, "\\$&")
    .replace(/%(?=%)/g, "%25")
    .replace(/\n/g, "");
  return `[${label}](${/[\s()]/.test(address) ? `<${safe}>` : safe})`;
}
