// Keeps a table's columns readable, and lets a visitor sort a query's results. note.js loads it for a body with a table.
(() => {
  /** A column narrower than this does not wrap its text. The table scrolls instead. */
  const NARROWEST_EM = 10;
  const KINDS = ["checkbox", "number", "duration", "date", "text"];
  const collator = newCollator();

  /** @typedef {{ kind: string, value: number | string } | null} SortKey Null is an empty cell. */

  function newCollator() {
    try {
      return new Intl.Collator(document.documentElement.lang, { numeric: true });
    } catch {
      // A site's language need not be a tag that Intl accepts.
      return new Intl.Collator(undefined, { numeric: true });
    }
  }

  /**
   * CSS cannot say "as wide as its text, up to a limit" of a column, so the text is measured on one line.
   * @param {HTMLTableElement[]} tables
   */
  function fitColumns(tables) {
    for (const table of tables) table.classList.add("table-fitted", "table-unwrapped");
    const widths = tables.flatMap((table) =>
      [...(table.rows[0]?.cells ?? [])].map((cell) => {
        const { width, fontSize } = getComputedStyle(cell);
        const ems = Number.parseFloat(width) / Number.parseFloat(fontSize);
        return { cell, ems, query: table.matches(".query-group + .query-table") ? table.parentElement : null };
      }),
    );
    /** @type {Map<Element, number[]>} The groups of one result share their widths, so that their columns line up. */
    const shared = new Map();
    for (const { cell, ems, query } of widths) {
      if (!query) continue;
      const widest = shared.get(query) ?? [];
      widest[cell.cellIndex] = Math.max(widest[cell.cellIndex] ?? 0, ems);
      shared.set(query, widest);
    }
    for (const { cell, ems, query } of widths) {
      // An author's own width stands.
      if (cell.style.width || cell.hasAttribute("width")) continue;
      const widest = query && shared.get(query)?.[cell.cellIndex];
      cell.style.minWidth ||= `${Math.min(widest ?? ems, NARROWEST_EM)}em`;
      if (widest) cell.style.width = `${widest}em`;
    }
    for (const table of tables) table.classList.remove("table-unwrapped");
  }

  // A table in a folded callout or a hidden pane has no size until it is shown.
  const unfitted = new ResizeObserver((entries) => {
    const shown = entries.filter((entry) => entry.contentRect.width).map((entry) => entry.target);
    for (const table of shown) unfitted.unobserve(table);
    // Resizing from within this callback would be reported as a loop.
    requestAnimationFrame(() => fitColumns(shown.filter((table) => table instanceof HTMLTableElement)));
  });

  /**
   * @param {string} datetime An ISO date, or a duration in seconds such as PT90S.
   * @returns {NonNullable<SortKey>}
   */
  function timeKey(datetime) {
    if (/^-?P/.test(datetime)) return { kind: "duration", value: Number(datetime.replace(/[PTS]/g, "")) };
    // All of a site's dates are in one zone, but only some name it.
    const local = datetime.includes("T") ? datetime.replace(/Z$|[+-]\d\d:\d\d$/, "") : `${datetime}T00:00`;
    return { kind: "date", value: Date.parse(`${local}Z`) };
  }

  /**
   * @param {HTMLTableCellElement | undefined} cell
   * @returns {SortKey}
   */
  function sortKey(cell) {
    if (!cell) return null;
    const text = cell.textContent.trim();
    const [checkbox, time] = [cell.querySelector("input"), cell.querySelector("time")];
    if (!text) return checkbox && { kind: "checkbox", value: Number(checkbox.checked) };
    if (text === cell.querySelector(".query-empty")?.textContent) return null;
    /** @type {SortKey} */
    let key = null;
    if (cell.classList.contains("query-number")) key = { kind: "number", value: Number(text) };
    else if (time && text.startsWith(time.textContent.trim())) key = timeKey(time.dateTime);
    return key && !Number.isNaN(key.value) ? key : { kind: "text", value: text };
  }

  /**
   * @param {SortKey} a
   * @param {SortKey} b
   * @param {number} sign Empty cells come last in either direction.
   */
  function compare(a, b, sign) {
    if (!a || !b) return Number(!a) - Number(!b);
    if (a.kind !== b.kind) return sign * (KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
    if (a.kind === "text") return sign * collator.compare(String(a.value), String(b.value));
    return sign * (Number(a.value > b.value) - Number(a.value < b.value));
  }

  /** @param {HTMLTableElement} table */
  function offerSorting(table) {
    const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
    const bodies = [...table.tBodies].map((body) => ({ body, rows: [...body.rows] }));

    /** @param {HTMLTableCellElement} header */
    function sortBy(header) {
      const sign = { ascending: -1, descending: 0 }[header.getAttribute("aria-sort") ?? ""] ?? 1;
      for (const other of headers) other.removeAttribute("aria-sort");
      if (sign) header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      for (const { body, rows } of bodies) {
        const keyed = rows.map((row) => ({ row, key: sortKey(row.cells[header.cellIndex]) }));
        if (sign) keyed.sort((a, b) => compare(a.key, b.key, sign));
        // Emptying the body first is far quicker than moving its rows one by one.
        body.replaceChildren();
        for (const { row } of keyed) body.append(row);
      }
    }

    for (const header of headers) {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "query-sort" });
      button.append(...header.childNodes);
      header.append(button);
      header.addEventListener("click", () => sortBy(header));
    }
  }

  /** @type {WeakSet<HTMLTableElement>} */
  const enhanced = new WeakSet();

  /**
   * Material styles only a table with no class, and scrolls it in two wrappers.
   * @param {Element} table
   */
  function wrapAsMaterialDoes(table) {
    const [outer, inner] = ["md-typeset__scrollwrap", "md-typeset__table"].map((className) =>
      Object.assign(document.createElement("div"), { className }),
    );
    table.replaceWith(outer);
    outer.appendChild(inner).append(table);
  }

  /** @param {Element} body */
  function enhanceTables(body) {
    body.querySelectorAll(".md-typeset table:not([class], .md-typeset__table > *)").forEach(wrapAsMaterialDoes);
    const tables = [...body.querySelectorAll("table")].filter(
      (table) => !enhanced.has(table) && !table.matches(".md-typeset__table > *, .highlighttable"),
    );
    for (const table of tables) {
      enhanced.add(table);
      if (table.classList.contains("query-table")) offerSorting(table);
    }
    const shown = new Set(tables.filter((table) => table.offsetWidth));
    fitColumns([...shown]);
    for (const table of tables) if (!shown.has(table)) unfitted.observe(table);
  }

  Object.assign(window, { pressmarkTables: enhanceTables });
})();
