// The requests about drafts that the desk's pages share.
import { API, api } from "./api.js";
import { newId } from "./publish-operation.js";

export const write = (route, fields, method = "POST") =>
  api(API + route, { method, json: { operation_id: newId(), ...fields } });

/** The user's draft, or at revision 0 what one would begin with. */
export const start = (path) => api(`${API}/draft/start`, { query: { path } });

export const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

export const openEditor = (path) => location.assign(`/workspace/edit/${encodePath(path)}`);
