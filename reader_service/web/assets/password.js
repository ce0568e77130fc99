// The forms that set a password: with a one-time link, or with the present one.
import { api, send } from "./api.js";

/** @typedef {{ code?: string, details?: { reason?: string, retry_after?: number } }} Failure */

const LINK = "/api/identity/password-link";
const secret = location.hash.slice(1);

/** @param {string} name */
function showStep(name) {
  for (const part of document.querySelectorAll("[data-step]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-step") !== name);
  }
}

/** @type {(form: HTMLFormElement, name: string) => HTMLInputElement} */
const field = (form, name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @type {(json: object) => object} */
const posting = (json) => ({ method: "POST", json });

/**
 * @param {HTMLFormElement} form
 * @param {(password: string) => Promise<void>} save
 */
function onSubmit(form, save) {
  const alert = /** @type {HTMLElement} */ (form.querySelector(".alert"));
  const words = JSON.parse(alert.dataset.words ?? "");

  /** @param {Failure} failure */
  function complain({ code, details }) {
    const text = words[`password_say_${details?.reason ?? code}`] ?? words.password_say_no_answer;
    alert.hidden = false;
    alert.textContent = text.replace("{}", details?.retry_after);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    const password = field(form, "password").value;
    if (password !== field(form, "again").value) return complain({ code: "differ" });
    alert.hidden = true;
    form.ariaBusy = "true";
    await save(password).catch(complain);
    form.ariaBusy = null;
  });
}

/** @param {HTMLFormElement} form */
async function setByLink(form) {
  // Pasting another link into this tab changes only the fragment.
  addEventListener("hashchange", () => location.reload());
  onSubmit(form, async (password) => {
    const { grants } = (await api(LINK, posting({ secret, password }))).user;
    const onlyManages = grants.includes("admin") && !grants.includes("read") && !grants.includes("guest");
    location.replace(String(onlyManages ? form.dataset.people : form.dataset.home));
  });
  try {
    const { name, invited } = await api(`${LINK}/check`, posting({ secret }));
    field(form, "username").value = name;
    showStep(invited ? "invited" : "reset");
    form.hidden = false;
    field(form, "password").focus();
  } catch (error) {
    showStep(["not_found", "invalid"].includes(/** @type {Failure} */ (error).code ?? "") ? "gone" : "failed");
  }
}

/** @param {HTMLFormElement} form */
function change(form) {
  onSubmit(form, async (password) => {
    const passwords = { current_password: field(form, "current").value, new_password: password };
    await send("/api/identity/password", posting(passwords));
    form.remove();
    showStep("changed");
  });
}

const form = document.querySelector("form[data-password]");
if (form instanceof HTMLFormElement) (form.dataset.password === "link" ? setByLink : change)(form);
