// Requests to the service, as whoever this page was rendered for.

export const API = "/api/workspace/documents";
export const userName = document.querySelector(".menu-items strong")?.textContent;

const tokenTag = document.querySelector('meta[name="csrf-token"]');
export let csrfToken = tokenTag?.content;

/** For a user who has signed in again without leaving the page. */
export function takeToken(token) {
  csrfToken = tokenTag.content = token;
}

/** The service refused. A request that got no answer fails with the browser's own error instead. */
export class Refusal extends Error {
  constructor(status, { code, message, request_id: requestId, details }) {
    super(message);
    Object.assign(this, { status, code, requestId, details });
  }
}

/** Gives the Response if it is a success. `query` joins the URL's own, and `json` or `file` becomes the body. */
export async function send(address, { method = "GET", query = {}, json, file, signal } = {}) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const headers = method === "GET" ? {} : { "X-CSRF-Token": csrfToken };
  if (json !== undefined) headers["Content-Type"] = "application/json";
  const body = file ?? JSON.stringify(json);
  const response = await fetch(url, { method, headers, body, signal, redirect: "manual" });
  // The only redirect is that of a page to the sign-in form.
  if (response.type === "opaqueredirect") throw new Refusal(401, { code: "unauthenticated" });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

export const api = async (address, options) => (await send(address, options)).json();
