// What the desk's scripts say, in the page's language.
import { Refusal } from "./api.js";

const words = JSON.parse(document.querySelector("[data-desk-words]").dataset.deskWords);

export const say = (key, value = "") => words[`desk_say_${key}`]?.replace("{}", () => value);

/** Something that the user can put right, found before the service was asked. */
export class Objection extends Error {
  constructor(key, value) {
    super(say(key, value));
  }
}

export function explain(error) {
  if (error instanceof Objection) return error.message;
  if (!(error instanceof Refusal) || !error.code) return say("no_answer");
  const { code, details, message, requestId } = error;
  if (details?.area) return say("area", details.area);
  // The service names the exact cause, but only in English.
  if (code === "invalid" && document.documentElement.lang === "en") return message;
  if (code === "invalid" && !details?.path) return say("failed", requestId);
  return say(`${code}_${details?.state}`) ?? say(code, details?.path) ?? say("failed", requestId);
}
