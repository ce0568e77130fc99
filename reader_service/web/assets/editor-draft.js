// Keeps the stored draft equal to the text on the surface. Its requests go one at a time.
import { API } from "./api.js";
import { isComposing } from "./editor-composing.js";
import { whereItIsNow } from "./editor-following.js";
import { mergeTexts, wentBack } from "./merge-texts.js";
import { operation, perform } from "./publish-operation.js";
import { ask, isSignedOut } from "./publish-sign-in.js";

const PAUSE_MS = 1000;
const LONGEST_UNSAVED_MS = 5000;
const RETRY_MS = 3000;
const READ_PATIENCE_MS = 15_000;
const PASSING = ["unavailable", "internal_error", "rate_limited"];

/** Publishing one of these leaves another text at the path than the draft's, so the texts cannot tell that it went out. */
const wasCarriedOut = (stored, now) =>
  ["rename", "delete", "supersede"].includes(stored.action) &&
  !now.draft_revision &&
  (now.exists !== stored.exists || now.path === stored.renamed_to);

/**
 * Dispatches `change` whenever what it says may have changed, `merged` when edits from elsewhere have come in, and
 * `published-elsewhere` with a rename, deletion or supersession that a publisher or another tab has published.
 * Dispatches `moved` with the former path when the note has been renamed, and the draft goes on at the new one.
 */
export class Draft extends EventTarget {
  /** Why the last save was refused. */
  failure = null;
  /** What is stored instead of `stored`, until it is merged with the text here. */
  rival = null;
  /** The rival and the text here differ in a way that only the author can settle. */
  clash = false;
  /** @type {string[]} The closed tabs whose unsaved text does not fit into the text here. */
  strays = [];
  /** A write has had no answer. */
  lost = false;
  /** The last that is known of a publish: publishing, unknown, published or failed. */
  outcome = null;
  /** How many files are on their way into the text. */
  uploads = 0;
  /** The `id` and `text` of the save that is under way. */
  sending = null;
  #queue = Promise.resolve();
  #timer;
  #due = null;
  /** The last read found the draft at a new path, so what differs is the rename's doing. */
  #hasMoved = false;

  /** `stored` is a whole draft, as the API gives it. */
  constructor(stored, surface) {
    super();
    this.stored = stored;
    this.surface = surface;
  }

  get unsaved() {
    return this.sending !== null || this.surface.text() !== this.stored.markdown;
  }

  get publishing() {
    return this.outcome === "publishing" || this.outcome === "unknown" || this.stored.publishing;
  }

  get status() {
    if (this.outcome === "unknown") return "unknown";
    if (this.sending?.text === this.surface.text()) return this.lost ? "unknown" : isSignedOut() ? "unsaved" : "saving";
    if (this.unsaved || this.rival) return "unsaved";
    if (this.uploads) return "saving";
    return this.outcome ?? (this.stored.publishing ? "publishing" : this.stored.draft_revision ? "saved" : "unchanged");
  }

  update(facts = {}) {
    Object.assign(this, facts);
    this.dispatchEvent(new Event("change"));
  }

  edited() {
    this.#due ??= Date.now() + LONGEST_UNSAVED_MS;
    this.#saveIn(Math.min(PAUSE_MS, this.#due - Date.now()));
    this.update(this.unsaved && !this.publishing ? { outcome: null } : {});
  }

