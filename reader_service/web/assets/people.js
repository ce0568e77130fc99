// The buttons of the People page. After each, the list is fetched again.
import { api, Refusal, send, userName } from "./api.js";
import { copy } from "./clipboard.js";
import { ask } from "./desk-dialog.js";
import { itemOf, refresh } from "./desk-list.js";
import { explain, Objection, say } from "./desk-words.js";
import { moments } from "./moments.js";
import { fill, read, reapplied } from "./people-form.js";
import { toast } from "./toast.js";

/**
 * @typedef {import("./people-form.js").Person} Person
 * @typedef {{ person: { user: { name: string } }, url: string, expires_at: string }} Link
 * @typedef {{ status?: number, details?: { reason?: string, subject?: string } }} Failure
 */

const PEOPLE = "/api/workspace/people";
const problem = /** @type {HTMLElement} */ (document.getElementById("__problem"));

/** @param {string} name */
const formOf = (name) => /** @type {HTMLFormElement} */ (document.querySelector(`[data-dialog="${name}"] form`));

/**
 * Gives the answer's JSON, or true if it has none. A refusal that names its reason is said in the page's language.
 * @param {string} method
 * @param {string} path
 * @param {object} [json]
 */
async function request(method, path, json) {
  const options = { method, json };
  try {
    return method === "DELETE" ? (await send(PEOPLE + path, options)).ok : await api(PEOPLE + path, options);
  } catch (error) {
    const { reason, subject } = /** @type {Failure} */ (error).details ?? {};
    throw say(`people_${reason}`) ? new Objection(`people_${reason}`, subject) : error;
  }
}

/** @param {Link | null} link */
async function showLink(link) {
  if (!link) return;
  const form = formOf("link");
  form.querySelector("[data-expiry]")?.replaceChildren(say("people_expiry", moments.format(new Date(link.expires_at))));
  const copyLink = () =>
    copy(link.url).then(
      () => true,
      () => Promise.reject(new Objection("people_copy_failed")),
    );
  const copied = await ask("link", { subject: link.person.user.name, fields: { url: link.url } }, copyLink);
  form.reset();
  return copied && say("people_copied");
}

/**
 * An action that asks first.
 * @param {string} name
 * @param {string} method
 * @param {string} path
 */
const confirmed = (name, method, path) => async (/** @type {Person} */ person) =>
  (await ask(`person-${name}`, { subject: person.name }, () => request(method, `/${person.id}${path}`))) &&
  say(`people_${name}`);

/** @param {Person} person */
const newLink = ({ id }) => request("POST", `/${id}/reset-password`);

/**
 * Each gives what to tell the admin, if anything.
 * @type {Record<string, (person: Person) => Promise<string | undefined>>}
 */
const ACTIONS = {
  async invite() {
    const form = formOf("invite");
    const invite = (/** @type {{ name: string }} */ { name }) => request("POST", "", { name, ...read(form) });
    const link = ask("invite", {}, invite);
    fill(form);
    return showLink(await link);
  },
  async edit(person) {
    const form = formOf("access");
    const saved = ask("access", { subject: person.name }, async () => {
      const { user } = await request("GET", `/${person.id}`);
      return request("PUT", `/${person.id}`, reapplied(shown, read(form), user));
    });
    fill(form, person);
    const shown = read(form);
    /** @type {HTMLElement | null} */ (form.querySelector('[name="role"]:checked'))?.focus();
    if (!(await saved)) return;
    return say("people_saved");
  },
  reinvite: async (person) => showLink(await newLink(person)),
  reset: async (person) => showLink(await ask("reset", { subject: person.name }, () => newLink(person))),
  cancelLink: async ({ id }) => (await request("DELETE", `/${id}/password-link`)) && say("people_link_cancelled"),
  enable: async ({ id }) => (await request("POST", `/${id}/enable`)) && say("people_enabled"),
  disable: confirmed("disable", "POST", "/disable"),
  withdraw: confirmed("withdraw", "DELETE", ""),
  endSignIns: confirmed("sign_ins", "DELETE", "/sign-ins"),
  revokeTokens: confirmed("tokens", "DELETE", "/tokens"),
  revokeShares: confirmed("shares", "DELETE", "/shares"),
};

/** @param {unknown} error */
function complain(error) {
  problem.textContent = explain(error);
  problem.focus();
}

/** @param {unknown} error */
function leaveOrComplain(error) {
  // An admin may have ended their own sign-in, or given up the grant.
  if (error instanceof Refusal && [401, 403].includes(/** @type {Failure} */ (error).status ?? 0)) location.assign("/");
  else complain(error);
}

/** @param {Person | null} person Fetching the list again replaces the button that had the focus. */
function refocus(person) {
  if (document.activeElement !== document.body) return;
  const buttons = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('[data-person="edit"]'));
  const button = [...buttons].find((other) => itemOf(other).id === person?.id);
  (button ?? document.getElementById("__content"))?.focus({ preventScroll: true });
}

/** @param {Element | null} [kept] */
function closeMenus(kept) {
  for (const menu of document.querySelectorAll(".people-actions details[open]")) {
    if (menu !== kept) menu.removeAttribute("open");
  }
}

document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof Element)) return;
  const button = target.closest("button[data-person]");
  closeMenus(button ? null : target.closest("details"));
  if (!button || button.ariaBusy) return;
  const [action, person] = [button.getAttribute("data-person") ?? "", itemOf(button)];
  button.ariaBusy = "true";
  problem.textContent = "";
  const outcome = await ACTIONS[action](person).catch(complain);
  button.ariaBusy = null;
  try {
    await refresh();
    // An admin's own grants decide which links the page has.
    if (outcome && action === "edit" && person.name === userName) location.reload();
  } catch (error) {
    leaveOrComplain(error);
  }
  if (outcome) toast(outcome);
  refocus(person);
});
