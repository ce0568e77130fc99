// After sign-out no tab shows a document, and neither does a page that the browser kept for Back.
import { api, csrfToken, send } from "./api.js";
import { toast } from "./toast.js";

const tabs = new BroadcastChannel("pressmark-sign-out");
const root = document.documentElement;

function blank() {
  document.title = "";
  document.body.replaceChildren();
}

function askAgain() {
  blank();
  location.reload();
}

async function signOut(button) {
  try {
    await send("/api/identity/logout", { method: "POST" });
  } catch (failure) {
    // A stale token means that another tab has signed in since: the page has to learn the new one.
    if (failure.code === "csrf_failed" && !(await stillSignedIn())) return askAgain();
    if (failure.status !== 401) return toast(button.dataset.failed);
  }
  tabs.postMessage("signed out");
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
    else root.classList.remove("veiled");
  });
}
