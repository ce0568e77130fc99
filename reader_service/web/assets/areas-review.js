// Says who gains and who loses by a change to an area, and then publishes it.
import { API } from "./api.js";
import { element, input, joined, part, say, show, someOf } from "./areas-elements.js";
import { operation, perform } from "./publish-operation.js";
import { ask } from "./publish-sign-in.js";

/** @typedef {{version: string, replaces: string | null, area: import("./areas-form.js").Area | null}} Change */
/** @typedef {"gain" | "lose" | "gain_writing" | "lose_writing"} Outcome */
/** @typedef {{notes: string[], unseen: string[], leaves: boolean, needs_confirming: boolean} & Record<Outcome, string[]>} Effect */
/**
 * @typedef {object} Plan
 * @property {Effect[]} effects
 * @property {string[]} confirm_public
 * @property {string[]} confirm_unseen
 * @property {boolean} shuts_you_out
 * @property {string[]} empty_groups
 * @property {string[]} guests_kept_out
 * @property {string[]} losing_embeds
 * @property {string[]} losing_results
 * @property {Record<string, string[]>} losing_properties
 */

/** @type {Outcome[]} */
const OUTCOMES = ["gain", "lose", "gain_writing", "lose_writing"];
const MOST_SHOWN_OPEN = 8;
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("__area-review"));

/**
 * @param {Change} change
 * @returns {Promise<Plan>}
 */
const planOf = (change) => ask(`${API}/areas/plan`, /** @type {object} */ ({ method: "POST", json: change }));

/** @param {Partial<Effect>} effect */
function told(effect) {
  const { notes = [], unseen = [], leaves } = effect;
  const count = notes.length === 1 ? say("one_note") : say("notes", notes.length.toLocaleString());
  const what = unseen.length ? say("unseen") : count;
  const paths = [...notes, ...unseen].map((path) => element("li", {}, path));
  const summary = element("summary", {}, leaves ? say("leaving", what) : what);
  const list = element("details", { open: paths.length <= MOST_SHOWN_OPEN }, summary, element("ul", {}));
  for (const path of paths) list.lastElementChild?.append(path);
  const rows = OUTCOMES.flatMap((outcome) => {
    const names = effect[outcome] ?? [];
    return names.length ? [element("dt", { className: outcome }, say(outcome)), element("dd", {}, joined(names))] : [];
  });
  const remark = rows.length ? (unseen.length ? say("unseen_hint") : "") : effect.gain ? say("no_effect") : "";
  return element("section", {}, list, element("dl", { className: "areas-facts" }, ...rows), element("p", {}, remark));
}

/**
 * @param {string} name
 * @param {boolean} needed
 */
function askToAgree(name, needed) {
  const box = input(dialog, `[name=${name}]`);
  Object.assign(box, { checked: false, required: needed });
  /** @type {HTMLElement} */ (box.parentElement).hidden = !needed;
}

/**
 * @param {Change} change
 * @param {Plan} plan
 */
function present({ replaces, area }, plan) {
  const kind = area ? (replaces === null ? "add" : "edit") : "remove";
  part(dialog, "h2").textContent = say(`review_${kind}`, replaces ?? area?.name.trim() ?? "");
  const querying = Object.keys(plan.losing_properties);
  const properties = [...new Set(Object.values(plan.losing_properties).flat())];
  const warnings = [
    plan.shuts_you_out ? say("shuts_you_out") : "",
    area?.read.length === 0 ? say("no_readers") : "",
    plan.empty_groups.length ? say("empty_groups", joined(plan.empty_groups)) : "",
    plan.guests_kept_out.length ? say("guests_kept_out", joined(plan.guests_kept_out)) : "",
    plan.losing_embeds.length ? say("losing_embeds", someOf(plan.losing_embeds)) : "",
    plan.losing_results.length ? say("losing_results", someOf(plan.losing_results)) : "",
    querying.length ? say("losing_properties", someOf(querying), someOf(properties)) : "",
  ];
  part(dialog, "[data-plan]").replaceChildren(
    element("p", {}, area ? "" : say("nothing_deleted")),
    ...warnings.filter(Boolean).map((text) => element("p", { className: "areas-warning" }, text)),
    ...plan.effects.map(told),
  );
  const asked = plan.effects.filter((effect) => effect.needs_confirming);
  const agreements = new Set(asked.map(({ leaves }) => say(leaves ? "agree_leaving" : "agree_opening")));
  part(dialog, "[data-agreement]").textContent = [...agreements].join(" ") || say("agree_opening");
  askToAgree("agrees", plan.confirm_public.length + plan.confirm_unseen.length > 0);
  askToAgree("shut_out", plan.shuts_you_out);
}

/**
 * Gives whether it was published. A conflict is thrown, since the caller has to list the areas again.
 * @param {Change} change
 */
export async function reviewAndSave(change) {
  let plan = await planOf(change);
  present(change, plan);
  let conflict = null;
  const saved = await show(dialog, async () => {
    try {
      const { confirm_public, confirm_unseen } = plan;
      await perform(operation("areas", { ...change, confirm_public, confirm_unseen }));
    } catch (/** @type {any} */ error) {
      if (error.code === "exposure_unconfirmed") {
        plan = await planOf(change);
        // Only the working copy knows where a symbolic link leads, so the plan may lack a note.
        const planned = new Set(plan.confirm_public);
        const notes = error.details.paths.filter((/** @type {string} */ path) => !planned.has(path));
        present(change, Object.assign(plan, { confirm_public: plan.confirm_public.concat(notes) }));
        if (notes.length) part(dialog, "[data-plan]").append(told({ notes }));
      }
      if (error.code !== "source_conflict") throw error;
      conflict = error;
    }
    return true;
  });
  if (conflict) throw conflict;
  return saved;
}
