"""Compares the editor's reading of notes with the server's. For a whole folder:

python -m tests.reader_service.editing.reading.parity [--mkdocs] FOLDER
"""

import argparse
import ast
import sys
from itertools import pairwise, zip_longest
from pathlib import Path

from playwright.sync_api import sync_playwright

from site_builder.diagnostics import Refused
from site_builder.source.encoding import decode
from tests.conftest import launch_chromium
from tests.reader_service.editing.reading.grammar import PROJECT, Grammar
from tests.reader_service.editing.reading.outlines import EditorOutline, ServerOutline


def _difference(text, tree, reading):
    for node in tree.walk():
        edges = [node.start, *(edge for child in node.children for edge in (child.start, child.end)), node.end]
        if any(before > after for before, after in pairwise(edges)):
            return f"the children of {node.name} at {node.start} overlap or stick out"
    try:
        server = ServerOutline(text, **reading).parts
    except Refused:
        return "unclosed frontmatter is read" if any(node.name == "Frontmatter" for node in tree.children) else None
    # The server draws these, comments and all.
    foreign = [range(node.start, node.end) for node in tree.walk() if node.name == "ForeignInline"]
    server = [part for part in server if part[0] != "Comment" or not any(part[1] in span for span in foreign)]
    pairs = zip_longest(server, EditorOutline(text, tree).parts)
    return next((f"the server has {one!r}, the editor {other!r}" for one, other in pairs if one != other), None)


def differences(grammar, texts, **reading):
    """The first difference in each text that has one."""
    trees = zip(texts, grammar.trees(texts, **reading), strict=True)
    return {text: found for text, tree in trees if (found := _difference(text, tree, reading))}


def notes_in(folder):
    return {path: decode(path.read_bytes()).text for path in sorted(folder.rglob("*.md"))}


def server_cases():
    """Every string in the tests of the server's parser."""
    trees = (ast.parse(path.read_bytes()) for path in sorted(PROJECT.glob("tests/site_builder/markdown/test_*.py")))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [*dict.fromkeys(value for value in constants if isinstance(value, str) and "\r" not in value)]


def main():
    parser = argparse.ArgumentParser(description="Compares the editor's reading of notes with the server's.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mkdocs", action="store_true")
    arguments = parser.parse_args()
    notes = notes_in(arguments.folder)
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        found = differences(Grammar(browser.new_page()), [*notes.values()], mkdocs=arguments.mkdocs)
    differing = [f"{path}: {found[text]}\n" for path, text in notes.items() if text in found]
    sys.stdout.writelines([*differing, f"{len(differing)} of {len(notes)} notes are read differently.\n"])
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
