// After sign-out no tab shows a document, and neither does a page that the browser kept for Back.
import { api, csrfToken, send } from "./api.js";
import { toast } from "./toast.js";
import { hasCopies, removeCopies } from "./unsaved.js";

const AUTOSAVE_MS = 2500;
const GLANCE_MS = 100;

const tabs = new BroadcastChannel("pressmark-sign-out");
const root = document.documentElement;

function blank() {
  document.title = "";
  document.body.replaceChildren();
}

/** An editor cancels the event to hold on to unsaved text, unless its author has given that up. */
const mayLeave = (givenUp = false) => dispatchEvent(new Event("signed-out", { cancelable: !givenUp }));

function askAgain() {
  if (!mayLeave()) return;
  blank();
  location.reload();
}

async function stillUnsaved() {
  for (let waited = 0; hasCopies() && waited < AUTOSAVE_MS; waited += GLANCE_MS) {
    await new Promise((resume) => setTimeout(resume, GLANCE_MS));
  }
  return hasCopies();
}

async function signOut(button) {
  const unsaved = await stillUnsaved();
  if (unsaved && !confirm(button.dataset.unsaved)) return;
  try {
    await send("/api/identity/logout", { method: "POST" });
  } catch (failure) {
    // A stale token means that another tab has signed in since: the page has to learn the new one.
    if (failure.code === "csrf_failed" && !(await stillSignedIn())) return askAgain();
    if (failure.status !== 401) return toast(button.dataset.failed);
  }
  removeCopies();
  tabs.postMessage("signed out");
  if (!mayLeave(unsaved)) return;
  blank();
  location.replace("/login");
}

async function stillSignedIn() {
  const session = await api("/api/identity/session").catch(() => null);
  return session?.csrf_token === csrfToken;
}

export function watchSignIn() {
  for (const button of document.querySelectorAll("[data-sign-out]")) {
    button.addEventListener("click", () => signOut(button));
  }
  tabs.addEventListener("message", askAgain);
  addEventListener("pagehide", ({ persisted }) => root.classList.toggle("veiled", persisted));
  addEventListener("pageshow", async ({ persisted }) => {
    if (persisted && !(await stillSignedIn())) askAgain();
    root.classList.remove("veiled");
  });
}
