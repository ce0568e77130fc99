"""The notes that are measured. Only copies are ever written."""

import json
import os
import random
import re
import string
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchmarks.processes import output_of
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import MANIFEST_FILES
from site_builder.workspace import Workspace

Files = Iterable[tuple[str, bytes]]

CONTENT = "content"
_CONFIG = f'content = "{CONTENT}"\n[links]\nbroken = "warn"\n[site]\nname = "Benchmark"\n'
_GIT_SETTINGS = ("user.name=Pressmark", "user.email=pressmark@localhost", "commit.gpgSign=false", "gc.auto=0")
_FRONTMATTER = re.compile(rb"\A(?:\xef\xbb\xbf)?---\r?\n.*?\n---\r?\n", re.DOTALL)
_PERMALINK = re.compile(rb"""(?m)^(permalink: *["']?)/?""")
_TITLE = re.compile(rb"(?mi)^title:.*\n(?:[ \t].*\n)*")
_END_OF_PROSE = re.compile(r"(?m)(?<=\w\w\.|。)(?=\r?$)".encode())


def files_of(source: Path) -> Iterator[tuple[str, bytes]]:
    """Of a vault, or of a workspace's vault. Hidden files and the workspace's outputs are left out."""
    vault, outputs = source, set()
    if (source / CONFIG_FILE).is_file():
        workspace = Workspace.at(source)
        vault, outputs = workspace.vault, {workspace.site, workspace.snapshots, workspace.state}
    for parent, folders, names in os.walk(vault):
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name) not in outputs)
        for file in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            yield file.relative_to(vault).as_posix(), file.read_bytes()


def multiplied(source: Path, times: int) -> Iterator[tuple[str, bytes]]:
    """Each copy has a folder, permalinks and text of its own, so that no cache can take one for another."""
    for number in range(times):
        copy = f"copy{number}"
        for name, data in files_of(source):
            yield f"{copy}/{name}", distinct(data, copy.encode()) if name.endswith(".md") else data


def body_of(note: bytes) -> bytes:
    return _FRONTMATTER.sub(b"", note)


def distinct(note: bytes, word: bytes) -> bytes:
    head = match[0] if (match := _FRONTMATTER.match(note)) else b""
    body = _END_OF_PROSE.sub(b" " + word, note[len(head) :])
    return _PERMALINK.sub(rb"\g<1>%s/" % word, head) + body + b"\n\n%s\n" % word


def flat(count: int) -> Iterator[tuple[str, bytes]]:
    """Short notes in one folder, each with a tag and two links."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(5000)]
    for number in range(count):
        first, second = (" ".join(chance.choices(words, k=80)) for _ in range(2))
        links = f"[[Note {(number + 1) % count}]] and [[Note {chance.randrange(count)}]]"
        text = f"---\ntags: [topic{number % 20}]\n---\n{first}.\n\n## More\n\n{second}.\n\nSee {links}.\n"
        yield f"Note {number}.md", text.encode()


def write(folder: Path, files: Files) -> None:
    for name, data in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def make_workspace(root: Path, files: Files, site: str = "") -> Path:
    """Committed, and with every note public, since the peers publish them all. `site` is more lines of that table."""
    write(root / CONTENT, files)
    manifest = json.dumps({"version": 1, "documents": ["**/*.md"]})
    settings = {CONFIG_FILE: _CONFIG + site, ".gitignore": "/site/\n/snapshots/\n/.pressmark/\n"}
    settings |= dict.fromkeys(MANIFEST_FILES.values(), manifest)
    output_of(["git", "-C", root, "init", "--template="])
    commit(root, settings)
    return root


def commit(root: Path, texts: Mapping[str, str]) -> None:
    """Writes these workspace paths, and commits every file."""
    write(root, ((name, text.encode()) for name, text in texts.items()))
    git = ["git", "-C", str(root), *(part for setting in _GIT_SETTINGS for part in ("-c", setting))]
    for arguments in (["add", "."], ["commit", "--quiet", "--message", "Set up the vault"]):
        output_of([*git, *arguments])


def new_word() -> str:
    return f"edit{uuid.uuid4().hex[:12]}"


def edit(note: Path) -> str:
    """Adds a paragraph of one new word, and gives the word."""
    word = new_word()
    with note.open("ab") as file:
        file.write(f"\n\n{word}\n".encode())
    return word


def add_beside(note: Path) -> str:
    """Adds a note of one new word, which links to this one, and gives the word."""
    word = new_word()
    note.with_name(f"{word}.md").write_text(f"{word} [[{note.stem}]]\n", encoding="utf-8")
    return word


def retitle(note: Path) -> str:
    """Makes a new word its title, and gives the word."""
    word, text = new_word(), note.read_bytes()
    head = match[0] if (match := _FRONTMATTER.match(text)) else b"---\n---\n"
    opening, _, rest = _TITLE.sub(b"", head).partition(b"\n")
    note.write_bytes(b"%s\ntitle: %s\n%s%s" % (opening, word.encode(), rest, body_of(text)))
    return word


def insert_word(note: Path) -> str:
    """As `edit`, but after the first sentence, which moves all that follows."""
    word, text = new_word(), note.read_bytes()
    start = match.end() if (match := _FRONTMATTER.match(text)) else 0
    at = end.start() if (end := _END_OF_PROSE.search(text, start)) else len(text)
    note.write_bytes(b"%s %s%s" % (text[:at], word.encode(), text[at:]))
    return word
