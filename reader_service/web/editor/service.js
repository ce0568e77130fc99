// What the editor asks the server. Editing goes on without an answer, so a failure gives null.

const API = "/api/workspace/documents";
const PATIENCE_MS = 15_000;

/**
 * @typedef {object} Service
 * @property {(route: string, body?: object) => Promise<any>} ask Posts the body, with the note's `path`.
 */

/**
 * @param {() => string} path
 * @returns {Service}
 */
export function createService(path) {
  return {
    async ask(route, body) {
      const token = document.querySelector('meta[name="csrf-token"]')?.getAttribute("content") ?? "";
      try {
        const response = await fetch(`${API}/${route}`, {
          method: "POST",
          headers: { "Content-Type": "application/json", "X-CSRF-Token": token },
          body: JSON.stringify({ path: path(), ...body }),
          signal: AbortSignal.timeout(PATIENCE_MS),
        });
        return response.ok ? await response.json() : null;
      } catch {
        return null;
      }
    },
  };
}
