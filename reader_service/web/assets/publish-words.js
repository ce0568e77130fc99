// The wording of editing and publishing, in the page's language. The service's own messages are in English only.
import { Refusal } from "./api.js";

const words = JSON.parse(document.querySelector("#__publish").dataset.words);
const english = document.documentElement.lang === "en";

/** Undefined for a key that has no wording. */
export const say = (key, ...gaps) => words[`editor_${key}`]?.replaceAll("{}", () => gaps.shift());

export function explain(failure) {
  if (!(failure instanceof Refusal) || !failure.code) return say("error_offline");
  if (english && ["invalid", "too_large"].includes(failure.code)) return failure.message;
  const { area, author } = failure.details ?? {};
  if (area) return author ? say("error_author_area", author, area) : say("error_area", area);
  const known = say(`error_${failure.code}`, failure.details?.path ?? "");
  return known ?? say("error_other", failure.requestId ?? failure.code);
}

export function describe({ code, message }) {
  if (english) return message;
  const subject = message.match(/!?\[\[.*?\]\]|"[^"]+"/)?.[0] ?? "";
  return `${say(`problem_${code}`) ?? say("problem_other", code)} ${subject}`.trim();
}
