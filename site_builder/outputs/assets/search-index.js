// Reads the files that outputs/search/ writes, each when a query first needs it.
import { stem } from "./search-stem.js";
import { asBytes, tokens } from "./search-text.js";

/**
 * @typedef {import("./search-query.js").Lexicon & {tables: [string, number][], columns: [string, string, number][],
 *   passagesAFile: number, ids: number[], versions: string, openings: number[], lengths: number[][],
 *   shards: string}} Root
 * @typedef {{column: string, passage: number}} Place
 * @typedef {{strength: number, places: Place[]}} Finding
 * @typedef {[url: string, title: string, passages: [anchor: string, heading: string, text: string][]]} Excerpt
 */

const FORMAT = 1;
const [K1, B] = [1.2, 0.75];
const OFFSETS = 2 ** 26;

/** The site was built again by another release, whose files this script cannot read. */
export class Outdated extends Error {}

/**
 * @param {URL} url
 * @param {RequestInit} [options]
 */
async function fetched(url, options) {
  const response = await fetch(url, { signal: AbortSignal.timeout(30_000), ...options });
  if (!response.ok) throw new Error(`${url} gave ${response.status}.`);
  return response;
}

/** @param {URL} url */
async function unpacked(url) {
  const body = (await fetched(url)).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(body).arrayBuffer());
}

/** @param {Uint8Array} bytes */
const textOf = (bytes) => new TextDecoder().decode(bytes);

/** @param {string} bytes */
function crc32(bytes) {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  hasMore() {
    return this.at < this.bytes.length;
  }

  /** @returns {number} */
  number() {
    const byte = this.bytes[this.at++];
    return byte >= 0x80 ? byte - 0x80 + 0x80 * this.number() : byte;
  }

  /** @param {number} size */
  take(size) {
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
}

/** A document's number is its place in the order of paths. */
export class Index {
  /** @type {Map<string, Promise<Uint8Array>>} */
  #files = new Map();

  /**
   * Asks the host each time, since the site may have been deployed anew. Gives `last` if it was not.
   * @param {URL} folder
   * @param {Index} [last]
   */
  static async latest(folder, last) {
    const { format, root } = await (await fetched(new URL("index.json", folder), { cache: "no-cache" })).json();
    if (format !== FORMAT) throw new Outdated();
    if (last && last.name === root) return last;
    return new Index(folder, root, JSON.parse(textOf(await unpacked(new URL(`root-${root}.bin`, folder)))));
  }

  /**
   * @param {URL} folder
   * @param {string} name
   * @param {Root} root
   */
  constructor(folder, name, root) {
    this.folder = folder;
    this.name = name;
    this.root = root;
    this.numbers = new Map(root.ids.map((id, number) => [id, number]));
    this.averages = root.lengths.map((all) => all.reduce((sum, each) => sum + each) / all.filter(Boolean).length);
  }

  /** @param {string} name */
  #file(name) {
    const file = this.#files.get(name) ?? unpacked(new URL(`${name}.bin`, this.folder));
    this.#files.set(name, file);
    file.catch(() => this.#files.delete(name));
    return file;
  }

  /** @param {string} key */
  async #value(key) {
    const number = crc32(key.match(/(?:[^\x80-\xbf][\x80-\xbf]*){1,5}/)?.[0] ?? "") % (this.root.shards.length / 6);
    const shard = new Reader(
      await this.#file(`shards/${number}-${this.root.shards.slice(6 * number, 6 * number + 6)}`),
    );
    while (shard.hasMore()) {
      const [own, size] = [shard.take(shard.number()), shard.number()];
      const value = shard.take(size >> 1);
      if (own.length !== key.length || String.fromCharCode(...own) !== key) continue;
      return size & 1 ? this.#file(`shards/value-${textOf(value)}`) : value;
    }
    return new Uint8Array();
  }

  /**
   * By document, each place as its slot and its offset in one number.
   * @param {string} token
   */
  async #places(token) {
    const postings = new Reader(await this.#value(`=${stem(token)}`));
    /** @type {Map<number, Set<number>>} */
    const found = new Map();
    for (let id = 0; postings.hasMore(); ) {
      id += postings.number();
      const [own, places] = [new Reader(postings.take(postings.number())), new Set()];
      for (let [slot, offset] = [0, 0]; own.hasMore(); places.add(slot * OFFSETS + offset)) {
        const step = own.number();
        if (step & 1) [slot, offset] = [slot + (step >> 1), own.number()];
        else offset += step >> 1;
      }
      found.set(this.numbers.get(id) ?? -1, places);
    }
    return found;
  }

  /**
   * How much each document that holds a phrase is about it: FTS5's BM25 without its factor for rarity.
   * @param {string} folded
   * @returns {Promise<Map<number, Finding>>}
   */
  async find(folded, isExact = false) {
    const [first, ...rest] = await Promise.all(tokens(folded).map((token) => this.#places(token)));
    const { columns, tables, lengths } = this.root;
    const found = new Map();
    for (const [number, starts] of first ?? []) {
      /** @type {[Record<string, number>, Place[]]} */
      const [counts, places] = [{}, []];
      for (const start of starts) {
        const slot = Math.floor(start / OFFSETS);
        const [column, table, weight] = columns[slot % columns.length];
        if ((isExact && table === "parts") || !rest.every((each, n) => each.get(number)?.has(start + n + 1))) continue;
        counts[table] = (counts[table] ?? 0) + weight;
        places.push({ column, passage: Math.floor(slot / columns.length) });
      }
      let strength = 0;
      for (const [n, [table, weight]] of tables.entries()) {
        const count = counts[table];
        if (count)
          strength +=
            (weight * count * (K1 + 1)) / (count + K1 * (1 - B + (B * lengths[n][number]) / this.averages[n]));
      }
      if (places.length) found.set(number, { strength, places });
    }
    return found;
  }

  /**
   * The words that begin or end with two letters, the commonest first, each with how many documents hold it.
   * @param {"<" | ">"} end
   * @param {string[]} letters
   */
  async spellings(end, letters) {
    const lines = textOf(await this.#value(end + asBytes(letters.join("")))).matchAll(/([^ \n]+) (\d+)/g);
    return new Map([...lines].map(([, word, count]) => [word, Number(count)]));
  }

  /** @returns {Promise<[string, string[]][]>} */
  async pathsAndTags() {
    return JSON.parse(textOf(await this.#value("/")));
  }

  /**
   * @param {number} number
   * @param {number} passage
   * @returns {Promise<Excerpt>} Its passages start with that one.
   */
  async excerpt(number, passage) {
    const { ids, versions, passagesAFile } = this.root;
    const name = [ids[number], Math.floor(passage / passagesAFile), versions.slice(4 * number, 4 * number + 4)];
    const [url, title, passages] = JSON.parse(textOf(await this.#file(`excerpts/${name.join("-")}`)));
    return [url, title, passages.slice(passage % passagesAFile)];
  }
}
