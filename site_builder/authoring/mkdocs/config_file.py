"""Finds mkdocs.yml, and reads it with the files that it inherits from."""

import os
from dataclasses import replace
from pathlib import Path

from site_builder.authoring.mkdocs.setting import Omission, Setting
from site_builder.authoring.mkdocs.yaml_file import MOST_BYTES, read_settings
from site_builder.diagnostics import Refused, error
from site_builder.source.repository import find_root

_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_MOST_FILES = 10


def find_config(folder: Path) -> Path | None:
    return next((folder / name for name in _NAMES if os.path.lexists(folder / name)), None)


def configs_below(folder: Path) -> list[Path]:
    """Those at most two folders down."""
    return [file for above in ("[!.]*", "[!.]*/[!.]*") for name in _NAMES for file in folder.glob(f"{above}/{name}")]


def is_in_repository(path: Path, root: Path) -> bool:
    """Without a repository, the workspace `root` is the bound."""
    real = Path(os.path.realpath(path))
    top = find_root(root.resolve()) or root.resolve()
    return real.is_relative_to(top) and ".git" not in real.relative_to(top).parts


def read_config(file: Path) -> Setting:
    root = file.parent
    if not is_in_repository(file, root) or not file.is_file():
        raise Refused(error("mkdocs_invalid", "This is not a file in the repository. Put the file here.", file.name))
    return _inheriting(file, root, [], set())


def _inheriting(file: Path, root: Path, heirs: list[Path], omissions: set[Omission]) -> Setting:
    path = Path(os.path.relpath(file, root)).as_posix()
    try:
        with file.open("rb") as opened:
            settings = read_settings(opened.read(MOST_BYTES + 1), path, omissions)
    except OSError as problem:
        raise Refused(error("unreadable", f"This file cannot be read: {problem.strerror}.", path)) from None
    if settings.tag:
        raise settings.refusal(f"is made by {settings.tag}, which is not evaluated. Write its settings out")
    inherit = settings["INHERIT"]
    if not (name := inherit.text()):
        if inherit.tag:
            raise inherit.refusal(f"is set by {inherit.tag}, which is not evaluated. Write the file's path")
        return settings
    parent, heirs = file.parent / name.replace("\\", "/"), [*heirs, file.resolve()]
    if "\0" in name or not is_in_repository(parent, root):
        raise inherit.refusal(f'names "{name}", which is outside the repository. Copy that file into it')
    if not os.path.isfile(parent):  # noqa: PTH113  Unlike Path.is_file, it does not raise for a name that is too long.
        raise inherit.refusal(f'names "{name}", which is not a file. Write a path from this file\'s folder')
    if parent.resolve() in heirs:
        raise inherit.refusal(f'names "{name}", which inherits from this file in turn. Remove one of the two')
    if len(heirs) == _MOST_FILES:
        raise inherit.refusal(f"makes a chain of more than {_MOST_FILES} files. Join some")
    return _merged(_inheriting(parent, root, heirs, omissions), settings)


def _merged(parent: Setting, child: Setting) -> Setting:
    """Mappings are merged at every depth. Any other value, a list too, replaces the parent's."""
    if parent.tag or child.tag or not (isinstance(parent.value, dict) and isinstance(child.value, dict)):
        return child
    inherited = parent.value
    own = {name: _merged(inherited[name], value) if name in inherited else value for name, value in child.value.items()}
    return replace(child, value=inherited | own)
