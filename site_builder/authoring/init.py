"""Writes a starter's files into a workspace. It overwrites nothing."""

import os
from pathlib import Path

from site_builder.authoring.files import read_if_there, replace_file
from site_builder.authoring.starter import Starter
from site_builder.snapshot.store import STORE_ENTRIES, STORE_FOLDER
from site_builder.source.config import CONFIG_FILE, Config
from site_builder.source.files import SITE_MARK
from site_builder.workspace import SITE_FOLDER


def write_starter(root: Path, starter: Starter) -> list[str]:
    """Gives the files that it wrote. The config comes last, so that a run which stops early can be repeated."""
    if starter.imported and starter.imported.has_old_site:
        (root / SITE_FOLDER / SITE_MARK).touch()
    written = [".gitignore"] if _ignore_outputs(root) else []
    for name, data in {**starter.manifests(), CONFIG_FILE: starter.config()}.items():
        if not os.path.lexists(root / name):
            replace_file(root / name, None, data)
            written.append(name)
    return written


def folders_in_the_way(root: Path) -> list[str]:
    """The user's own folders that have the name of an output."""
    signs = {SITE_FOLDER: {SITE_MARK}, STORE_FOLDER: STORE_ENTRIES}
    entries = {folder: {path.name for path in (root / folder).glob("*")} for folder in signs}
    return [folder for folder, names in entries.items() if names and names.isdisjoint(signs[folder])]


def _ignore_outputs(root: Path) -> bool:
    before = read_if_there(root / ".gitignore")
    rules = before or b""
    known = {line.strip().strip(b"/") for line in rules.splitlines()} | {*map(str.encode, folders_in_the_way(root))}
    folders = [name.encode() for name in (SITE_FOLDER, STORE_FOLDER, Config().state_dir) if name.encode() not in known]
    if not folders:
        return False
    newline = b"\r\n" if b"\r\n" in rules else b"\n"
    if rules and not rules.endswith(b"\n"):
        rules += newline
    replace_file(root / ".gitignore", before, rules + b"".join(b"/%s/%s" % (name, newline) for name in folders))
    return True
