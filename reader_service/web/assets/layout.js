// What every page has: the user menu and the language switch.
import { csrfToken } from "./api.js";
import { showLocalTimes } from "./moments.js";
import { watchSignIn } from "./sign-out.js";

const YEAR_SECONDS = 365 * 24 * 3600;

function switchLanguage({ currentTarget: { dataset } }) {
  document.cookie = `${dataset.cookie}=${dataset.language}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  // Else reloading after a refused sign-in would send the password again.
  history.replaceState(history.state, "");
  location.reload();
}

function closeWhenLeft(menu) {
  document.addEventListener("click", ({ target }) => (menu.open &&= menu.contains(target)));
  document.addEventListener("focusin", ({ target }) => (menu.open &&= menu.contains(target)));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

document.querySelectorAll("[data-language]").forEach((button) => button.addEventListener("click", switchLanguage));
document.querySelectorAll("details.menu").forEach(closeWhenLeft);
document.querySelectorAll(".listing.versions").forEach(showLocalTimes);
if (csrfToken) watchSignIn();
