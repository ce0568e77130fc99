// What the views ask the server. Editing goes on without an answer, so a failure gives null or nothing.

const API = "/api/workspace/documents";
const PATIENCE_MS = 15_000;
const OPEN_LINK = /\[\[([^[\]|\n]{0,200})$/;
const REST_OF_LINK = /^[^[\]|\n]*(?=\||\]\])(\]\])?/;

async function ask(route, body) {
  const token = document.querySelector('meta[name="csrf-token"]')?.content ?? "";
  try {
    const response = await fetch(`${API}/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRF-Token": token },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

export function createService(path, currentText) {
  return {
    layout: (markdown) => ask("blocks", { markdown }),
    async completions(query) {
      const markdown = query.startsWith("#") ? currentText() : "";
      return (await ask("completions", { path, query, markdown }))?.completions ?? [];
    },
  };
}

/** What follows an unclosed `[[` in the text before the caret. */
export const linkQuery = (before) => OPEN_LINK.exec(before)?.[1];

/** What to write in place of the query, and how much of the text after the caret it replaces. */
export function completedLink({ link }, after) {
  const rest = REST_OF_LINK.exec(after);
  const hasLabel = rest && !rest[1];
  return { text: hasLabel ? link.split("|")[0] : `${link}]]`, replaces: rest?.[0].length ?? 0 };
}