  /** Whether the text is now the stored one. `evenIfSame` is how a deletion is undone. */
  save(evenIfSame = false) {
    clearTimeout(this.#timer);
    this.#due = null;
    return this.inTurn(async () => {
      if (this.rival) await this.#merge();
      if (!this.rival && (evenIfSame || this.unsaved)) await this.#put();
      else this.update({ failure: null });
      return !this.unsaved && !this.rival;
    });
  }

  /** Another write to this draft, such as `draft/submit`. */
  async write(route, fields) {
    await this.inTurn(() => perform(operation(route, { ...this.#identity, ...fields })));
    await this.refresh();
  }

  discard() {
    clearTimeout(this.#timer);
    return this.inTurn(async () => {
      if (this.stored.draft_revision) await ask(`${API}/draft`, { method: "DELETE", query: this.#identity });
      const stored = await this.#read();
      await this.take(stored, stored.markdown, { undoable: true });
    });
  }

  /** Learns what has happened elsewhere, and merges it in. With `replace`, a text that is saved gives way to it. */
  refresh({ replace = false } = {}) {
    return this.inTurn(async () => {
      const now = await this.#read().catch(() => null);
      if (!now) return;
      const { stored } = this;
      if (this.#hasMoved && !stored.draft_revision && !this.unsaved) return this.take(now);
      if (this.unsaved || !(replace || wasCarriedOut(stored, now))) {
        const hadRival = this.rival !== null;
        this.#compare(now);
        if (this.rival) await this.#merge();
        if (!this.rival && this.unsaved && (hadRival || this.stored.markdown !== stored.markdown)) this.#saveIn(0);
        return;
      }
      await this.take(now);
      if (replace) return;
      this.update({ outcome: "published" });
      this.dispatchEvent(new CustomEvent("published-elsewhere", { detail: stored }));
    });
  }

  /** Goes on from `stored`, with a text that has taken it into account. */
  async take(stored, text = stored.markdown, options = {}) {
    // First, since the surface reports the new text as an edit.
    this.stored = stored;
    if (text !== this.surface.text()) await this.surface.setText(text, options);
    this.update({ rival: null, clash: false, failure: null });
  }

  mergeWithRival() {
    const { stored, rival, surface } = this;
    const base = wentBack(stored, rival) ? null : stored.markdown;
    return mergeTexts({ base, ours: surface.text(), theirs: rival.markdown, ours_first: true });
  }

  /** Nothing is saved or merged until the work is done. */
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  get #identity() {
    return { path: this.stored.path, draft_revision: this.stored.draft_revision };
  }

  async #read() {
    const start = (path) => ask(`${API}/draft/start`, { query: { path }, patience: READ_PATIENCE_MS });
    const { path } = this.stored;
    const now = await whereItIsNow(this, await start(path), start);
    this.#hasMoved = now.path !== path;
    if (this.#hasMoved) {
      const { exists, source_path } = now;
      this.stored = { ...this.stored, path: now.path, moved_to: undefined, exists, source_path };
      this.dispatchEvent(new CustomEvent("moved", { detail: path }));
    }
    return now;
  }

  #saveIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.surface.composing ? this.#saveIn(PAUSE_MS / 4) : this.save()), ms);
  }

  #compare(now) {
    const { stored } = this;
    if (now.markdown === stored.markdown || now.markdown === this.surface.text()) {
      const wentOut = stored.draft_revision && !now.draft_revision && now.current_sha256 !== stored.current_sha256;
      this.update({ stored: now, rival: null, clash: false, outcome: wentOut ? "published" : this.outcome });
    } else if (now.draft_revision === stored.draft_revision) {
      this.update({ stored: { ...stored, source_moved: now.current_sha256 !== stored.source_sha256 } });
    } else {
      this.update({ rival: now });
    }
  }

  /** A merge of an older text than the one here is dropped, and made again at the next pause in the typing. */
  async #merge() {
    const { rival, surface } = this;
    const text = surface.text();
    const found = await this.mergeWithRival().catch(() => null);
    if (!found) return this.#saveIn(RETRY_MS);
    if (found.conflicts.length) return this.update({ clash: true });
    if (text !== surface.text() || isComposing(surface)) return this.#saveIn(PAUSE_MS);
    await this.take(rival, found.merged);
    return this.#hasMoved || this.dispatchEvent(new Event("merged"));
  }

  async #put() {
    const markdown = this.surface.text();
    const { draft_revision, source_sha256 } = this.stored;
    const request = operation("draft", { ...this.#identity, markdown, source_sha256 }, "PUT");
    this.update({ sending: { id: request.json.operation_id, text: markdown } });
    try {
      const answer = await perform(request, { onKnown: (known) => this.update({ lost: !known }) });
      this.sending = null;
      this.update({ stored: { ...this.stored, ...answer, markdown }, failure: null, lost: false, outcome: null });
      // An operation's record has the revision, and none of the rest.
      if (answer.state || answer.moved_to) this.refresh();
    } catch (failure) {
      this.sending = null;
      const now = failure.code === "draft_conflict" && (await this.#read().catch(() => null));
      this.update({ lost: false, failure: now ? null : failure });
      if (now) this.#compare(now);
      if (this.rival) await this.#merge();
      if (this.rival || (now && !this.unsaved && this.stored.action !== "delete")) return;
      if (now && now.draft_revision !== draft_revision) await this.#put();
      else if (failure.code === "draft_conflict" || PASSING.includes(failure.code)) this.#saveIn(RETRY_MS);
    }
  }
}
