// The requests about drafts that the desk's pages share.
import { api } from "./api.js";

export const API = "/api/workspace/documents";

/** Browsers keep `crypto.randomUUID` from a page that is served over plain HTTP. */
const operationId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const write = (route, fields, method = "POST") =>
  api(API + route, { method, json: { operation_id: operationId(), ...fields } });

/** The user's draft, or at revision 0 what one would begin with. */
export const start = (path) => api(`${API}/draft/start`, { query: { path } });

export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

export const openEditor = (path) => location.assign(`/workspace/edit/${encodePath(path)}`);
