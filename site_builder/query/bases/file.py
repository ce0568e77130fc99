"""Reads the YAML of a base, and finds its views."""

from functools import lru_cache

from msgspec.structs import replace

from site_builder.query.errors import QueryError
from site_builder.source.yaml_nodes import InvalidYaml, Node, read_yaml

_NESTING = 64
_NULLS = ("~", "null", "Null", "NULL")


def view_names(text: str) -> list[str]:
    """Empty if the text cannot be read."""
    try:
        return [_name(view) for view in views_of(read_base(text))]
    except QueryError:
        return []


def view_index(text: str, name: str) -> int:
    """Of the view that `![[File.base#name]]` shows. An empty name means the first."""
    if not name.strip():
        return 0
    names = [_name(view) for view in views_of(read_base(text))]
    for simplified in (str.strip, _folded, _as_in_a_link):
        if (wanted := simplified(name)) and wanted in (known := [simplified(each) for each in names]):
            return known.index(wanted)
    listed = ", ".join(f'"{each}"' for each in names)
    raise QueryError(f'the base has no view named "{name.strip()}"; it has {listed}')


@lru_cache(maxsize=64)
def read_base(text: str) -> Node:
    text = text.removeprefix("\ufeff")
    try:
        base = _with_negations(read_yaml(text, 1, _NESTING), text)
    except InvalidYaml as problem:
        # The limit on nesting is this module's own, so the advice must not name the setting.
        message = problem.message.replace("[limits] nesting", "the limit")
        raise QueryError(message[0].lower() + message[1:].removesuffix("."), problem.line) from None
    if is_unset(base):
        return Node({}, 1)
    if not isinstance(base.value, dict):
        raise QueryError("a base consists of sections such as `filters:`, `formulas:` and `views:`", base.line)
    return base


def _with_negations(node: Node, text: str) -> Node:
    """To YAML the `!done` of an unquoted filter is a tag, and dropping it would show rows that were to be left out."""
    if isinstance(node.value, list):
        return replace(node, value=[_with_negations(item, text) for item in node.value])
    if isinstance(node.value, dict):
        return replace(node, value={name: _with_negations(item, text) for name, item in node.value.items()})
    typed = text[node.span[0] : node.span[1]]
    return replace(node, value=typed) if typed.startswith("!") and not typed.startswith("!!str ") else node


def views_of(base: Node) -> list[Node]:
    """A base without views has one, with no settings."""
    views = items(base, "views")
    for view in views:
        if not isinstance(view.value, dict):
            raise QueryError("a view consists of settings such as `type: table` and `name: Books`", view.line)
    return views or [Node({}, 1)]


def entry(parent: Node, name: str) -> Node | None:
    """None if the mapping does not have it, or it is blank."""
    node = parent.value.get(name) if isinstance(parent.value, dict) else None
    return None if node is None or is_unset(node) else node


def setting(parent: Node, name: str) -> str:
    node = entry(parent, name)
    return node.text() if node else ""


def items(parent: Node, name: str) -> list[Node]:
    """One value that is typed without a dash is a list of one."""
    if (node := entry(parent, name)) is None:
        return []
    return [item for item in node.value if not is_unset(item)] if isinstance(node.value, list) else [node]


def section(parent: Node, name: str) -> dict[str, Node]:
    if (node := entry(parent, name)) is None:
        return {}
    if not isinstance(node.value, dict):
        raise QueryError(f"`{name}` takes lines of the form `name: value`, without dashes", node.line)
    return node.value


def is_unset(node: Node) -> bool:
    if isinstance(node.value, str):
        return not node.value.strip() or (node.is_plain and node.value in _NULLS)
    return not node.value


def _name(view: Node) -> str:
    return setting(view, "name") or (setting(view, "type") or "table").capitalize()


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _as_in_a_link(name: str) -> str:
    """Without the characters that a link's fragment cannot hold."""
    return _folded(name.translate(dict.fromkeys(map(ord, "#|^:[]\\"), " ")))
