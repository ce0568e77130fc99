"""Asks git about a repository. No question here writes to it, or depends on the user's git settings."""

import os
import re
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from site_builder.chunks import chunks_of
from site_builder.diagnostics import Refused
from site_builder.memory_cache import MemoryCache
from site_builder.source import git_log
from site_builder.source.git_program import environment, failure, partial_clone, require_git, tells_of_missing_objects

if TYPE_CHECKING:
    from git import Git

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_PLAIN_DIFF = ("-r", "-z", "--no-renames", "--no-relative", "--no-ext-diff", "--no-color", f"-O{os.devnull}")
NAMES_ONLY = ("--name-only", *_PLAIN_DIFF)
PLAIN_LOG = ("--encoding=UTF-8", "--no-show-signature", "--no-notes")
# Before 2.35, git takes even "false" for the name of a monitor program.
_SETTINGS = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}", "-c", "safe.bareRepository=all")
_ALWAYS = {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
# Older versions of git know only the second variable, which allows no protocol.
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


def find_root(folder: Path) -> Path | None:
    """Of the repository that holds this absolute folder. Needs no git."""
    return next((f for f in (folder, *folder.parents) if (f / ".git/HEAD").exists() or (f / ".git").is_file()), None)


def algorithm_of(object_id: str) -> str:
    return "sha1" if len(object_id) == 40 else "sha256"


@dataclass(frozen=True)
class Repository:
    """Names are paths from `root`, spelled as git has them."""

    root: Path
    memory: MemoryCache = field(default_factory=MemoryCache, compare=False, repr=False)
    is_own: bool = False
    """Pressmark made it. In any other, git fetches nothing and runs no filter, since its settings name programs."""

    @classmethod
    def create(cls, root: Path, object_format: str) -> "Repository":
        """An empty one on the branch `main`, in a new folder, with nothing from the user's templates."""
        require_git()
        from git import Git, GitError

        root.mkdir()
        options = ["--quiet", "--template=", "--initial-branch=main", f"--object-format={object_format}"]
        # In the format `files` each ref has its own lock, so a killed fetch cannot block a publish.
        env = environment(root) | {"GIT_DIR": str(root / ".git"), "GIT_DEFAULT_REF_FORMAT": "files"}
        try:
            Git(root).execute(["git", *_SETTINGS, "init", *options], env=env)
        except GitError as problem:
            raise failure(str(problem)) from None
        return cls(root, is_own=True)

    def object_format(self) -> str:
        return self.run("rev-parse", "--show-object-format").decode().strip()

    def commit(self, rev: str) -> str | None:
        found = self.run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{rev}^{{commit}}", success=(0, 1))
        return found.decode().strip() or None

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").startswith(b"true")

    def is_partial(self) -> bool:
        return bool(self.run("config", "--get-regexp", r"^remote\..*\.promisor$", "^true$", success=(0, 1)))

    def require_nothing_missing(self, complaint: str) -> None:
        """Names the cause, if git complained of objects that this partial clone lacks."""
        if tells_of_missing_objects(complaint) and self.is_partial():
            raise partial_clone()

    def ignores(self, name: str) -> bool:
        # check-ignore refuses to take literal pathspecs; "./" keeps a name from being read as a magic one.
        return bool(self.run("--no-literal-pathspecs", "check-ignore", "--", f"./{name}", success=(0, 1)))

    def lfs_folder(self) -> Path:
        storage = os.fsdecode(self.run("config", "--default", "lfs", "--get", "lfs.storage").strip())
        return self.root / os.fsdecode(self.run("rev-parse", "--git-common-dir").rstrip(b"\r\n")) / storage

    def files(self, commit: str) -> Sequence[tuple[str, str, str, int]]:
        """Name, mode, blob and size."""
        list_files = self.memory.latest(_cached_files) if _COMMIT_ID.fullmatch(commit) else _files
        return list_files(self.root, commit)

    def status(self) -> list[tuple[str, str]]:
        """Two-letter code and name of each file that is changed, or is untracked and not ignored."""
        found = self._read_files("status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=all")
        return [(record[:2], record[3:]) for record in _records(found)]

    def hashes(self, names: Sequence[str]) -> dict[str, str]:
        """The blobs that these files would be if they were added. One that cannot be read ends the answer."""
        names = [name for name in names if "\n" not in name]
        request = os.fsencode("".join(f"./{name}\n" for name in names))
        found = self._read_files("hash-object", "--stdin-paths", stdin=request, success=(0, 128)) if names else b""
        return dict(zip(names, found.decode().split(), strict=False))

    def blobs(self, wanted: Iterable[str]) -> dict[str, bytes]:
        """By id, or by `COMMIT:NAME`. What does not exist is left out."""
        wanted = list(dict.fromkeys(wanted))
        request = os.fsencode("".join(f"{blob}\n" for blob in wanted))
        answer = self.run("cat-file", "--batch", stdin=request) if wanted else b""
        found, position = {}, 0
        for blob in wanted:
            start = answer.index(b"\n", position) + 1
            size = answer[position:start].split()[-1]
            position = start
            if size.isdigit():
                found[blob] = answer[start : start + int(size)]
                position += int(size) + 1
        if (missing := [blob for blob in wanted if blob not in found]) and self.is_partial():
            self._require_unknown(missing)
        return found

    def blob_chunks(self, blob: str) -> Iterator[bytes]:
        """Ends early if git has lost the blob, so the caller checks the hash."""
        with self._git() as git:
            process: Any = git.execute(self._command("cat-file", "blob", blob), as_process=True)
            try:
                yield from chunks_of(process.stdout)
            finally:
                process.proc.kill()
                process.proc.communicate()

    def differences(self, old: str, new: str) -> list[str]:
        return [name for name, _, _ in self.changes(old, new)]

    def changes(self, old: str, new: str) -> Sequence[tuple[str, str, str]]:
        """Name, and mode and blob in `new`, of each file that differs. The blob of a deleted file is empty."""
        are_ids = _COMMIT_ID.fullmatch(old) and _COMMIT_ID.fullmatch(new)
        return (self.memory.latest(_cached_changes) if are_ids else _changes)(self.root, old, new)

    def first_parents(self, commit: str) -> Generator[git_log.Change, None, None]:
        """Newest first, and only as far back as the caller reads."""
        walk = ("--first-parent", "--diff-merges=first-parent", "--root")
        form = (git_log.FORMAT, *PLAIN_LOG, *NAMES_ONLY)
        with self._git() as git:
            process: Any = git.execute(self._command("log", *walk, *form, commit, "--"), as_process=True)
            try:
                yield from git_log.changes(iter(lambda: process.stdout.read1(), b""))
                if process.proc.wait():
                    raise self._failure(os.fsdecode(process.stderr.read()))
            finally:
                process.proc.kill()
                process.proc.communicate()

    def commits(self, tip: str, known: Iterable[str] = ()) -> dict[str, git_log.Commit]:
        """`tip` and its ancestors, without those of the `known` commits that still exist. Reads no blob."""
        walk = ("--diff-merges=first-parent", "--root", "--ignore-missing", tip, *(f"^{commit}" for commit in known))
        form = (git_log.TIMED_FORMAT, *PLAIN_LOG, "--raw", "--no-abbrev", *_PLAIN_DIFF)
        return git_log.commits(self.run("log", *form, *walk, "--"))

    def commit_time(self, rev: str) -> int:
        """The committer's, in seconds since 1970."""
        found = self.run("log", "-1", "--format=%ct", *PLAIN_LOG, "--end-of-options", rev, "--").strip()
        return int(found) if found.isdigit() else 0

    def run(
        self, *arguments: str, stdin: bytes = b"", success: tuple[int, ...] = (0,), env: Mapping[str, str] | None = None
    ) -> bytes:
        """Any git command. One that writes is for a repository of Pressmark's own, never for the user's checkout."""
        with self._git() as git, tempfile.TemporaryFile() as request:
            request.write(stdin)
            request.seek(0)
            options: dict[str, Any] = {"stdout_as_string": False, "strip_newline_in_stdout": False, "env": env}
            status, answer, complaint = git.execute(
                self._command(*arguments), istream=request, with_extended_output=True, with_exceptions=False, **options
            )
        if status not in success:
            raise self._failure(complaint)
        return bytes(answer)

    def _read_files(self, *arguments: str, stdin: bytes = b"", success: tuple[int, ...] = (0,)) -> bytes:
        """A command that reads the working tree, for which git would run the filters that .gitattributes names."""
        listing = ("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        keys = [] if self.is_own else _records(self.run(*listing, success=(0, 1)))
        # Unlike -c, this option takes a key with "=" in it.
        unset = (f"--config-env={key}=PRESSMARK_EMPTY" for key in keys)
        return self.run(*unset, *arguments, stdin=stdin, success=success, env={"PRESSMARK_EMPTY": ""})

    def _require_unknown(self, missing: Iterable[str]) -> None:
        """A blob that has an id and no content does exist, but was left out of the clone."""
        if any(self.run("rev-parse", "--verify", "--quiet", blob, success=(0, 1)) for blob in missing):
            raise partial_clone()

    def _failure(self, complaint: str) -> Refused:
        self.require_nothing_missing(complaint)
        return failure(complaint)

    def _command(self, *arguments: str) -> list[str]:
        return ["git", "-C", str(self.root), *_SETTINGS, *arguments]

    @contextmanager
    def _git(self) -> Iterator["Git"]:
        require_git()
        from git import Git, GitError

        git = Git(self.root)
        git.update_environment(**environment(self.root), **_ALWAYS, **({} if self.is_own else _NO_FETCH))
        try:
            yield git
        except GitError as problem:
            raise failure(f"{type(problem).__name__}. Run `git status` to see why.") from None


def _files(root: Path, commit: str) -> Sequence[tuple[str, str, str, int]]:
    files, repository = [], Repository(root)
    for record in _records(repository.run("ls-tree", "-r", "-l", "-z", commit)):
        facts, _, name = record.partition("\t")
        mode, _, blob, size = facts.split()
        if size == "BAD" and repository.is_partial():
            raise partial_clone()
        files.append((name, mode, blob, int(size) if size.isdigit() else 0))
    return tuple(files)


def _cached_files() -> Callable[[Path, str], Sequence[tuple[str, str, str, int]]]:
    """An id always means the same files."""
    return lru_cache(maxsize=2)(_files)


def _changes(root: Path, old: str, new: str) -> Sequence[tuple[str, str, str]]:
    form = ("--raw", "--no-abbrev", "--ignore-submodules=none", *_PLAIN_DIFF)
    fields = _records(Repository(root).run("diff-tree", *form, old, new))
    found = zip(fields[1::2], map(str.split, fields[::2]), strict=True)
    return tuple((name, mode, "" if how == "D" else blob) for name, (_, mode, _, blob, how) in found)


def _cached_changes() -> Callable[[Path, str, str], Sequence[tuple[str, str, str]]]:
    """Several steps of a publish ask what it changes."""
    return lru_cache(maxsize=2)(_changes)


def _records(answer: bytes) -> list[str]:
    return os.fsdecode(answer).split("\0")[:-1]
