// The Sync page's actions: running a sync, and settling a clash with upstream.
import { API, api } from "./api.js";
import { forgetClash, settleClash } from "./clash-screen.js";
import { say as sayOnDesk } from "./desk-words.js";
import { showCrossings, trulyPublic } from "./publish-crossings.js";
import { element, notice, problems } from "./publish-elements.js";
import { operation, perform } from "./publish-operation.js";
import { ask } from "./publish-sign-in.js";
import { Steps } from "./publish-steps.js";
import { explain, say } from "./publish-words.js";

/** @import { Conflict } from "./clash-screen.js" */
/** @import { Crossing } from "./publish-crossings.js" */
/**
 * @typedef {Conflict & {kind: string, version: string, merged: string | null, ours_path: string, theirs_path: string,
 *   ours_author: string, theirs_author: string}} Clash
 * @typedef {{text?: string, side?: "ours" | "theirs"}} Choice
 * @typedef {{paths: string[], crossings?: Crossing[], stays_public?: string[], public_entries?: {path: string}[]}} Exposure
 */

const KIND = "sync";
const PICTURE = /\.(avif|bmp|gif|jpe?g|png|svg|webp)$/i;
const steps = new Steps(document.querySelector("#__publish"));

/**
 * Chinese puts no space after a full stop.
 * @param {...(string | false)} parts
 */
const sentences = (...parts) => parts.filter(Boolean).join(" ").replaceAll("。 ", "。");

/** @param {string} key */
const waitFor = (key) =>
  steps.show(sayOnDesk("clash_title"), [element("p.flow-wait", { role: "status" }, sayOnDesk(key))]);

/** Gives what to tell the user. */
export async function syncNow() {
  const { state, withheld, clashes, diagnostics } = await api(`${API}/sync`, { method: "POST" });
  /** @param {{severity: string, code: string}} found */
  const isOtherError = ({ severity, code }) => severity === "error" && code !== "merge_conflict";
  if (clashes.length && !diagnostics.some(isOtherError)) return sayOnDesk("sync_clashing", clashes.length);
  if (diagnostics.find(isOtherError)?.code === "push_refused") return sayOnDesk("sync_push_failed");
  return sayOnDesk(withheld ? `sync_withheld_${withheld}` : `sync_${state}`);
}

/**
 * @param {Clash} clash
 * @returns {Promise<"ours" | "theirs" | null>}
 */
function chooseName({ path, ours_path, theirs_path }) {
  /** @type {(label: string, name: string) => HTMLElement} */
  const item = (label, name) => element("li", {}, `${sayOnDesk(label)} `, element("code", {}, name));
  const names = element("ul", {}, item("clash_name_ours", ours_path), item("clash_name_theirs", theirs_path));
  return steps.show(
    say("conflict_title", path),
    [notice("warning", sentences(sayOnDesk("clash_renamed"), sayOnDesk("clash_which_name")), names)],
    [
      { label: say("cancel") },
      { label: say("keep_mine"), value: "ours" },
      { label: say("keep_theirs"), value: "theirs" },
    ],
  );
}

/**
 * A picture is shown, and any other file that is not text can be opened.
 * @param {Clash} clash
 * @param {"ours" | "theirs"} side
 */
function preview(clash, side) {
  const name = clash[`${side}_path`];
  if (!name || !clash.binary) return undefined;
  const href = `${API}/sync/clash/file?${new URLSearchParams({ path: clash.path, side, version: clash.version })}`;
  if (PICTURE.test(name)) return element("img", { src: href, alt: name });
  return element("a.plain-link", { href, target: "_blank", rel: "noopener" }, sayOnDesk("clash_open"));
}

/**
 * @param {Clash} clash
 * @param {boolean} hasChanged
 * @returns {Promise<Choice | null>}
 */
async function choose(clash, hasChanged) {
  const side = clash.kind === "renamed" ? await chooseName(clash) : undefined;
  if (side === null) return null;
  if (side && (clash.binary || clash.merged !== null)) return { side };
  const labels = {
    ours: sayOnDesk("clash_ours", clash.ours_author),
    theirs: sayOnDesk("clash_theirs", clash.theirs_author),
  };
  const cause = sayOnDesk(`clash_${side ? "edited" : clash.kind}`);
  const advice = sentences(hasChanged && sayOnDesk("clash_changed"), cause, sayOnDesk("clash_publishes"));
  const previews = { ours: preview(clash, "ours"), theirs: preview(clash, "theirs") };
  const choice = await settleClash(steps, { ...clash, previews }, { kind: KIND, labels, advice });
  return choice && { side, ...choice };
}

/** @param {Exposure} exposure */
function confirm({ paths, crossings = [], public_entries = [], stays_public = [] }) {
  /** @type {(text: string, names: string[]) => false | HTMLElement} */
  function listing(text, names) {
    const items = names.map((name) => element("li", {}, element("code", {}, name)));
    return names.length > 0 && notice("warning", text, element("ul", {}, items));
  }
  const named = [...new Set(public_entries.map(({ path }) => path))];
  const exposed = trulyPublic({ becomes_public: paths, crossings, stays_public }).filter(
    (path) => !named.includes(path),
  );
  const body = [
    listing(say("becomes_public"), exposed),
    showCrossings(crossings),
    listing(sayOnDesk("clash_public_entries"), named),
  ];
  const label = say(exposed.length ? "publish_exposing" : crossings.length ? "publish_opening" : "publish");
  return steps.show(say("confirm_title"), body, [{ label: say("cancel") }, { label, value: true, primary: true }]);
}

/**
 * False if what it would open to more readers was not confirmed.
 * @param {Clash} clash
 * @param {Choice} choice
 */
async function publish({ path, version }, choice) {
  for (let confirm_public = []; ; ) {
    waitFor("clash_publishing");
    try {
      await perform(operation("sync/settle", { path, version, ...choice, confirm_public }));
      return true;
    } catch (failure) {
      const { code, details } = Object(failure);
      if (code !== "exposure_unconfirmed") throw failure;
      if (!(await confirm(details))) return false;
      confirm_public = details.paths;
    }
  }
}

/**
 * Gives whether to go back to the clash.
 * @param {unknown} failure
 */
function showFailure(failure) {
  const diagnostics = Object(failure).details?.diagnostics;
  const causes = diagnostics ? [problems(diagnostics)] : [];
  const body = [notice("error", explain(failure), ...causes), element("p.flow-hint", {}, sayOnDesk("clash_kept"))];
  const back = { label: sayOnDesk("clash_back"), value: true, primary: true };
  return steps.show(say("not_published"), body, [{ label: say("close") }, back]);
}

/**
 * Gives what to tell the user, if anything.
 * @param {{path: string}} item
 */
export async function settle({ path }) {
  try {
    for (let hasChanged = false; ; ) {
      try {
        waitFor("clash_reading");
        const clash = await ask(`${API}/sync/clash`, { query: { path } });
        const choice = steps.dialog.open && (await choose(clash, hasChanged));
        if (!choice || !(await publish(clash, choice))) return undefined;
        forgetClash(clash.path, KIND);
        break;
      } catch (failure) {
        const { code } = Object(failure);
        if (code === "not_found") return sayOnDesk("clash_gone");
        hasChanged = code === "source_conflict";
        if (!hasChanged && !(await showFailure(failure))) return undefined;
      }
    }
    if (steps.dialog.open) waitFor("clash_syncing");
    return sayOnDesk("clash_settled", await syncNow());
  } finally {
    steps.close();
  }
}
