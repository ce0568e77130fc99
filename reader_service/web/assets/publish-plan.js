// What a publish would do, in one shape for drafts and for the working copy's files, and how that is shown.
import { API } from "./api.js";
import { planFiles } from "./obsidian-plan.js";
import { isBreak, showBreaks } from "./publish-breaks.js";
import { showCrossings, trulyPublic } from "./publish-crossings.js";
import { differences, element, notice, problems } from "./publish-elements.js";
import { showPublicEntries } from "./publish-entries.js";
import { ask } from "./publish-sign-in.js";
import { say } from "./publish-words.js";

const OTHERS_NAMED = 10;

const isError = ({ severity }) => severity === "error";

async function planDrafts(drafts, mend_links) {
  const { user } = await ask("/api/identity/session");
  const plan = await ask(`${API}/publish/plan`, { method: "POST", json: { drafts, mend_links } });
  async function compare({ path, user: author, intent }) {
    const own = !author || author === user.id;
    const query = { path, ...(!own && { user: author }), ...(intent && { deletes: intent.action === "delete" }) };
    const meant = intent && { intent, action: intent.action, renamed_to: intent.new_path ?? null };
    const change = await ask(`${API}/draft/differences`, { query });
    return { ...change, own, ...meant, hunks: plan.merged_hunks[change.path] ?? change.hunks };
  }
  return { ...plan, changes: await Promise.all(drafts.map(compare)), submits: !user.grants.includes("publish") };
}

export const makePlan = ({ drafts, files, mends = [] }) => (drafts ? planDrafts(drafts, mends) : planFiles(files));

export const canGoOn = (plan) => plan.submits || !(plan.held || plan.blocked || plan.diagnostics.some(isError));

const paths = (list) =>
  element(
    "ul",
    {},
    list.map((path) => element("li", {}, element("code", {}, path))),
  );

function audience(plan) {
  const { pages, crossings, partial } = plan;
  const exposed = trulyPublic(plan);
  const changes = exposed.length + crossings.length > 0;
  const open = pages.filter((page) => page.public).map(({ path }) => path);
  const stays = open.length > 0;
  const isInArea = pages.some((page) => page.areas);
  const retired = pages.filter((page) => page.supersedes_public && !page.public);
  return [
    ...retired.map((page) => notice("warning", say("supersedes_public", page.supersedes_public, page.path))),
    stays && notice("public", say(pages.length > 1 ? "pages_public" : "page_public"), pages.length > 1 && paths(open)),
    exposed.length > 0 && notice("warning", say("becomes_public"), paths(exposed)),
    exposed.some((path) => /\.base$/i.test(path)) && notice("info", say("base_public")),
    showPublicEntries(plan),
    showCrossings(crossings),
    partial && !changes && notice("info", say("partial_plan")),
    !partial && pages.length > 0 && !stays && !changes && !retired.length && notice("info", say(isInArea ? "page_in_area" : "page_internal")),
  ];
}

function change(changed, draw = ({ hunks }) => differences(hunks)) {
  const { path, action, renamed_to: renamedTo, supersedes, hunks, intent, shown } = changed;
  const what = action && say(`is_${action}`, renamedTo ?? supersedes);
  return element(
    "section",
    {},
    element("h3", {}, path),
    what && element("p.flow-hint", {}, what),
    action === "supersede" && hunks.length > 0 && element("p.flow-hint", {}, say("against_superseded")),
    intent?.action === "rename" && hunks.length > 0 && notice("warning", say("draft_goes_too")),
    shown ?? (hunks.length > 0 ? draw(changed) : element("p.flow-hint", {}, say(action === "rename" ? "text_stays" : "same_text"))),
  );
}

function fileList(files) {
  const item = ({ path, change }) =>
    element("li", {}, element("span.badge", {}, say(`file_${change}`)), element("code", {}, path));
  return element(
    "section",
    {},
    element("h3", {}, say("files", files.length)),
    element("ul.flow-files", {}, files.map(item)),
  );
}

/** A draft takes along Obsidian's edit of its own note, but not the new files that this edit uses. */
function obsidianFirst({ from_obsidian = [], diagnostics }) {
  const isMissing = ({ code }) => code === "broken_link" || code === "broken_embed";
  const link = () => element("a.plain-link", { href: "/workspace/working-copy" }, say("obsidian_changes"));
  return from_obsidian
    .filter((path) => diagnostics.some((found) => found.path === path && isMissing(found)))
    .map((path) => notice("warning", say("obsidian_first", path), link()));
}

export function showPlan(plan, follow, draw, offer) {
  const diagnostics = plan.diagnostics.filter((found) => !isBreak(plan, found));
  const errors = diagnostics.filter(isError);
  // An attachment can become public without changing. `becomes_public` names it from the vault's root.
  const isExposed = ({ code, path }) =>
    code === "attachment_metadata" && plan.becomes_public.some((name) => `/${path}`.endsWith(`/${name}`));
  // What else is wrong in a note that only has a link retyped was wrong before.
  const isEdited = ({ path }) => plan.files.some((file) => file.path === path) && !plan.indirect_files?.includes(path);
  const warnings = diagnostics.filter((found) => !isError(found) && (isExposed(found) || isEdited(found)));
  const others = plan.also_changes.filter((path) => !plan.breaks?.some((found) => found.path === path));
  return [
    ...(plan.notices ?? []),
    ...obsidianFirst(plan),
    plan.held && notice("warning", say("error_publishing_held")),
    errors.length > 0 && notice("error", say("error_validation_failed"), problems(errors, follow)),
    ...showBreaks(plan, plan.submits ? undefined : offer),
    ...(plan.kept_drafts ?? []).map((path) => notice("info", say("draft_kept", path))),
    ...audience(plan),
    warnings.length > 0 && notice("warning", say("warnings"), problems(warnings, follow)),
    others.length > 0 && notice("info", say("also_changes", others.length), paths(others.slice(0, OTHERS_NAMED))),
    ...plan.changes.map((changed) => change(changed, draw)),
    plan.files.length > 0 && fileList(plan.files),
  ];
}
