// The fields for a person's role, grants and groups, which two dialogs of the People page have.
import { say } from "./desk-words.js";

/**
 * @typedef {{ email: string, grants: string[], groups: string[] }} Access
 * @typedef {Access & { id: string, name: string, providerGroups: string[], singleSignOn: boolean }} Person
 * @typedef {{ group: string, reads: string[], guestReads: string[], writes: string[] }} Offer
 */

const ROLES = ["read", "guest"];
const names = new Intl.ListFormat(document.documentElement.lang, { style: "narrow" });

/** @type {(form: HTMLFormElement, name: string) => HTMLInputElement[]} */
const inputs = (form, name) => [...form.querySelectorAll("input")].filter((input) => input.name === name);

/** @type {(form: HTMLFormElement, name: string) => string[]} */
const values = (form, name) => new FormData(form).getAll(name).map(String);

/** @param {HTMLFormElement} form */
const typedGroups = (form) =>
  values(form, "others")[0]
    .split(/[,，、]/)
    .map((group) => group.trim())
    .filter(Boolean);

/**
 * Equal for names that the service takes for one group. Upper case folds ß and ς as it does.
 * @param {string} group
 */
const groupKey = (group) => group.normalize("NFKC").toUpperCase();

/** @returns {{ offers: Offer[], others: string[] }} */
function suggestions() {
  return JSON.parse(document.querySelector("[data-suggestions]")?.getAttribute("data-suggestions") ?? "");
}

/**
 * What a group is good for.
 * @param {Offer | undefined} offer
 * @param {boolean} isGuest
 */
function purpose(offer, isGuest) {
  if (!offer) return [say("people_unused")];
  const [reads, writes] = isGuest ? [offer.guestReads, []] : [offer.reads, offer.writes];
  if (isGuest && !reads.length) return [say("people_not_for_guests")];
  return [
    reads.length && say("people_reads", names.format(reads)),
    writes.length && say("people_writes", names.format(writes)),
  ];
}

/**
 * @param {string} group
 * @param {boolean} checked
 */
function choice(group, checked) {
  const [label, text] = [document.createElement("label"), document.createElement("span")];
  const box = Object.assign(document.createElement("input"), {
    type: "checkbox",
    name: "group",
    value: group,
    checked,
  });
  text.append(group, document.createElement("small"));
  label.append(box, text);
  return label;
}

/**
 * Shows a person's access, or without one a new member's.
 * @param {HTMLFormElement} form
 * @param {Person} [person]
 */
export function fill(form, person) {
  const { email = "", grants = ["read"], groups = [], providerGroups = [] } = person ?? {};
  const { offers, others } = suggestions();
  const offered = new Map(offers.map((offer) => [offer.group, offer]));
  const role = ROLES.find((grant) => grants.includes(grant)) ?? "none";
  inputs(form, "email")[0].value = email;
  for (const input of inputs(form, "role")) input.checked = input.value === role;
  for (const input of inputs(form, "grant")) input.checked = grants.includes(input.value);
  const listed = new Set([...groups.filter((group) => offered.has(group)), ...offered.keys(), ...groups]);
  form
    .querySelector("[data-groups]")
    ?.replaceChildren(...[...listed].map((group) => choice(group, groups.includes(group))));
  document.getElementById("__groups")?.replaceChildren(...others.map((group) => new Option(group)));
  form.querySelector("[data-provider-hint]")?.toggleAttribute("hidden", !person?.singleSignOn);

  function showRole() {
    const [chosen] = values(form, "role");
    for (const input of inputs(form, "grant")) {
      input.disabled = input.value !== "admin" && chosen !== "read";
      if (input.disabled) input.checked = false;
    }
    for (const { value, parentElement } of inputs(form, "group")) {
      const remarks = [
        ...purpose(offered.get(value), chosen === "guest"),
        providerGroups.includes(value) && say("people_from_provider"),
      ];
      parentElement?.querySelector("small")?.replaceChildren(remarks.filter(Boolean).join(" · "));
    }
  }
  for (const input of inputs(form, "role")) input.onchange = showRole;
  showRole();

  const named = new Set(offers.map(({ group }) => groupKey(group)));
  function showUnnamed() {
    const unnamed = typedGroups(form).filter((group) => !named.has(groupKey(group)));
    const hint = unnamed.length ? say("people_unnamed", names.format(unnamed)) : "";
    form.querySelector("[data-unnamed]")?.replaceChildren(hint);
  }
  inputs(form, "others")[0].oninput = showUnnamed;
  showUnnamed();
}

/**
 * @param {HTMLFormElement} form
 * @returns {Access}
 */
export function read(form) {
  return {
    email: values(form, "email")[0],
    grants: [...values(form, "role").filter((role) => role !== "none"), ...values(form, "grant")],
    groups: [...values(form, "group"), ...typedGroups(form)],
  };
}

/**
 * Makes the changes from `shown` to `chosen` in `now`, so that a page that is hours old gives nothing back.
 * @param {Access} shown
 * @param {Access} chosen
 * @param {Access} now
 * @returns {Access}
 */
export function reapplied(shown, chosen, now) {
  /** @param {"grants" | "groups"} field */
  const merged = (field) => [
    ...now[field].filter((name) => chosen[field].includes(name) || !shown[field].includes(name)),
    ...chosen[field].filter((name) => !shown[field].includes(name)),
  ];
  const role = (/** @type {Access} */ { grants }) => ROLES.find((grant) => grants.includes(grant));
  // A new role replaces the grants whole: the form does not show those that the old role left without effect.
  const grants = role(shown) === role(chosen) ? merged("grants") : chosen.grants;
  return { email: chosen.email === shown.email ? now.email : chosen.email, grants, groups: merged("groups") };
}
