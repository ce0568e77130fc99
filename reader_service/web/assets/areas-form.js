// The dialog in which an area is described.
import { API, api } from "./api.js";
import { element, explain, input, part, say, show, someOf } from "./areas-elements.js";

/** @typedef {{name: string, documents: string[], read: string[], write: string[] | null, guests: boolean}} Area */
/** @typedef {{kind: string, label: string, entry: string}} Place */
/** @typedef {{area: Area, places: Place[]}} Item */

const EVERYONE = "everyone";
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("__area"));
const [chosen, found] = [part(dialog, "[data-chosen]"), part(dialog, "[data-found]")];
const [name, guests] = [input(dialog, "[name=name]"), input(dialog, "[name=guests]")];
const someWrite = input(dialog, "[name=writers][value=some]");
/** @param {string} list */
const typed = (list) => input(dialog, `[data-typed=${list}]`);
/** @param {string} list */
const groupsOf = (list) => part(dialog, `[data-groups=${list}]`);
/** @param {HTMLElement} options */
const boxes = (options) => [...options.querySelectorAll("input")];
/** @param {HTMLElement} options */
const ticked = (options) => boxes(options).flatMap((box) => (box.checked ? [box.value] : []));
let searches = 0;

/**
 * @param {string} value
 * @param {string} label
 * @param {string} hint
 * @param {boolean} checked
 */
function option(value, label, hint, checked) {
  const text = element("span", {}, label, " ", element("small", {}, hint));
  return element("label", { className: "areas-option" }, element("input", { type: "checkbox", value, checked }), text);
}

/**
 * Ticks the option, which is added unless it is there.
 * @param {HTMLElement} options
 * @param {string} value
 * @param {string} hint
 */
function tick(options, value, hint) {
  const box = boxes(options).find((box) => box.value === value);
  if (box) box.checked = true;
  else options.append(option(value, value, hint, true));
  box?.scrollIntoView({ block: "nearest" });
  if (!box) options.scrollTop = options.scrollHeight;
}

async function findPlaces() {
  const [search, query] = [++searches, typed("documents").value.trim()];
  part(dialog, "[data-add=documents]").hidden = !query;
  try {
    /** @type {{places: Place[], more: boolean}} */
    const { places, more } = await api(`${API}/areas/places`, { query: { q: query } });
    if (search !== searches) return;
    const listed = boxes(chosen).map((box) => box.value);
    const others = places.filter(({ entry }) => !listed.includes(entry));
    const remark = more ? say("more_places") : others.length || !query ? "" : say("no_places");
    const options = others.map(({ entry, label, kind }) => option(entry, label, say(kind), false));
    found.replaceChildren(...options, element("p", {}, remark));
  } catch (error) {
    if (search === searches) found.replaceChildren(element("p", {}, explain(error)));
  }
}

/** @param {string} list */
function addTyped(list) {
  const text = typed(list).value.trim();
  if (!text) return;
  typed(list).value = "";
  if (list === "documents") {
    tick(chosen, text, say("pattern"));
    findPlaces();
  } else {
    tick(groupsOf(list), text.normalize("NFKC").toLowerCase(), say("no_members"));
  }
}

/**
 * @param {string} list
 * @param {[string, string[]][]} groups Each with its members.
 * @param {string[]} own
 */
function fillGroups(list, groups, own) {
  const hints = new Map(groups.map(([group, members]) => [group, someOf(members) || say("no_members")]));
  hints.set(EVERYONE, say("everyone_hint"));
  // The area's own come first, so that saving keeps their order.
  const names = new Set([...own, ...(list === "read" ? [EVERYONE] : []), ...groups.map(([group]) => group)]);
  const options = [...names].map((group) =>
    option(group, group === EVERYONE ? say("everyone") : group, hints.get(group) ?? "", own.includes(group)),
  );
  groupsOf(list).replaceChildren(...options);
}

/** @returns {Area} */
function described() {
  // What was typed but not added is meant too. In the search field, that goes only for a pattern.
  for (const list of ["read", "write"]) addTyped(list);
  if (typed("documents").value.includes("*")) addTyped("documents");
  const write = someWrite.checked ? ticked(groupsOf("write")) : null;
  return { name: name.value, documents: ticked(chosen), read: ticked(groupsOf("read")), write, guests: guests.checked };
}

/**
 * Gives whether the area was saved.
 * @param {Item | null} item Null for a new area.
 * @param {[string, string[]][]} groups
 * @param {(area: Area) => Promise<boolean>} save
 */
export function describe(item, groups, save) {
  dialog.querySelector("form")?.reset();
  part(dialog, "h2").textContent = say(item ? "edit" : "new");
  name.value = item?.area.name ?? "";
  guests.checked = item?.area.guests ?? false;
  if (item?.area.write) someWrite.checked = true;
  chosen.replaceChildren(
    ...(item?.places ?? []).map(({ entry, label, kind }) => option(entry, label, say(kind), true)),
  );
  found.replaceChildren();
  fillGroups("read", groups, item?.area.read ?? []);
  fillGroups("write", groups, item?.area.write ?? []);
  findPlaces();
  return show(dialog, () => save(described()));
}

typed("documents").addEventListener("input", findPlaces);
found.addEventListener("change", ({ target }) => {
  const box = /** @type {HTMLInputElement} */ (target);
  chosen.append(/** @type {HTMLElement} */ (box.parentElement));
  box.focus();
});
for (const list of ["documents", "read", "write"]) {
  part(dialog, `[data-add=${list}]`).addEventListener("click", () => addTyped(list));
  typed(list).addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (list !== "documents" || typed(list).value.includes("*")) addTyped(list);
  });
}
