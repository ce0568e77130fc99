// Sees a write through to a known end. It is only ever sent under its one id, so it cannot be done twice.
import { API, Refusal } from "./api.js";
import { ask } from "./publish-sign-in.js";

const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 3000;
// The service answers within 30 seconds of having the whole body.
const PATIENCE_MS = 40_000;
const SLOWEST_CHARACTERS_PER_MS = 10;

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** A version 4 UUID. Pages served over plain HTTP have no `crypto.randomUUID`. */
export function newId() {
  const digit = (range) => (crypto.getRandomValues(new Uint8Array(1))[0] % range).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => digit(16));
}

export const operation = (route, fields, method = "POST") => ({
  route,
  method,
  json: { operation_id: newId(), ...fields },
});

/** Null if the answer was lost. An error without a code is a proxy's, and says nothing of what the service did. */
async function submit({ route, method, json }) {
  const patience = PATIENCE_MS + Math.round(JSON.stringify(json).length / SLOWEST_CHARACTERS_PER_MS);
  try {
    return await ask(`${API}/${route}`, { method, json, patience });
  } catch (failure) {
    if (failure instanceof Refusal && failure.code) throw failure;
    return null;
  }
}

async function lookUp(request) {
  try {
    return await ask(`${API}/operations/${request.json.operation_id}`, { patience: PATIENCE_MS });
  } catch (failure) {
    if (failure.code === "forbidden") throw failure;
    return failure.code === "not_found" ? submit(request) : null;
  }
}

/**
 * Gives the answer, or the operation's record if the answer was lost. Throws only a Refusal.
 * `onKnown(false)` says that nobody here knows what became of it. `sent` is for one that an earlier page began.
 */
export async function perform(request, { onKnown = () => {}, sent = false } = {}) {
  let answer = await (sent ? lookUp(request) : submit(request));
  for (let wait = FIRST_PAUSE_MS; !answer || answer.state === "pending"; wait = Math.min(wait * 2, LONGEST_PAUSE_MS)) {
    onKnown(answer !== null);
    await pause(wait);
    answer = await lookUp(request);
  }
  if (answer.state === "failed") throw new Refusal(200, answer.error);
  return answer;
}
