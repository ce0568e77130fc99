"""Records, in the frontmatter of both, that one note replaces another."""

import json
import re

from reader_service.changes.edits import Edits
from reader_service.changes.places import listed_note, real_path
from reader_service.changes.splice import Replacement, spliced
from reader_service.drafts.paths import refusal
from site_builder.links.locator import Locator
from site_builder.links.names import Found, Names
from site_builder.links.validation import mention_reference
from site_builder.source.config import Limits
from site_builder.source.encoding import decode
from site_builder.source.frontmatter import read_note, split_frontmatter
from site_builder.source.model import Mention, Vault
from site_builder.source.properties import veto
from site_builder.source.yaml_nodes import read_yaml


def supersede(vault: Vault, old_path: str, new_path: str, edits: Edits) -> None:
    old, limits = listed_note(vault, old_path), vault.config.limits
    if old is None or old_path == new_path:
        raise refusal(old_path, f'is not another published note, so "{new_path}" cannot supersede it.')
    if old.properties.is_superseded:
        raise refusal(old_path, "is superseded already. Supersede the note that replaced it.")
    old_file, new_file = (real_path(vault, vault.workspace_path(path)) for path in (old_path, new_path))
    edits.claim(old_file, new_path)
    new_data = edits.read(new_file) or b""
    _, properties = read_note(new_data, new_file, limits)
    if properties.is_superseded or veto(properties, "internal"):
        raise refusal(new_path, "is marked as a draft or as superseded, so it can replace nothing. Change its status.")
    locator = Locator(vault, vault.internal, Names({*vault.paths, new_path}))

    def naming(data: bytes, origin: str, name: str, mentions: tuple[Mention, ...], path: str) -> bytes:
        found = (locator.locate(vault.workspace_path(origin), mention_reference(mention)) for mention in mentions)
        if Found(path) in found:
            return data
        links = [*(mention.text for mention in mentions), _link(path)]
        return _with_property(data, name, json.dumps(links if mentions else links[0], ensure_ascii=False), limits)

    retired = _with_property(
        old.file.data, "status", "superseded" if old.properties.status.isascii() else "废弃", limits
    )
    edits.write(old_file, naming(retired, old_path, "superseded_by", old.properties.superseded_by, new_path))
    edits.write(new_file, naming(new_data, new_path, "supersedes", properties.supersedes, old_path))


def _link(path: str) -> str:
    """A wikilink where one can hold the path, because Obsidian then keeps it up to date."""
    return path if re.search(r"[\[\]#|^]", path) else f"[[{path[: -len('.md')]}]]"


def _with_property(data: bytes, name: str, value: str, limits: Limits) -> bytes:
    """`value` is one line of YAML."""
    text = decode(data).text
    split = split_frontmatter(text)
    if split.frontmatter is None:
        return spliced(data, [Replacement(0, 0, f"---\n{name}: {value}\n---\n")])
    block, shift = split.frontmatter, text.index("\n", text.index("-")) + 1
    root = read_yaml(block, 0, limits.nesting)
    nodes = {key.lower(): node for key, node in root.value.items()} if isinstance(root.value, dict) else {}
    first, last = root.span
    if (node := nodes.get(name)) is not None:
        start, end = node.span[0], len(block[: node.span[1]].rstrip())
        # A list below its name gives way to a value beside it.
        if start >= end or block.count("\n", 0, start) > node.line:
            line_start = sum(len(line) + 1 for line in block.split("\n")[: node.line])
            start, value = block.index(":", line_start) + 1, f" {value}"
        change = Replacement(start, max(start, end), value)
    elif block[first:last].startswith("{"):
        change = Replacement(first + 1, first + 1, f"{name}: {value}, ")
    else:
        indent = block[block.rfind("\n", 0, first) + 1 : first]
        change = Replacement(len(block), len(block), f"{indent}{name}: {value}\n")
    return spliced(data, [Replacement(change.start + shift, change.end + shift, change.text)])
