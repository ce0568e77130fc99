// Asks Pagefind. A module, so that it loads only once the search dialog opens.
//
// Pagefind splits Chinese into words with one dictionary when it indexes and with the browser's when it searches.
// Where they disagree (插件, 剪贴板) it finds nothing. So a query is split here, into words that the index does hold.
import { createInstance } from "../pagefind/pagefind.js";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]{1,24}/gu;
const ENGLISH_ENDING = /(?<=\b[a-z]{4,})(?:ing|ed|ies|(?<=[sxz]|[cs]h)es|(?<![su])s)\b/gi;
const LONGEST_WORD = 6;
const SHORTEST_STEM = 3;
const READINGS = 4;

const pagefind = await start();
const vocabulary = new Map();

// Pagefind reads the page's language as it starts. Under "en" it leaves a query whole, but still stems it.
async function start() {
  const page = document.documentElement;
  const language = page.lang;
  page.lang = "en";
  try {
    const instance = createInstance({ baseUrl: "/", excerptLength: 24 });
    await instance.init();
    return instance;
  } finally {
    page.lang = language;
  }
}

function isWord(text) {
  if (!vocabulary.has(text)) vocabulary.set(text, pagefind.search(`"${text}"`));
  return vocabulary.get(text).then(({ results }) => results.length > 0);
}

// The best few ways to write a run of characters as indexed words, fewest words first.
async function splits(run) {
  const characters = [...run];
  const upTo = [[[]]];
  for (let end = 1; end <= characters.length; end++) {
    const ways = [];
    for (let start = Math.max(0, end - LONGEST_WORD); start < end; start++) {
      const word = characters.slice(start, end).join("");
      if (upTo[start].length && (await isWord(word))) ways.push(...upTo[start].map((words) => [...words, word]));
    }
    upTo.push(ways.sort((a, b) => a.length - b.length).slice(0, READINGS));
  }
  const found = upTo.at(-1);
  // A split into mostly single characters would match almost any page.
  const isClose = (words) => words.length <= Math.max(found[0].length + 1, Math.ceil(characters.length / 2));
  if (found.length) return found.filter(isClose);
  // A word may be half typed, and Pagefind matches the start of one.
  const known = upTo.findLastIndex((ways) => ways.length);
  return [[...upTo[known][0], characters.slice(known).join("")], [run]];
}

async function readings(query) {
  const runs = await Promise.all((query.match(UNSPACED) ?? []).map(splits));
  const reading = (_, rank) => {
    const chosen = runs.map((ways) => ways[rank] ?? ways[0]);
    return query.replace(UNSPACED, () => ` ${chosen.shift().join(" ")} `).trim();
  };
  const typed = Array.from({ length: READINGS }, reading);
  // An index with Chinese has no stems, but a word without its ending matches the start of its other forms.
  return [...new Set([...typed, ...typed.map((words) => words.replace(ENGLISH_ENDING, ""))])];
}

const plainWords = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];

// For a word that no page has, Pagefind offers pages with any start of it, even one letter.
async function answer(reading) {
  const { results } = await pagefind.search(reading);
  if (!results.length) return [];
  const text = plainWords((await results[0].data()).content).join("");
  return plainWords(reading).every((word) => text.includes(word.slice(0, SHORTEST_STEM))) ? results : [];
}

// Pagefind's results, best first, one for each page.
export async function find(query) {
  const answers = await Promise.all((await readings(query)).map(answer));
  const pages = new Map();
  for (const result of answers.flat()) {
    if (!pages.has(result.id)) pages.set(result.id, result);
  }
  return [...pages.values()];
}
