"""Which code is a query that Obsidian or a plugin replaces with its results, and what to call it."""

import re
from itertools import accumulate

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
_SCRIPT = re.compile(r"\$=.*?(?:\w\.\w|\w\()", re.DOTALL)

# Dataview takes all code that starts with `=`, but a vault without it has `==`, `= 0` and `=SUM(A1:A9)`.
_SPREADSHEET_FUNCTIONS = (
    "average|date|filter|floor|join|lower|map|max|min|product|reduce|regexmatch|regexreplace|regextest|replace|round|"
    "sort|split|sum|trunc|unique|upper"
)
_COMMON_FUNCTIONS = (
    "all|any|array|ceil|contains|display|endswith|extract|flat|hash|length|list|localtime|none|number|object|padleft|"
    "padright|reverse|slice|startswith|string|substring|truncate|typeof"
)
"""Programming languages have them too."""
_OWN_FUNCTIONS = (
    "choice|containsword|currencyformat|dateformat|default|dur|durationformat|econtains|elink|embed|firstvalue|"
    "icontains|ldefault|link|maxby|meta|minby|nonnull|striptime"
)
_TEXT = re.compile(r""""(?:[^"\\]|\\.)*+"?|'[^'"]*+'(?=!)""", re.DOTALL)
_NOTE = re.compile(r"\bthis[.\[]|[=(,]\s*+this\s*+(?:[,)]|\Z)")
_VAULT = re.compile(
    rf"(?<![\w\]@])\[\[(?!#(?:All|Data|Headers|Totals|This Row)\])[^\[\]]*+\]\]|(?<![\w\[])file\."
    rf'|(?<![\w.])(?:(?:{_OWN_FUNCTIONS})\(|date\(\s*+(?:""|[0-9]{{4}}-[0-9]{{2}}|[a-z-]{{3,}}+\s*+\)))'
)
_CELLS = re.compile(r"[\w\]]!\$?[A-Z]|[(,;]\s*+\$?[A-Z]{1,3}\$?[0-9]++\s*+[:,;)]|(?<![\w.])[A-Z]{2,}+\(")
_LINK = re.compile(r"\[\[[^\[\]]*+\]\]")
_PARAMETERS = re.compile(r"\(([\w\s,]*+)\)\s*+=>")
_PLAIN_VALUE = re.compile(
    r"=\s*+(?:-?[0-9.]++|[0-9]{4}-[0-9]{2}-[0-9]{2}|true|false|null|\"\"|date\(\s*+[0-9]++\s*+,.*)"
)
_LONGEST_CONSTANT = 10_000
_TOKEN = re.compile(
    rf"(?P<f>(?:{_SPREADSHEET_FUNCTIONS})(?=\())|(?P<F>(?:{_COMMON_FUNCTIONS})(?=\())"
    r'|(?P<k>(?:\w++|"")\s*+:|\([\w\s,]*+\)\s*+=>)|(?P<o>[<>!]=|[-+*/%<>=|]|(?:and|or|AND|OR)\b)'
    r'|(?P<v>""|[0-9]++(?:\.[0-9]++)?|(?:true|false|null)\b)|(?P<m>\.\w++)|(?P<name>\w++)|\S'
)
# Over a letter for each token, from the groups above: operands, with an operator or a comma between each two.
_OPERAND = r"(?:[fF]?\(|[\[{k!-])*+(?:v|(?<=[(\[{])[)\]}])(?:[)\]}m]|\[-?v\])*+"
_EXPRESSION = re.compile(rf"{_OPERAND}(?:[o,-]{_OPERAND})*+")


def block_query(language: str) -> str | None:
    return _BLOCKS.get(language)


def inline_query(code: str) -> str | None:
    code = code.strip()
    if _SCRIPT.match(code):
        return _BLOCKS["dataviewjs"]
    is_expression = code.startswith("=") and not code.startswith(("==", "=>", "=~"))
    return _BLOCKS["dataview"] if is_expression and _is_dataview(code) else None


def _is_dataview(code: str) -> bool:
    """What names a note or a function of Dataview's own is a query even if it is wrong, so that its author is told."""
    bare = _TEXT.sub('""', code)
    if _NOTE.search(bare):
        return True
    if _VAULT.search(bare):
        return not _CELLS.search(_LINK.sub("", bare))
    return len(bare) <= _LONGEST_CONSTANT and not _PLAIN_VALUE.fullmatch(code) and _is_constant(bare[1:])


def _is_constant(expression: str) -> bool:
    """An inline query has no variable but `this`, so any other name is a cell's or a program's."""
    parameters = {name.strip() for names in _PARAMETERS.findall(expression) for name in names.split(",")}
    shape = "".join(_letter(token, parameters) for token in _TOKEN.finditer(expression))
    if not _EXPRESSION.fullmatch(shape) or "v" not in shape or (parameters and "f" not in shape.lower()):
        return False
    depths = list(accumulate((letter in "([{") - (letter in ")]}") for letter in shape))
    if depths[-1] or (",", 0) in zip(shape, depths, strict=True):
        return False
    # A spreadsheet's formula has no space after its `=`, and can be as constant as `=2+3`.
    return expression[0].isspace() or "F" in shape or "[" in shape or bool(parameters)


def _letter(token: re.Match[str], parameters: set[str]) -> str:
    if token.lastgroup == "name":
        return "v" if token[0] in parameters else "?"
    return token.lastgroup if token.lastgroup and token[0] != "-" else token[0]
