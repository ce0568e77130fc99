// Requests to the service, as whoever this page was rendered for.

export const csrfToken = document.querySelector('meta[name="csrf-token"]')?.content;

/** The service refused. A request that got no answer fails with the browser's own error instead. */
export class Refusal extends Error {
  constructor(status, { code, message, request_id: requestId, details }) {
    super(message);
    Object.assign(this, { status, code, requestId, details });
  }
}

/** Gives the Response if it is a success. `query` joins the URL's own, and `json` becomes the body. */
export async function send(address, { method = "GET", query = {}, json, signal } = {}) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const headers = method === "GET" ? {} : { "X-CSRF-Token": csrfToken };
  if (json !== undefined) headers["Content-Type"] = "application/json";
  const response = await fetch(url, { method, headers, body: JSON.stringify(json), signal, redirect: "manual" });
  // The only redirect is that of a page to the sign-in form.
  if (response.type === "opaqueredirect") throw new Refusal(401, { code: "unauthenticated" });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response;
}

export const api = async (address, options) => (await send(address, options)).json();
