// Search as you type: in the snapshot that is served, unless the page names another.
import { api } from "./api.js";
import { searchBox } from "./search-box.js";

const LIMIT = 20;

const words = document.querySelector("dialog.search").dataset;

function result({ path, snippet, ...rest }) {
  // The catalogue's URL holds the snapshot and the mode that links keep to.
  const url = new URL(words.catalogue, location.href);
  url.pathname += `/${path.split("/").map(encodeURIComponent).join("/")}`;
  // The service escapes a snippet's text and adds only <mark>.
  const { content } = Object.assign(document.createElement("template"), { innerHTML: snippet });
  return { ...rest, url, snippet: [content] };
}

async function search(q, signal) {
  try {
    const { items } = await api(words.source, { query: { q, limit: LIMIT, syntax: true }, signal });
    const status = items.length ? words.count.replace("{}", items.length) : words.none;
    return { status, results: items.map(result), hasMore: items.length === LIMIT };
  } catch (cause) {
    throw new Error(cause.status === 401 ? words.signedOut : words.failed, { cause });
  }
}

searchBox({ search });
