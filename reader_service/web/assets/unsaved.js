// Copies of text that the service does not have yet, by user and path. They outlast a reload or a crash.
import { userName } from "./api.js";
import { keysUnder, recall, remember } from "./storage.js";

const PREFIX = `pressmark-unsaved:1:${encodeURIComponent(userName)}:`;
const keys = () => keysUnder("localStorage", PREFIX);

export const readCopy = (path) => recall("localStorage", PREFIX + path);

/** Null removes it. */
export const writeCopy = (path, copy) => remember("localStorage", PREFIX + path, copy);

export const hasCopies = () => keys().length > 0;

export const removeCopies = () => keys().forEach((key) => remember("localStorage", key, null));
