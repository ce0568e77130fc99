// Search as you type, in the snapshot that the page came from.
import { api } from "./api.js";

const PAUSE_MILLISECONDS = 90;
const LIMIT = 20;

const dialog = document.querySelector("dialog.search");
const form = dialog.querySelector("form");
const input = form.elements.q;
const [status, list, more] = [".search-status", ".search-results", ".search-more"].map((s) => dialog.querySelector(s));
const words = dialog.dataset;
let running = new AbortController();
let pause;

function result({ path, title, anchor, heading, snippet }) {
  const item = document.createElement("li");
  const link = item.appendChild(document.createElement("a"));
  // The catalogue's URL holds the snapshot and the mode that links keep to.
  link.href = words.catalogue;
  link.pathname += `/${path.split("/").map(encodeURIComponent).join("/")}`;
  link.hash = encodeURIComponent(anchor);
  link.appendChild(document.createElement("strong")).textContent = title;
  if (heading && heading !== title) link.appendChild(document.createElement("span")).textContent = heading;
  // The service escapes a snippet's text and adds only <mark>.
  link.appendChild(document.createElement("p")).innerHTML = snippet;
  return item;
}

function show(state, message, items = []) {
  dialog.dataset.state = state;
  status.textContent = message;
  list.replaceChildren(...items.map(result));
  list.parentElement.scrollTop = 0;
  more.hidden = items.length < LIMIT;
}

async function search(q, signal) {
  try {
    const { items } = await api(words.source, { query: { q, limit: LIMIT }, signal });
    if (signal.aborted) return;
    if (items.length) show("found", words.count.replace("{}", items.length), items);
    else show("empty", words.none);
  } catch (failure) {
    if (!signal.aborted) show("failed", failure.status === 401 ? words.signedOut : words.failed);
  }
}

function typed(event) {
  if (event.isComposing) return;
  clearTimeout(pause);
  running.abort();
  running = new AbortController();
  const q = input.value.trim();
  if (!q) return show("idle", words.hint);
  dialog.dataset.state = "loading";
  status.textContent = words.loading;
  pause = setTimeout(search, PAUSE_MILLISECONDS, q, running.signal);
}

function open(event) {
  event.preventDefault();
  if (!dialog.open) dialog.showModal();
  input.select();
}

function move(by) {
  const stops = [input, ...dialog.querySelectorAll(".search-results a, .search-more:not([hidden])")];
  stops.at((stops.indexOf(document.activeElement) + by) % stops.length).focus();
}

function pressedInDialog(event) {
  // An input method picks characters with these keys. Safari marks the last one only by its code.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "ArrowDown") move(1);
  else if (event.key === "ArrowUp") move(-1);
  else if (event.key === "Escape") dialog.close();
  // Without a fresh answer, Enter submits the form, which leads to the page of results.
  else if (event.key === "Enter" && event.target === input && words.state === "found") list.querySelector("a").click();
  else {
    if (event.key === "Backspace" || /^\S$/.test(event.key)) input.focus();
    return;
  }
  event.preventDefault();
}

function pressedInPage(event) {
  const typing = event.target.matches("input, textarea, select") || event.target.isContentEditable;
  if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing) open(event);
}

input.addEventListener("input", typed);
input.addEventListener("compositionend", typed);
dialog.addEventListener("keydown", pressedInDialog);
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("a, .search-close")) dialog.close();
});
document.addEventListener("keydown", pressedInPage);
document.querySelector(".site-search").addEventListener("click", open);
