"""Which files of docs_dir MkDocs keeps from its readers."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

import regex
from pathspec import GitIgnoreSpec

from site_builder.authoring.mkdocs.setting import Setting
from site_builder.authoring.mkdocs.yaml_file import read_settings
from site_builder.source.model import Vault
from site_builder.source.names import is_within, nfc
from site_builder.source.properties import value_of

_ALWAYS = (".*", "/templates/")
_PASSWORDS = ("password", "level", "use_secret")
_SITE_PASSWORDS = ("global_password", "use_secret", "password_file")
_UNREAD_FILTERS = ("file-filter", "exclude-tagged-files", "simple")
_PATTERN_SECONDS = 0.1


def withheld_files(settings: Setting, plugins: dict[str, Setting], vault: Vault) -> tuple[set[str], bool]:
    """Their vault paths, and whether the project has rules of its own for that."""
    paths, excluded, drafts = vault.paths, settings["exclude_docs"], settings["draft_docs"]
    found = {*_ignored(excluded, paths, _ALWAYS), *_ignored(drafts, paths, ())}
    # Both would be the folder's page, and index.md wins.
    indexes = [path for path in paths if posixpath.basename(path) == "index.md" and path not in found]
    found |= {path.removesuffix("index.md") + "README.md" for path in indexes}.intersection(paths)
    site_dir = posixpath.normpath(settings["site_dir"].text() or "site")
    found |= {path for path in paths if is_within(vault.workspace_path(path), site_dir)}

    by_rule = set(_marked_folders(vault))
    if "exclude" in plugins:
        by_rule.update(_excluded(plugins["exclude"], paths))
    has_rules = excluded.value or drafts.value or by_rule or plugins.keys() & {"exclude", "encryptcontent"}
    return found | by_rule, bool(has_rules)


def locked_notes(plugins: dict[str, Setting], vault: Vault) -> frozenset[str]:
    """Those that the site shows only to a reader who has a password."""
    notes = vault.internal.notes if "encryptcontent" in plugins else ()
    return frozenset(note.path for note in notes if any(value_of(note.properties, name) for name in _PASSWORDS))


def require_known_pages(settings: Setting, plugins: dict[str, Setting]) -> None:
    """Raises Refused if only running MkDocs would tell which pages anyone may read."""
    rules = [settings["docs_dir"], settings["exclude_docs"], settings["draft_docs"]]
    if "exclude" in plugins:
        lists = plugins["exclude"]["glob"], plugins["exclude"]["regex"]
        rules += [plugins["exclude"], *lists, *(entry for rule in lists for entry in rule.entries())]
    unknown = [rule for rule in rules if rule.tag] + [plugins[name] for name in _UNREAD_FILTERS if name in plugins]
    if options := plugins.get("encryptcontent"):
        passwords = (*(options[name] for name in _SITE_PASSWORDS), options["password_inventory"]["_global"])
        unknown += [password for password in passwords if password.value or password.tag]
    if unknown:
        raise unknown[0].refusal(
            "may keep pages from the public, and the import cannot tell which. "
            "Leave out --public, then list the pages in the public manifest"
        )


def _ignored(setting: Setting, paths: tuple[str, ...], always: tuple[str, ...]) -> list[str]:
    lines = [line.strip() for entry in setting.entries() for line in nfc(entry.text()).splitlines()]
    # People put remarks after these patterns. Read as part of one, a remark would make it match nothing.
    lines = [form for line in lines for form in {line, line if line[:1] == "!" else line.partition(" #")[0].strip()}]
    try:
        return list(filter(GitIgnoreSpec.from_lines([*always, *lines]).match_file, paths))
    except (ValueError, re.error) as problem:
        raise setting.refusal(f"holds a pattern that cannot be read ({problem}). Correct it") from None


def _excluded(options: Setting, paths: tuple[str, ...]) -> Iterator[str]:
    for entry in options["glob"].entries():
        pattern = nfc(entry.text())
        yield from (path for path in paths if fnmatchcase(path, pattern))
    for entry in options["regex"].entries():
        try:
            yield from (path for path in paths if regex.match(nfc(entry.text()), path, timeout=_PATTERN_SECONDS))
        except (regex.error, TimeoutError, RecursionError):
            raise entry.refusal("holds a pattern that is wrong or too slow. Correct it") from None


def _marked_folders(vault: Vault) -> Iterator[str]:
    """Material gives the properties in a .meta.yml to every page below it."""
    files = vault.files
    for path in files.everything:
        folder, name = posixpath.split(path)
        if name == ".meta.yml" and (real := files.real(path)):
            meta = read_settings(files.tree.read(files.tree_path(real)), vault.workspace_path(path), set())
            if meta["draft"].is_true() or meta["password"].value or meta["level"].value:
                yield from (path for path in vault.paths if is_within(path, folder))
