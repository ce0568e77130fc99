// A request that meets an ended sign-in waits here until the same user has signed in again.
import { api, takeToken, userName } from "./api.js";
import { explain, say } from "./publish-words.js";

const dialog = document.querySelector("#__sign-in");
const form = dialog.querySelector("form");
const alert = form.querySelector("[role=alert]");
const reminder = document.querySelector(".flow-reminder");
let waiting = null;

export const isSignedOut = () => waiting !== null;

/** Dispatches `change` when `isSignedOut` does. */
export const signIn = new EventTarget();

function take(session) {
  takeToken(session.csrf_token);
  const resume = waiting?.resume;
  waiting = null;
  reminder.hidden = true;
  dialog.close();
  signIn.dispatchEvent(new Event("change"));
  resume?.();
}

/** Another tab may have signed in, as this user or as someone else. */
async function takeFromOtherTab() {
  const session = await api("/api/identity/session").catch(() => null);
  if (session?.user.name === userName) take(session);
  return session?.user.name === userName;
}

export function remindToSignIn() {
  if (!waiting || dialog.open) return;
  form.reset();
  form.elements.username.value = userName;
  alert.textContent = "";
  dialog.showModal();
}

export function signInAgain() {
  if (!waiting) {
    waiting = {};
    waiting.done = new Promise((resume) => (waiting.resume = resume));
    reminder.hidden = false;
    remindToSignIn();
    signIn.dispatchEvent(new Event("change"));
  }
  return waiting.done;
}

/** `api`, outlasting the sign-in. A refusal of either kind means that nothing was done, so it is safe to repeat. */
export async function ask(address, { patience, ...options } = {}) {
  for (let renewed = false; ;) {
    await waiting?.done;
    try {
      return await api(address, { ...options, signal: patience && AbortSignal.timeout(patience) });
    } catch (failure) {
      const stale = failure.code === "csrf_failed" && !renewed;
      if (!stale && failure.code !== "unauthenticated") throw failure;
      renewed = stale;
      if (!stale || !(await takeFromOtherTab())) await signInAgain();
    }
  }
}

async function checkOtherTab() {
  if (!(await takeFromOtherTab())) alert.textContent = say("not_signed_in", userName);
}

form.elements.signed_in?.addEventListener("click", checkOtherTab);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!form.elements.password) return checkOtherTab();
  const json = { username: userName, password: form.elements.password.value };
  try {
    take(await api("/api/identity/login", { method: "POST", json }));
    form.reset();
  } catch (failure) {
    const wrong = failure.code === "unauthenticated";
    alert.textContent = wrong ? say("wrong_password") : explain(failure);
    form.elements.password.select();
  }
});
dialog.querySelector("header button").addEventListener("click", () => dialog.close());
reminder.querySelector("button").addEventListener("click", remindToSignIn);
addEventListener("focus", () => waiting && takeFromOtherTab());
