"""Reads YAML as it was typed: every scalar stays text, every value knows its line, and aliases are refused."""

from typing import Any

import yaml
from msgspec import Struct

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Node(Struct, frozen=True):
    value: "str | list[Node] | dict[str, Node]"
    line: int
    """For a mapping's value, the line of its key."""
    span: tuple[int, int] = (0, 0)
    """Where the value is typed, with its quotes or brackets."""
    is_plain: bool = False
    """It is a scalar typed without quotes, `|` or `>`, so it may be a number or a truth value."""

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {name: node.plain() for name, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, list) else self.value

    def scalars(self) -> list[tuple[str, int]]:
        """Each text in it that is not blank, with its line."""
        if isinstance(self.value, str):
            return [(self.value.strip(), self.line)] if self.value.strip() else []
        if isinstance(self.value, list):
            return [scalar for node in self.value for scalar in node.scalars()]
        return [(f"{name}: {node.text()}", node.line) for name, node in self.value.items()]

    def text(self) -> str:
        return ", ".join(text for text, _ in self.scalars())


class InvalidYaml(Exception):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message, line)
        self.message = message
        self.line = line


def read_yaml(text: str, first_line: int, nesting: int) -> Node:
    events = yaml.parse(text, Loader=_LOADER)
    too_deep = f"It nests too deeply ([limits] nesting is {nesting}). Flatten it."

    def build(event: Any, depth: int) -> Node:
        line, start, end = first_line + event.start_mark.line, event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            raise InvalidYaml(f"*{event.anchor} is a YAML alias. Write the value out, or put it in quotes.", line)
        if isinstance(event, yaml.ScalarEvent):
            return Node(event.value, line, (start, end), is_plain=not event.style)
        if depth > nesting:
            raise InvalidYaml(too_deep, line)
        children = []
        while not isinstance(child := next(events), yaml.CollectionEndEvent):
            children.append(build(child, depth + 1))
        end = child.end_mark.index if event.flow_style and child.end_mark else children[-1].span[1]
        typed = text[start:end] if event.flow_style else ""
        # To YAML these are collections, but their authors mean a wikilink or a template's placeholder.
        if typed[:2] + typed[-2:] in ("[[]]", "{{}}") and len(children) <= (1 if typed[0] == "[" else 2):
            return Node(typed, line, (start, end))
        return Node(children if isinstance(event, yaml.SequenceStartEvent) else _mapping(children), line, (start, end))

    try:
        documents = [build(next(events), 1) for event in events if isinstance(event, yaml.DocumentStartEvent)]
    except yaml.MarkedYAMLError as problem:
        mark = problem.context_mark if "scanning" in (problem.context or "") else problem.problem_mark
        line = first_line + min(mark.line if mark else 0, text.rstrip().count("\n"))
        if "nesting" in (problem.problem or ""):  # libyaml reads ahead, and may meet its own limit first.
            raise InvalidYaml(too_deep, line) from None
        advice = "Write `name: value` with a space after the colon, and put a value with punctuation in quotes."
        raise InvalidYaml(f"It is not valid YAML ({problem.problem}). {advice}", line) from None
    except yaml.YAMLError:
        raise InvalidYaml("It holds a control character. Remove that.", first_line) from None
    except RecursionError:
        raise InvalidYaml(too_deep, first_line) from None
    if len(documents) > 1:
        raise InvalidYaml("It holds a second YAML document. Remove the line that starts it.", documents[1].line)
    return documents[0] if documents else Node({}, first_line)


def _mapping(children: list[Node]) -> dict[str, Node]:
    mapping = {}
    for key, node in zip(children[::2], children[1::2], strict=True):
        name = key.text()
        if name in mapping:
            raise InvalidYaml(f'It sets "{name}" twice. Keep one.', key.line)
        mapping[name] = Node(node.value, key.line, node.span, node.is_plain)
    return mapping
