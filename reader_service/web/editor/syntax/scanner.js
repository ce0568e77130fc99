// Looking ahead for what closes a comment, a code span or maths, in time linear in the text.
import { endOf, exec } from "./text.js";

const FENCE = /(?<![^\n])[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(?<fence>`{3,}(?![^`\n]*`)|~{3,})/.source;
const IN_PERCENT_COMMENT = new RegExp(`${FENCE}|(?<closer>%%)|(?<code>\`+)|\\\\[\\\\%\`]`, "g");
const IN_HTML_COMMENT = new RegExp(`${FENCE}|(?<closer>-->)`, "g");
const [DOLLAR, DOUBLE_DOLLAR] = [/(?<!\\)\$/g, /(?<!\\)\$\$/g];
const LINE_END = /\n|$/g;
const CHINESE_PUNCTUATION = /[、。！（），：；？]/;
const DIGIT = /^\p{Nd}/u;

/**
 * @param {string} text
 * @param {number} position
 */
export const opensComment = (text, position) => text.startsWith("%%", position) || text.startsWith("<!--", position);

export class Scanner {
  /** @type {Map<RegExp | string, {pattern: RegExp, from: number, match: RegExpExecArray | null}> | undefined} */
  #searches;
  /** @type {Set<string> | undefined} Places from which a comment is known never to close. */
  #deadEnds;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    /** How far the text has been looked at. An edit beyond this changes no answer that was given. */
    this.reach = 0;
  }

  /**
   * A search that remembers its answer, so that a thousand openers do not each read to the end.
   * @param {RegExp | string} sought A global pattern, or the source of one.
   * @param {number} from
   */
  find(sought, from) {
    this.#searches ??= new Map();
    let known = this.#searches.get(sought);
    if (!known || from < known.from || (known.match && from > known.match.index)) {
      const pattern = known?.pattern ?? (typeof sought === "string" ? new RegExp(sought, "g") : sought);
      known = { pattern, from, match: exec(pattern, this.text, from) };
      this.#searches.set(sought, known);
    }
    this.reach = Math.max(this.reach, known.match ? endOf(known.match) : this.text.length);
    return known.match;
  }

  /**
   * Where the comment that opens here ends, or 0. Code within it cannot close it: Mermaid is full of both markers.
   * @param {number} start
   */
  commentEnd(start) {
    const opener = this.text[start];
    const passed = [];
    let position = start + 2;
    for (;;) {
      const match = this.find(opener === "%" ? IN_PERCENT_COMMENT : IN_HTML_COMMENT, position);
      if (!match || this.#deadEnds?.has(opener + match.index)) break;
      passed.push(opener + match.index);
      position = endOf(match);
      const { closer, code, fence } = match.groups ?? {};
      if (closer) return position;
      if (code) position = this.codeEnd(match.index, position) || position;
      const closing =
        fence && this.find(`(?<![^\\n])[ \\t>]*${fence[0]}{${fence.length},}(?=[ \\t]*(?:\\n|$|%%|-->))`, position);
      if (closing) position = endOf(closing);
    }
    this.#deadEnds ??= new Set();
    for (const place of passed) this.#deadEnds.add(place);
    this.reach = this.text.length;
    return 0;
  }

  /**
   * Where the code span with these opening backticks ends, or 0.
   * @param {number} start
   * @param {number} after
   * @param {boolean} [mayWrap] Whether it may end on a later line.
   */
  codeEnd(start, after, mayWrap = false) {
    const closer = this.find(`(?<!\`)\`{${after - start}}(?!\`)${mayWrap ? "" : `|${LINE_END.source}`}`, after);
    return closer?.[0][0] === "`" ? endOf(closer) : 0;
  }

  /**
   * Where the formula that opens here ends, or 0.
   * @param {number} start
   */
  mathsEnd(start) {
    const width = this.text.startsWith("$$", start) ? 2 : 1;
    const closer = this.find(width === 2 ? DOUBLE_DOLLAR : DOLLAR, start + width);
    if (!closer) return 0;
    const tex = this.text.slice(start + width, closer.index);
    return (width === 1 && this.#isProse(tex, start, endOf(closer))) || endsInComment(tex) ? 0 : endOf(closer);
  }

  /**
   * Whether what lies between two single dollars is the text between two prices, or runs into code.
   * @param {string} tex
   * @param {number} start
   * @param {number} end
   */
  #isProse(tex, start, end) {
    if (tex !== tex.trim() || DIGIT.test(this.text.charAt(end)) || /(?<!\\)`/.test(tex)) return true;
    // Chinese has no spaces to tell a price by, so its punctuation does.
    const isAmount = DIGIT.test(tex) || DIGIT.test(this.text.charAt(start - 1));
    return isAmount && !tex.includes("\\") && CHINESE_PUNCTUATION.test(tex);
  }
}

/**
 * In `$5 <!-- was 4$ -->` the second dollar is the comment's.
 * @param {string} tex
 */
function endsInComment(tex) {
  return (tex.match(/(?<!\\)%%/g)?.length ?? 0) % 2 === 1 || tex.lastIndexOf("<!--") > tex.lastIndexOf("-->");
}
