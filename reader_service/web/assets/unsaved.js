// Copies of text that the service does not have yet, by user and path. They outlast a reload or a crash.
import { userName } from "./api.js";
import { keysUnder, recall, remember } from "./storage.js";

const PREFIX = `pressmark-unsaved:1:${encodeURIComponent(userName)}:`;
const keys = () => keysUnder("localStorage", PREFIX);

// No path has a line feed. The copy that earlier versions kept, one for all tabs, belongs to the tab "".
const copyKey = (path, tab) => PREFIX + path + (tab && `\ntab:${tab}`);
const mergeKey = (path, kind) => `${PREFIX}${path}\nmerge:${kind}`;

export const readCopy = (path, tab) => recall("localStorage", copyKey(path, tab));

/** Null removes it. Says whether there was room. */
export const writeCopy = (path, tab, copy) => remember("localStorage", copyKey(path, tab), copy);

/** @returns {string[]} */
export function tabsWithCopies(path) {
  const start = `${PREFIX}${path}\ntab:`;
  const tabs = keysUnder("localStorage", start).map((key) => key.slice(start.length));
  return readCopy(path, "") ? ["", ...tabs] : tabs;
}

/** A merge that was begun and not accepted: for publishing, or between tabs. */
export const MERGE_KINDS = ["publish", "tabs"];

export const readMerge = (path, kind) => recall("localStorage", mergeKey(path, kind));

export const hasMerge = (path, kind) => keys().includes(mergeKey(path, kind));

/** Null removes it. */
export const writeMerge = (path, kind, work) => remember("localStorage", mergeKey(path, kind), work);

export const removeMerges = (path) => MERGE_KINDS.forEach((kind) => writeMerge(path, kind, null));

export const hasCopies = () => keys().length > 0;

export const removeCopies = () => keys().forEach((key) => remember("localStorage", key, null));
