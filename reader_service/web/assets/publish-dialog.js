// From saved drafts, or the working copy's files, to a result: differences, confirmation, publish.
// The page includes partials/publishing.html.
import { userName } from "./api.js";
import { forgetReviewed, settle, settleDraft } from "./publish-conflict.js";
import { trulyPublic } from "./publish-crossings.js";
import { element, notice, pageUrl, problems } from "./publish-elements.js";
import { operation, perform } from "./publish-operation.js";
import { canGoOn, makePlan, showPlan } from "./publish-plan.js";
import { remindToSignIn } from "./publish-sign-in.js";
import { Steps } from "./publish-steps.js";
import { explain, say } from "./publish-words.js";
import { recall, remember } from "./storage.js";

const steps = new Steps(document.querySelector("#__publish"));
const UNDER_WAY = `pressmark-publishing:1:${userName}:${location.pathname}`;
let busy = false;

const waitFor = (text) => steps.show(say("publish_title"), [element("p.flow-wait", { role: "status" }, text)]);

/** Null if the dialog was closed first. */
const meanwhile = (text, work) => Promise.race([waitFor(text), work]);

/** `links` are the paths of the pages that the result leads to. */
async function publish({ request, links }, onState, sent = false) {
  function tell(known) {
    const state = known ? "publishing" : "unknown";
    onState(state);
    const line = steps.dialog.querySelector(".flow-wait");
    if (line) line.textContent = say(`wait_${state}`);
  }
  remember("sessionStorage", UNDER_WAY, { request, links });
  waitFor("");
  tell(!sent);
  try {
    const record = await perform(request, { onKnown: tell, sent });
    forgetReviewed(request.json.drafts);
    onState("published");
    return { record, links };
  } catch (failure) {
    onState("failed", failure);
    throw failure;
  } finally {
    remember("sessionStorage", UNDER_WAY, null);
  }
}

async function showResult({ record, links }) {
  const link = (path) => element("a.plain-link", { href: pageUrl(path) }, path);
  const view = links.length === 1 && element("a.button.primary", { href: pageUrl(links[0]) }, say("view_page"));
  const list =
    links.length > 1 &&
    element(
      "ul",
      {},
      links.map((path) => element("li", {}, link(path))),
    );
  const commit = record.revision && element("p.flow-hint", {}, say("commit", record.revision.slice(0, 12)));
  await steps.show(
    say("status_published"),
    [notice("public", say("published"), list), commit],
    [{ label: say("close") }, view],
  );
  return record;
}

/** Whether to try again. */
function showFailure(failure) {
  const final = ["draft_conflict", "decision_in_force", "forbidden", "invalid", "not_found", "source_conflict"];
  const hopeless = final.includes(failure.code);
  const causes = failure.details?.diagnostics ? [problems(failure.details.diagnostics)] : [];
  const body = [notice("error", explain(failure), ...causes), element("p.flow-hint", {}, say("nothing_lost"))];
  const again = !hopeless && { label: say("try_again"), value: true, primary: true };
  return steps.show(say("not_published"), body, [{ label: say("close") }, again]);
}

function confirm(plan, message, follow, draw, offer) {
  const opens = plan.crossings.some(({ path }) => plan.becomes_public.includes(path));
  const exposing = trulyPublic(plan).length ? "publish_exposing" : opens && "publish_opening";
  const label = plan.submits ? "submit" : exposing || "publish";
  const field = element("label.field.flow-message", {}, say(plan.submits ? "review_note" : "message"), message);
  const choices = canGoOn(plan)
    ? [field, { label: say("cancel") }, { label: say(label), value: true, primary: true }]
    : [{ label: say("close") }];
  return steps.show(say(plan.submits ? "submit" : "confirm_title"), showPlan(plan, follow, draw, offer), choices);
}

