// Which keys belong to an input method.

export const INPUT_METHOD_KEY = 229;

/**
 * Safari ends a composition before the key that ended it arrives, so there only the code tells.
 * @param {KeyboardEvent} event
 */
export const isComposingKey = ({ isComposing, keyCode }) => isComposing || keyCode === INPUT_METHOD_KEY;
