// The page as readers would get it, and its problems, a moment after each edit.
import { API, api } from "./api.js";
import { problems } from "./publish-elements.js";
import { isSignedOut } from "./publish-sign-in.js";
import { describe, explain, say } from "./publish-words.js";

const PAUSE_MS = 400;
// Drawing a longer page would hold up the keys, so it waits until the author stops.
const LONG_CHARACTERS = 20_000;
const LONG_PAUSE_MS = 1500;

/** A diagram whose source is the same keeps its drawing, or it would flicker at every edit. */
function replaceBody(article, html) {
  const drawn = new Map([...article.querySelectorAll("pre.diagram")].map((pre) => [pre.textContent, pre]));
  const figures = new Map([...drawn.values()].map((pre) => [pre, pre.hidden ? [pre.previousElementSibling] : []]));
  article.innerHTML = html;
  for (const fresh of article.querySelectorAll("pre.diagram")) {
    const kept = drawn.get(fresh.textContent);
    if (drawn.delete(fresh.textContent)) fresh.replaceWith(...figures.get(kept), kept);
  }
}

function scrollAlong(leader, follower) {
  const room = ({ scrollHeight, clientHeight }) => scrollHeight - clientHeight;
  leader.addEventListener("scroll", () => (follower.scrollTop = (leader.scrollTop / room(leader)) * room(follower)));
}

/** `locate(diagnostic)` gives a function that leads to its line, if it is in this text. */
export function livePreview(editor, draft, { locate, onAudience }) {
  const pane = editor.querySelector(".editor-preview");
  const [article, title, stale, empty] = ["article", ".site-title", ".flow-notice", ".flow-hint"].map((part) =>
    pane.querySelector(part),
  );
  const list = editor.querySelector(".editor-problems");
  const properties = document.createElement("div");
  let shown = { markdown: null, html: null, panel: "" };
  let timer = null;
  // The same text has another audience, and other links, once the page is renamed or deleted.
  const place = () => `${draft.stored.path}\n${draft.stored.exists}`;
  const isShown = () => draft.surface.text() === shown.markdown && place() === shown.place;
  let typedAt = -Infinity;

  /** A panel that the author has folded stays so while they type. */
  function showPanel(panel) {
    const wasFolded = properties.firstElementChild?.open === false;
    properties.innerHTML = panel;
    if (panel && wasFolded) properties.firstElementChild.open = false;
    for (const link of properties.querySelectorAll("a")) link.target = "_blank";
  }

  function showBody({ html, panel, classes, title: words, starts_with_title: startsWithTitle }) {
    article.className = [article.matches(".md-typeset") ? "md-typeset note-body" : "note-body", ...classes].join(" ");
    if (panel !== shown.panel) showPanel(panel);
    if (html !== shown.html) {
      replaceBody(article, html);
      for (const link of article.querySelectorAll("a[href]:not([href^='#'])")) link.setAttribute("target", "_blank");
      window.pressmarkEnhance(article);
    }
    const heading = startsWithTitle ? article.querySelector("h1") : null;
    if (panel) (heading ?? title).after(properties);
    empty.hidden = html !== "" || panel !== "";
    title.textContent = words;
    title.hidden = !empty.hidden || heading !== null;
  }

  function showProblems(diagnostics) {
    list.hidden = !diagnostics.length;
    list.querySelector("summary").textContent = say("problems", diagnostics.length);
    list.lastElementChild.replaceChildren(problems(diagnostics, locate));
    draft.surface.setDiagnostics(diagnostics.filter(locate).map((found) => ({ ...found, message: describe(found) })));
  }

  async function render() {
    const [markdown, asked] = [draft.surface.text(), place()];
    const wait = markdown.length > LONG_CHARACTERS ? typedAt + LONG_PAUSE_MS - performance.now() : 0;
    if (wait > 0) {
      timer = setTimeout(render, wait);
      return;
    }
    try {
      const preview = await api(`${API}/preview`, { method: "POST", json: { path: draft.stored.path, markdown } });
      showBody(preview);
      showProblems(preview.diagnostics);
      onAudience(preview.public);
      shown = { markdown, place: asked, html: preview.html, panel: preview.panel };
      stale.hidden = true;
    } catch (failure) {
      stale.firstElementChild.textContent = say("preview_stale", failure.status === 401 ? "" : explain(failure));
      stale.hidden = false;
    }
    timer = null;
    if (markdown !== draft.surface.text() || asked !== place()) schedule();
  }

  function schedule() {
    if (timer !== null || draft.lost || isSignedOut() || isShown()) return;
    timer = setTimeout(render, shown.markdown === null && stale.hidden ? 0 : PAUSE_MS);
  }

  scrollAlong(editor.querySelector(".editor-writing"), pane);
  for (const type of ["keydown", "input"]) editor.addEventListener(type, () => (typedAt = performance.now()));
  draft.addEventListener("change", schedule);
  schedule();
}
