"""How git is started, and what its refusals mean."""

import os
import re
import shlex
import shutil
from functools import cache
from pathlib import Path

from site_builder.diagnostics import Refused, error

OLDEST_GIT = (2, 31)
"""For `log --diff-merges` and `--config-env`."""

_LOCATIONS = (
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
)
_UNTRUSTED = re.compile(r"(?:dubious ownership in repository at |unsafe repository \()'(.*)'")
_MISSING = re.compile(r"promisor remote|lazy fetching disabled|unable to read|bad (?:tree )?object")


def require_git() -> None:
    """Call this before importing GitPython, which fails on import where git is missing."""
    if (version := git_version()) < OLDEST_GIT:
        raise too_old("Pressmark", OLDEST_GIT, version)


def git_version() -> tuple[int, ...]:
    if (program := shutil.which("git")) is None:
        raise Refused(error("git", "The workspace is in a git repository, but git is not installed. Install it."))
    return _version_of(program)


def too_old(subject: str, needed: tuple[int, ...], found: tuple[int, ...]) -> Refused:
    least, this = (".".join(map(str, version)) for version in (needed, found))
    return Refused(error("git_too_old", f"{subject} needs git {least} or newer, and this is {this}. Upgrade git."))


def environment(root: Path) -> dict[str, str]:
    """Lets git find the repository at `root` by itself, since only then does it check who owns it (`safe.directory`).

    A git hook's variables would skip that check, and name another repository or index. GitPython cannot leave a
    variable out of one command, so they are removed from this process.
    """
    for name in _LOCATIONS:
        os.environ.pop(name, None)
    return {"GIT_CEILING_DIRECTORIES": str(root.parent), "GIT_WORK_TREE": str(root)}


def failure(complaint: str) -> Refused:
    said = " ".join(complaint.split())
    return untrusted(complaint) or Refused(error("git", f"git cannot use the repository: {said}"))


def untrusted(complaint: str) -> Refused | None:
    if (found := _UNTRUSTED.search(complaint)) is None:
        return None
    message = (
        f"git does not trust '{found[1]}', which belongs to another user. Run Pressmark as that user or, "
        f"if you trust them, run `git config --global --add safe.directory {shlex.quote(found[1])}`."
    )
    return Refused(error("untrusted_repository", message))


def tells_of_missing_objects(complaint: str) -> bool:
    return _MISSING.search(complaint) is not None


def partial_clone() -> Refused:
    message = (
        "The repository is a partial clone and lacks files that are needed. Pressmark never fetches into it. "
        "Clone it again without --filter."
    )
    return Refused(error("partial_clone", message))


@cache
def _version_of(program: str) -> tuple[int, ...]:
    from git import Git

    return tuple(map(int, re.findall("[0-9]+", str(Git().execute([program, "version"])))[:3]))
