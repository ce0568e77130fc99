// Brings a note's body to life: heading links, code copy and diagrams. It loads other scripts as a page needs them.
// Give its tag `data-mermaid="URL"` to draw diagrams. For a body added later, call `pressmarkEnhance(element)`.
(() => {
  const mermaidUrl = document.currentScript.dataset.mermaid;
  const ownUrl = document.currentScript.src;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const words = document.documentElement.lang.toLowerCase().startsWith("zh")
    ? { copy: "复制", link: "本节链接" }
    : { copy: "Copy", link: "Link to this section" };

  function create(tag, className, label) {
    const element = Object.assign(document.createElement(tag), { className });
    if (label) element.title = element.ariaLabel = label;
    return element;
  }

  function linkHeading(heading) {
    const link = create("a", "heading-link", words.link);
    link.href = `#${encodeURIComponent(heading.id)}`;
    heading.append(link);
  }

  async function copy(pre) {
    try {
      await navigator.clipboard.writeText(pre.textContent.replace(/\n$/, ""));
      return true;
    } catch {
      // Pages served over plain HTTP have no clipboard API.
      getSelection().selectAllChildren(pre);
      return document.execCommand("copy");
    }
  }

  function offerCopy(pre) {
    // Material's style sheet expects nothing between its own elements.
    const own = pre.closest("div.highlight");
    if (own?.matches(".code-block")) return;
    const block = own ?? create("div", "code-block");
    const button = create("button", "copy-code", words.copy);
    button.type = "button";
    button.addEventListener("click", async () => {
      button.classList.toggle("copied", await copy(pre));
      setTimeout(() => button.classList.remove("copied"), 1500);
    });
    if (own) {
      own.classList.add("code-block");
    } else {
      pre.replaceWith(block);
      block.append(pre);
    }
    block.append(button);
  }

  function isDark(element) {
    const schemes = getComputedStyle(element).colorScheme;
    return schemes.includes("dark") && (!schemes.includes("light") || systemDark.matches);
  }

  const loaded = {};
  let drawing = Promise.resolve();
  let drawn = 0;

  function load(src) {
    loaded[src] ??= new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    });
    return loaded[src];
  }

  // Pressmark may have been installed without a bundle. What that would have drawn then stays as it is.
  function run(script, name, element) {
    load(new URL(script, ownUrl).href).then(() => window[name](element), () => console.warn(`${script} is missing.`));
  }

  function linkNodes(figure, source) {
    const links = source.nextElementSibling?.matches(".diagram-links") ? source.nextElementSibling : null;
    if (!links) return;
    for (const node of figure.querySelectorAll(".internal-link")) {
      const link = [...links.querySelectorAll("a")].find((each) => each.textContent === node.textContent.trim());
      if (!link) continue;
      const anchor = document.createElementNS("http://www.w3.org/2000/svg", "a");
      anchor.setAttribute("href", link.href);
      if (link.target) anchor.setAttribute("target", link.target);
      node.replaceWith(anchor);
      anchor.append(node);
    }
  }

  async function draw(source) {
    const theme = isDark(source) ? "dark" : "default";
    if (source.dataset.drawn === theme) return;
    source.dataset.drawn = theme;
    await load(mermaidUrl);
    const { fontFamily } = getComputedStyle(source.parentElement);
    mermaid.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme, fontFamily });
    const figure = create("div", "diagram-figure");
    figure.innerHTML = (await mermaid.render(`__diagram-${drawn++}`, source.textContent)).svg;
    if (source.hidden) source.previousElementSibling.remove();
    source.before(figure);
    source.hidden = true;
    linkNodes(figure, source);
    run("figures.js", "pressmarkFigures", source.parentElement);
  }

  // One at a time, because Mermaid's settings are global. A diagram that fails keeps showing its source.
  function drawDiagrams() {
    if (!mermaidUrl) return;
    for (const source of document.querySelectorAll(".note-body pre.diagram")) {
      drawing = drawing.then(() => draw(source)).catch((failure) => {
        source.classList.add("diagram-failed");
        console.warn("Diagram not drawn:", failure);
      });
    }
  }

  window.pressmarkEnhance = (body) => {
    body.querySelectorAll(":is(h1, h2, h3, h4, h5, h6)[id]:not(:has(.heading-link))").forEach(linkHeading);
    body.querySelectorAll(":not(.code-block, .linenodiv) > pre:not(.diagram)").forEach(offerCopy);
    if (body.querySelector("table:not(.highlighttable)")) run("tables.js", "pressmarkTables", body);
    if (body.querySelector(".math-tex")) run("maths.js", "pressmarkMaths", body);
    if (body.querySelector(".canvas, .drawing")) run("figures.js", "pressmarkFigures", body);
    if (body.querySelector(".tabbed-set, details:not(.callout) [id], :is(div.highlight, .annotate) + ol")) {
      run("mkdocs.js", "pressmarkMkdocs", body);
    }
    drawDiagrams();
  };

  document.querySelectorAll(".note-body").forEach(window.pressmarkEnhance);
  for (const type of ["pointerover", "focusin"]) {
    document.addEventListener(type, ({ target, pointerType }) => {
      const link = pointerType !== "touch" && target.closest?.("a.internal-link, .site-links a:not(.plain-link)");
      if (link) run("previews.js", "pressmarkPreview", link);
    });
  }
  for (const graph of document.querySelectorAll("[data-graph]")) {
    const start = () => run("graph.js", "pressmarkGraph", graph);
    if (graph.matches("button")) graph.addEventListener("click", start);
    else new IntersectionObserver((entries, observer) => {
      if (entries.some((entry) => entry.isIntersecting)) observer.disconnect(), start();
    }).observe(graph);
  }
  systemDark.addEventListener("change", drawDiagrams);
  new MutationObserver(drawDiagrams).observe(document.documentElement, { attributeFilter: ["data-theme"] });
})();
