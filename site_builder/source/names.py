"""How names are compared, ordered and suggested."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

_DIGITS = re.compile(r"([0-9]+)")
_REMEMBERED_KEYS = 20_000


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def as_path(name: str) -> str:
    """A name from the system or from git, read as UTF-8 whatever the locale, in NFC."""
    return name if name.isascii() else nfc(os.fsencode(name).decode(errors="surrogateescape"))


def fold(text: str) -> str:
    """One spelling for all letter cases and Unicode forms."""
    return text.lower() if text.isascii() else nfc(nfc(text).casefold())


@lru_cache(maxsize=_REMEMBERED_KEYS)
def natural_key(path: str) -> tuple[list[list[str | int]], str]:
    """Sorts folder by folder, `2` before `10`, and alike in every locale."""
    names = fold(path).removesuffix(".md").removesuffix(".base").removesuffix(".canvas").split("/")
    return [[int(run) if i % 2 else run for i, run in enumerate(_DIGITS.split(name))] for name in names], path


def is_hidden(path: str) -> bool:
    """Whether the file, or a folder above it, has a name that starts with a dot."""
    return path.startswith(".") or "/." in path


def is_within(path: str, folder: str) -> bool:
    """The empty folder is the root."""
    return not folder or path == folder or path.startswith(folder + "/")


def folders_above(path: str) -> list[str]:
    """Outermost first: `a/b/c.md` gives `a` and `a/b`."""
    return list(accumulate(path.split("/")[:-1], lambda parent, name: f"{parent}/{name}"))


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to end a message with, or nothing if no known name is near."""
    by_fold = {fold(candidate): candidate for candidate in known}
    wanted = fold(name)
    near = [key for key in by_fold if key == wanted or key.endswith("/" + wanted) or wanted.endswith("/" + key)]
    if not near:
        # Comparing is slow, so a large vault offers only the names that start most alike.
        ordered = sorted([*by_fold, wanted])
        at = ordered.index(wanted)
        near = difflib.get_close_matches(wanted, ordered[max(0, at - 100) : at] + ordered[at + 1 : at + 100], n=1)
    return f' Did you mean "{by_fold[min(near, key=len)]}"?' if near else ""