async function run({ drafts, files, onState, follow, draw }) {
  const message = element("input", { maxLength: 4000, name: "message", autocomplete: "off" });
  let learned = {};
  const mergeNotices = [];
  let mends = [];
  // After a tick, the step stays on show until the plan has been made again.
  let ticked = null;

  function agree(plan) {
    const changed = ticked?.changed;
    ticked = null;
    return new Promise((answer) => {
      function onChange(ids, changed) {
        mends = ids;
        ticked = { changed, step };
        steps.dialog.querySelector("footer .primary")?.setAttribute("disabled", "");
        answer(true);
      }
      const notices = [...mergeNotices, ...(plan.notices ?? [])];
      const step = confirm({ ...plan, notices }, message, follow, draw, { changed, onChange });
      step.then(answer);
    });
  }

  async function merge(plan) {
    const [conflict] = plan.conflicts;
    const change = drafts && plan.changes.find(({ path }) => path === conflict.path);
    waitFor(say("wait_plan"));
    // A deletion that is not stored yet has no draft to save the answer in.
    const settled =
      change?.intent?.action === "delete"
        ? (await settle(steps, conflict, change)) && { choice: { intent: { ...change.intent, source_sha256: conflict.source_sha256 } } }
        : await settleDraft(steps, conflict, change, () => waitFor(say("status_saving")));
    if (!settled) return false;
    drafts = drafts.map((draft) => (draft.path === conflict.path ? { ...draft, ...settled.choice } : draft));
    mergeNotices.push(settled.notice);
    learned = { conflicts: plan.conflicts.slice(1) };
    onState("merged");
    return true;
  }

  async function submit() {
    waitFor(say("status_saving"));
    for (const [index, { intent, ...draft }] of drafts.entries()) {
      const { action, ...fields } = intent ?? {};
      const { path, draft_revision } = intent ? await perform(operation(`draft/${action}`, { ...draft, ...fields })) : draft;
      drafts[index] = { ...draft, draft_revision };
      await perform(operation("draft/submit", { path, draft_revision, note: message.value }));
    }
    onState("submitted");
    return null;
  }

  for (;;) {
    let found;
    try {
      const making = makePlan({ drafts, files, mends });
      found = await (ticked ? Promise.race([ticked.step, making]) : meanwhile(say("wait_plan"), making));
      if (!found) return null;
      // A replica's plan sees no conflict, so only the refused publish tells of them.
      const plan = { ...found, ...learned, conflicts: (found.partial && learned.conflicts) || found.conflicts };
      if (plan.conflicts.length) {
        ticked = null;
        if (await merge(plan)) continue;
        return null;
      }
      if (!(await agree(plan))) return null;
      if (ticked) continue;
      if (plan.submits) return await submit();
      const chosen = drafts ? { drafts, mend_links: mends } : { files: plan.chosen ?? files };
      const fields = { ...chosen, message: message.value, confirm_public: plan.becomes_public };
      const kept = drafts ? plan.changes.filter(({ action }) => action !== "delete") : [];
      const links = kept.map((draft) => draft.renamed_to ?? draft.path);
      const request = operation(drafts ? "publish" : "working-copy/publish", fields);
      return await publish({ request, links }, onState).then(showResult);
    } catch (failure) {
      ticked = null;
      const { paths, crossings = [], public_entries = [], stays_public = [], diagnostics, conflicts } = failure.details ?? {};
      learned = { ...(paths && { becomes_public: paths, crossings, public_entries, stays_public }), ...(diagnostics && { diagnostics }), conflicts };
      // A plan that was itself refused would be refused again. Its only conflict is a path that is taken.
      if (!found && conflicts) return settle(steps, conflicts[0], { own: false });
      const nextStepShowsIt = found && (paths || diagnostics || conflicts);
      if (!nextStepShowsIt && !(await showFailure(failure))) return null;
    }
  }
}

async function alone(flow) {
  remindToSignIn();
  if (busy) {
    if (!steps.dialog.open) steps.dialog.showModal();
    return null;
  }
  busy = true;
  try {
    return await flow();
  } finally {
    busy = false;
    steps.close();
  }
}

/**
 * Takes `drafts: [{path, draft_revision, user?, intent?}]` or `files: [{path, sha256}]`. Once the dialog is closed, gives the
 * record of the operation that succeeded, or null. A user who may not publish submits the drafts for review instead.
 * `onState` hears of publishing, unknown, published, failed, merged and submitted.
 * `locate(diagnostic)` may give a function that leads to its line.
 * `draw(change)` may give an element to show in place of the differences of its lines.
 */
export function confirmAndPublish({ drafts, files, onState = () => {}, locate, draw }) {
  function follow(diagnostic) {
    const go = locate?.(diagnostic);
    if (!go) return undefined;
    return () => {
      steps.close();
      go();
    };
  }
  return alone(() => run({ drafts, files, onState, follow, draw }));
}

/** Picks up a publish that this tab began before it was reloaded. Null if there is none. */
export async function resumePublish(onState = () => {}) {
  const underWay = recall("sessionStorage", UNDER_WAY);
  if (!underWay) return null;
  return alone(() =>
    publish(underWay, onState, true).then(showResult, async (failure) => {
      await steps.show(say("not_published"), [notice("error", explain(failure))], [{ label: say("close") }]);
      return null;
    }),
  );
}
