"""Reads one YAML file into settings. It is composed and never constructed, so no tag can run or import anything."""

import yaml

from site_builder.authoring.mkdocs.setting import Omission, Setting
from site_builder.diagnostics import Refused, error
from site_builder.source.encoding import decode

MOST_BYTES = 1024 * 1024
_MOST_EXPANDED = 3 * MOST_BYTES
_COST_OF_A_VALUE = 16
_DEEPEST = 50
_TOO_DEEP = f"This nests more than {_DEEPEST} deep, or an alias refers to itself. Flatten it."
_STANDARD = "tag:yaml.org,2002:"
_PLAIN_TAGS = {_STANDARD + name for name in ("str", "int", "float", "bool", "timestamp", "value", "seq", "map")}


def read_settings(data: bytes, path: str, omissions: set[Omission]) -> Setting:
    if len(data) > MOST_BYTES:
        raise Refused(error("too_large", f"This file is over {MOST_BYTES:,} bytes, too large to import.", path))
    node = _compose(decode(data, path).text, path)
    if node is None:
        return Setting(None, "", path, 1, omissions)
    return _Reader(path, omissions).setting(node, "", 1, 0)


def _compose(text: str, path: str) -> yaml.Node | None:
    try:
        node: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as problem:
        mark = problem.context_mark if "scanning" in (problem.context or "") else None
        mark = mark or problem.problem_mark
        line = 1 + min(mark.line if mark else 0, text.rstrip().count("\n"))
        raise _invalid(f"This is not valid YAML ({problem.problem}). Correct it.", path, line) from None
    except yaml.reader.ReaderError as problem:
        line = 1 + text.count("\n", 0, problem.position)
        raise _invalid("This line holds a control character. Remove that.", path, line) from None
    except (ValueError, OverflowError):
        raise _invalid("This file holds an escape that stands for no character. Remove that.", path, 1) from None
    except RecursionError:
        raise _invalid(_TOO_DEEP, path, 1) from None
    return node


def _invalid(message: str, path: str, line: int) -> Refused:
    return Refused(error("mkdocs_invalid", message, path, line))


class _Reader:
    """Expands aliases as it goes, up to a limit."""

    def __init__(self, path: str, omissions: set[Omission]) -> None:
        self._path, self._omissions, self._expanded = path, omissions, 0

    def setting(self, node: yaml.Node, key: str, line: int, depth: int) -> Setting:
        self._expanded += _COST_OF_A_VALUE + (len(node.value) if isinstance(node, yaml.ScalarNode) else 0)
        if self._expanded > _MOST_EXPANDED:
            message = f"With its aliases written out, this file is over {_MOST_EXPANDED:,} characters. Use fewer."
            raise Refused(error("too_large", message, self._path, line))
        if depth > _DEEPEST:
            raise _invalid(_TOO_DEEP, self._path, line)
        unset = Setting(None, key, self._path, line, self._omissions)
        if node.tag == "!ENV":
            return self._default(node, unset, depth)
        if node.tag == f"{_STANDARD}null":
            return unset
        value: str | list[Setting] | dict[str, Setting]
        if isinstance(node, yaml.MappingNode):
            value = self._mapping(node, unset, depth)
        elif isinstance(node, yaml.SequenceNode):
            value = [self.setting(item, key, item.start_mark.line + 1, depth + 1) for item in node.value]
        else:
            value = _text(node)
        tag = "" if node.tag in _PLAIN_TAGS else node.tag.replace(_STANDARD, "!!")
        return Setting(value, key, self._path, line, self._omissions, tag)

    def _mapping(self, node: yaml.MappingNode, parent: Setting, depth: int) -> dict[str, Setting]:
        merged: dict[str, Setting] = {}
        own = {}
        for name_node, child in node.value:
            line = name_node.start_mark.line + 1
            if name_node.tag == f"{_STANDARD}merge":
                for entry in reversed(self.setting(child, parent.key, line, depth + 1).entries()):
                    merged |= entry.mapping()
            else:
                name = self.setting(name_node, parent.key, line, depth + 1).argument().text()
                own[name] = self.setting(child, parent.child(name[:80]).key, line, depth + 1)
        return merged | own

    def _default(self, node: yaml.Node, unset: Setting, depth: int) -> Setting:
        """The environment may hold secrets, which must not reach a file that gets committed."""
        if isinstance(node, yaml.SequenceNode) and len(node.value) > 1:
            unset.leave("The environment is not read, since it may hold secrets. The default in the file is used.")
            return self.setting(node.value[-1], unset.key, unset.line, depth + 1)
        unset.leave("The environment is not read, since it may hold secrets, and the file gives no default.")
        return Setting(None, unset.key, unset.path, unset.line, self._omissions, "!ENV")


def _text(node: yaml.Node) -> str:
    """YAML's escapes can spell half of a character, which no file can hold."""
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
