// The templates that the New page dialog offers.
import { API, api } from "./api.js";

/** A page can be made without one, so a failure is not worth a message. */
export async function offerTemplates() {
  const select = /** @type {HTMLSelectElement} */ (document.querySelector('[data-dialog="create"] select'));
  /** @type {{templates: {name: string, path: string}[]}} */
  const { templates } = await api(`${API}/templates`).catch(() => ({ templates: [] }));
  const chosen = select.value;
  select.length = 1;
  select.append(...templates.map(({ name, path }) => new Option(name, path, false, path === chosen)));
  select.closest("label")?.toggleAttribute("hidden", !templates.length);
}

/** The time on the user's own clock, with its offset. */
function localTime() {
  const [now, pad] = [new Date(), (/** @type {number} */ number) => String(Math.trunc(number)).padStart(2, "0")];
  const ahead = -now.getTimezoneOffset();
  const clock = new Date(now.getTime() + ahead * 60_000).toISOString().slice(0, -1);
  return `${clock}${ahead < 0 ? "-" : "+"}${pad(Math.abs(ahead) / 60)}:${pad(Math.abs(ahead) % 60)}`;
}

/**
 * @param {string} template
 * @param {string} path The new page's.
 * @returns {Promise<string>}
 */
export async function fillTemplate(template, path) {
  return (await api(`${API}/templates/fill`, { method: "POST", json: { template, path, now: localTime() } })).markdown;
}
