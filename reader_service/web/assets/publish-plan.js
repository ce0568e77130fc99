// What a publish would do, in one shape for drafts and for the working copy's files, and how that is shown.
import { API } from "./api.js";
import { showCrossings, trulyPublic } from "./publish-crossings.js";
import { differences, element, notice, problems } from "./publish-elements.js";
import { ask } from "./publish-sign-in.js";
import { say } from "./publish-words.js";

const OTHERS_NAMED = 10;

const isError = ({ severity }) => severity === "error";

async function planDrafts(drafts) {
  const { user } = await ask("/api/identity/session");
  const plan = await ask(`${API}/publish/plan`, { method: "POST", json: { drafts } });
  async function compare({ path, user: author }) {
    const own = !author || author === user.id;
    const query = own ? { path } : { path, user: author };
    return { ...(await ask(`${API}/draft/differences`, { query })), own };
  }
  return { ...plan, changes: await Promise.all(drafts.map(compare)), submits: !user.grants.includes("publish") };
}

async function planFiles(files) {
  const listed = await ask(`${API}/working-copy`);
  const chosen = listed.files.filter(({ path }) => files.some((file) => file.path === path));
  // The listing speaks of all changes together. For a part of them, the publish itself says what is in the way.
  const whole = chosen.length === listed.files.length;
  const isChosen = (path) => chosen.some((file) => `/${file.path}`.endsWith(`/${path}`));
  return {
    changes: chosen.map(({ path, hunks }) => ({ path, hunks })),
    conflicts: chosen.map(({ conflict }) => conflict).filter(Boolean),
    files: chosen.map(({ path, action }) => ({ path, change: action })),
    pages: [],
    also_changes: [],
    becomes_public: whole ? listed.newly_public : [],
    crossings: listed.crossings.filter(({ path }) => whole || isChosen(path)),
    diagnostics: listed.diagnostics.filter((found) => whole || !isError(found)),
  };
}

export const makePlan = ({ drafts, files }) => (drafts ? planDrafts(drafts) : planFiles(files));

export const canGoOn = (plan) => plan.submits || !(plan.held || plan.diagnostics.some(isError));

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
  return [
    stays && notice("public", say(pages.length > 1 ? "pages_public" : "page_public"), pages.length > 1 && paths(open)),
    exposed.length > 0 && notice("warning", say("becomes_public"), paths(exposed)),
    exposed.some((path) => /\.base$/i.test(path)) && notice("info", say("base_public")),
    showCrossings(crossings),
    partial && !changes && notice("info", say("partial_plan")),
    !partial && pages.length > 0 && !stays && !changes && notice("info", say(isInArea ? "page_in_area" : "page_internal")),
  ];
}

function change(changed, draw = ({ hunks }) => differences(hunks)) {
  const { path, action, renamed_to: renamedTo, supersedes, hunks } = changed;
  const what = action && say(`is_${action}`, renamedTo ?? supersedes);
  return element(
    "section",
    {},
    element("h3", {}, path),
    what && element("p.flow-hint", {}, what),
    hunks.length > 0 ? draw(changed) : element("p.flow-hint", {}, say("same_text")),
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

export function showPlan(plan, follow, draw) {
  const errors = plan.diagnostics.filter(isError);
  // An attachment can become public without changing. `becomes_public` names it from the vault's root.
  const isExposed = ({ code, path }) =>
    code === "attachment_metadata" && plan.becomes_public.some((name) => `/${path}`.endsWith(`/${name}`));
  const warnings = plan.diagnostics.filter(
    (found) => !isError(found) && (isExposed(found) || plan.files.some(({ path }) => path === found.path)),
  );
  const others = plan.also_changes;
  return [
    plan.held && notice("warning", say("error_publishing_held")),
    errors.length > 0 && notice("error", say("error_validation_failed"), problems(errors, follow)),
    ...audience(plan),
    warnings.length > 0 && notice("warning", say("warnings"), problems(warnings, follow)),
    others.length > 0 && notice("info", say("also_changes", others.length), paths(others.slice(0, OTHERS_NAMED))),
    ...plan.changes.map((changed) => change(changed, draw)),
    plan.files.length > 0 && fileList(plan.files),
  ];
}
