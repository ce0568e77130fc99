// Which code the page does not show as code. It follows site_builder/query_syntax.py.

const QUERIES = new Set(
  `base dataview dataviewjs query tasks datacore datacorejs datacorejsx datacorets datacoretsx meta-bind
  meta-bind-button meta-bind-embed meta-bind-js-view habit-tracker habittracker heatmap-tracker tracker img-gallery
  note-gallery page-gallery jira-count jira-issue jira-search leaflet mapview ccard folder-overview expander oql qatt
  sqlseal button chartsview contributiongraph js-engine todoist yaml:dbfolder`.split(/\s+/),
);
const SCRIPT = /^\$=.*?(?:\w\.\w|\w\()/s;
const EXPRESSION = /^=(?![=>~])(?:\s+[-("\d[].*[-+*/%<>=]|.*?(?:\bthis\b|\bfile\.|\[\[|(?<![\w.])[a-z]+\())/s;

/**
 * Whether code may be an inline query. The server decides, and draws one that is none as code.
 * @param {string} code
 */
export const isExpression = (code) => SCRIPT.test(code.trim()) || EXPRESSION.test(code.trim());

/**
 * @param {string} info What follows the opening fence.
 * @param {() => string} code
 * @returns {"code" | "diagram" | "query" }
 */
export function fenceKind(info, code) {
  const [language] = info.trim().toLowerCase().split(/\s/);
  if (language === "mermaid") return "diagram";

  if (language) return QUERIES.has(language) ? "query" : "code";
  const text = code().trim();
  return text.startsWith("=") && !text.includes("\n=") && isExpression(text) ? "query" : "code";
}
