// One place that both sides changed: their texts, and the choice between them.
import { drawText, surroundings, unmarked } from "./clash-text.js";
import { trimmed } from "./clash-work.js";
import { button, element } from "./publish-elements.js";
import { say } from "./publish-words.js";

/** @import { Take, Work } from "./clash-work.js" */
/** @typedef {{ours: string, theirs: string}} Labels The captions of the two sides. */

/** @type {Record<Take, string>} */
const CHOICES = { ours: "keep_mine", theirs: "keep_theirs", both: "keep_both", own: "clash_write" };

/** @type {(caption: string, text: HTMLElement) => HTMLElement} */
const figure = (caption, text) => element("figure", {}, element("figcaption", {}, caption), text);

/**
 * Gives the `parts` to show, and `show(take)`, which says in them what is chosen.
 * @param {Labels} labels
 * @param {{ours: HTMLElement, theirs: HTMLElement, both?: HTMLElement}} texts
 * @param {Take[]} takes
 * @param {(take: Take) => void} choose
 */
export function choiceBetween(labels, texts, takes, choose) {
  const ours = figure(say("clash_mine", labels.ours), texts.ours);
  const theirs = figure(say("clash_theirs", labels.theirs), texts.theirs);
  const both = texts.both && figure(say("clash_together"), texts.both);
  const buttons = takes.map((take) => button(say(CHOICES[take]), () => choose(take)));
  requestAnimationFrame(() => {
    for (const text of [texts.ours, texts.theirs]) text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - 48;
  });

  /** @param {Take | undefined} chosen */
  function show(chosen) {
    for (const [index, take] of takes.entries()) buttons[index].ariaPressed = String(take === chosen);
    ours.classList.toggle("kept", chosen === "ours");
    theirs.classList.toggle("kept", chosen === "theirs");
    both?.classList.add("kept");
    if (both) both.hidden = chosen !== "both";
  }

  const sides = element("div.clash-sides", {}, ours, theirs);
  return { sides, controls: [element("div.clash-choices", {}, buttons), both], show };
}

/**
 * @param {Work} work
 * @param {number} index
 * @param {Labels} labels
 * @param {() => void} onChange
 * @returns {HTMLElement}
 */
export function drawPlace(work, index, labels, onChange) {
  const { places, between } = work;
  const place = places[index];
  const before = between.slice(0, index + 1).map((text, at) => text + (at < index ? places[at].ours : ""));
  const { heading, header, above, below } = surroundings(before.join(""), between[index + 1]);
  const texts = {
    ours: drawText(place.our_words ?? unmarked(place.ours), header),
    theirs: drawText(place.their_words ?? unmarked(place.theirs), header),
    both: place.both === null ? undefined : drawText(unmarked(place.both), header),
  };
  /** @type {Take[]} */
  const takes = texts.both ? ["ours", "theirs", "both", "own"] : ["ours", "theirs", "own"];
  const { sides, controls, show } = choiceBetween(labels, texts, takes, choose);
  const wording = element("textarea", { rows: 4, dir: "auto", value: work.choiceAt(index)?.wording ?? "" });
  const field = element("label.field", {}, say("clash_wording"), wording);

  function draw() {
    const take = work.choiceAt(index)?.take;
    show(take);
    field.hidden = take !== "own";
    group.classList.toggle("settled", take !== undefined);
  }

  /** @param {Take} take */
  function choose(take) {
    const last = work.choiceAt(index);
    if (take === "own" && last?.wording === undefined) {
      wording.value = trimmed((last && last.take !== "own" && place[last.take]) || place.ours || place.theirs);
    }
    work.choose(index, take === "own" ? { take, wording: wording.value } : { take });
    draw();
    onChange();
    if (take === "own") wording.focus();
  }

  wording.addEventListener("input", () => choose("own"));
  const title = say("clash_place", index + 1, places.length);
  const group = element(
    "section.clash-place",
    { role: "group", ariaLabel: title, tabIndex: -1 },
    element("h3", {}, title, heading && element("span", {}, say("clash_under", heading))),
    above && (index === 0 || between[index].trim()) && element("p.clash-context", { dir: "auto" }, above),
    sides,
    below && element("p.clash-context", { dir: "auto" }, below),
    controls,
    field,
  );
  draw();
  return group;
}
