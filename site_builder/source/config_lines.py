"""Where a setting stands in pressmark.toml, for a fault that only the vault can show."""

from functools import cached_property

from site_builder.diagnostics import Diagnostic, warning
from site_builder.source.config import CONFIG_FILE
from site_builder.source.encoding import decode
from site_builder.source.key_lines import Key, line_of, toml_lines, toml_text_lines
from site_builder.source.tree import Tree


class ConfigLines:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._lines: dict[Key, tuple[int, dict[str, int]]] = {}

    def of(self, key: Key, value: str) -> int:
        """`value` is a text that the key holds."""
        if key not in self._lines:
            start = line_of(key, toml_lines(self._text))
            self._lines[key] = start, toml_text_lines(self._text, start)
        start, lines = self._lines[key]
        return lines.get(value, start)

    def warning(self, code: str, key: Key, value: str, complaint: str) -> Diagnostic:
        message = f'"{value}" in "{".".join(map(str, key))}" {complaint}'
        return warning(code, message, CONFIG_FILE, self.of(key, value))

    @cached_property
    def _text(self) -> str:
        """Empty if the config was handed in, and is no file of the tree."""
        real = self._tree.follow(f"{self._tree.prefix}/{CONFIG_FILE}").real
        return decode(self._tree.read(real), CONFIG_FILE).text if real and self._tree.is_file(real) else ""
