"""Which code is a query that Obsidian or a plugin replaces with its results, and what to call it."""

import re

_BLOCKS = {
    "base": "Base",
    "dataview": "Dataview query",
    "dataviewjs": "Dataview script",
    "query": "Search query",
    "tasks": "Tasks query",
    **dict.fromkeys(("datacore", "datacorejs", "datacorejsx", "datacorets", "datacoretsx"), "Datacore view"),
    **dict.fromkeys(("meta-bind", "meta-bind-button", "meta-bind-embed", "meta-bind-js-view"), "Meta Bind block"),
    **dict.fromkeys(("habit-tracker", "habittracker", "heatmap-tracker", "tracker"), "Tracker"),
    **dict.fromkeys(("img-gallery", "note-gallery", "page-gallery"), "Gallery"),
    **dict.fromkeys(("jira-count", "jira-issue", "jira-search"), "Jira query"),
    **dict.fromkeys(("leaflet", "mapview"), "Map"),
    **dict.fromkeys(("ccard", "folder-overview"), "Folder overview"),
    **dict.fromkeys(("expander", "oql", "qatt", "sqlseal"), "Query"),
    "button": "Button",
    "chartsview": "Chart",
    "contributiongraph": "Contribution graph",
    "js-engine": "JS Engine script",
    "todoist": "Todoist query",
    "yaml:dbfolder": "Database folder",
}
_FUNCTIONS = (
    "average|choice|contains|currencyformat|date|dateformat|default|dur|durationformat|elink|embed|filter|join|length|"
    "link|list|lower|map|max|meta|min|number|regexreplace|replace|round|split|string|striptime|sum|upper"
)
# Dataview takes all code that starts with `=`, but a vault without it has `==`, `= 0` and `=SUM(A1:A9)`.
_DATAVIEW = re.compile(
    rf"\bthis[.\[]|(?<!\w)\[\[|(?<![\w\[])file\.|(?<![\w.])(?:{_FUNCTIONS})\((?!\$?[A-Z]+\$?[0-9:]|[a-z]+[0-9]+:)"
)
_SCRIPT = re.compile(r"\$=.*?(?:\w\.\w|\w\()", re.DOTALL)


def block_query(language: str) -> str | None:
    return _BLOCKS.get(language)


def inline_query(code: str) -> str | None:
    code = code.strip()
    if _SCRIPT.match(code):
        return _BLOCKS["dataviewjs"]
    is_expression = code.startswith("=") and not code.startswith(("==", "=>", "=~"))
    return _BLOCKS["dataview"] if is_expression and _DATAVIEW.search(code) else None
