// Text in quotes and lists, where each line begins with a prefix.

/** @param {string} text Whether a line shows nothing, even in a quote. */
export const isBlank = (text) => /^[\s>]*$/.test(text);

/** @param {string} prefix */
export const paragraphBreak = (prefix) => `\n${prefix.trimEnd()}\n${prefix}`;

/**
 * @param {string} text
 * @param {string} prefix For each line but the first.
 */
export const nested = (text, prefix) =>
  text.replace(/\n(?=(\n)?)/g, (_, empty) => `\n${empty ? prefix.trimEnd() : prefix}`);
