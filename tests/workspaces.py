"""Makes small workspaces in real git repositories, and runs the real command on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

EVERYTHING = {"documents": ["**/*.md"]}
EQUIPMENT = []
"""Functions that every new workspace is given to. The run on PostgreSQL adds one."""
GIT_ENVIRONMENT = {
    "GIT_AUTHOR_NAME": "Author",
    "GIT_AUTHOR_EMAIL": "author@example.org",
    "GIT_COMMITTER_NAME": "Author",
    "GIT_COMMITTER_EMAIL": "author@example.org",
    "GIT_AUTHOR_DATE": "2026-01-01T00:00:00Z",
    "GIT_COMMITTER_DATE": "2026-01-01T00:00:00Z",
}


def git(root, *arguments):
    done = subprocess.run(
        ["git", "-C", str(root), *arguments], capture_output=True, text=True, env=os.environ | GIT_ENVIRONMENT
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def write(folder, files):
    """Writes text, bytes or JSON under each name; None deletes."""
    for name, content in files.items():
        path = Path(os.path.normpath(folder / name))
        if content is None:
            path.unlink()
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def commit(root, files=None):
    """Writes the files (workspace paths), commits everything, and gives the commit's id."""
    write(root, files or {})
    git(root, "add", "-A")
    git(root, "commit", "-q", "--allow-empty", "-m", "Change")
    return git(root, "rev-parse", "HEAD")


def make_workspace(root, notes, public=EVERYTHING, internal=EVERYTHING, config='[links]\nbroken = "warn"\n'):
    """`notes` are by vault path. The vault is `content/`."""
    write(root / "content", notes)
    write(
        root,
        {
            "pressmark.toml": config,
            ".gitignore": "/site/\n/snapshots/\n/.pressmark/\n",
            "manifests/public-documents.json": {"version": 1, **public},
            "manifests/internal-documents.json": {"version": 1, **internal},
        },
    )
    git(root, "init", "-q", "-b", "main")
    commit(root)
    for equip in EQUIPMENT:
        equip(root)
    return root


def set_environment(root, **variables):
    """For the service and the commands of this workspace alone."""
    file = root / ".pressmark/environment"
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    file.write_text(file.read_text() + "".join(f"{name}={value}\n" for name, value in variables.items()))
    return root


def command(root, *arguments):
    return [sys.executable, "-m", "site_builder.cli", "-C", str(root), *map(str, arguments)]


def pressmark(root, *arguments, **options):
    done = subprocess.run(command(root, *arguments), capture_output=True, text=True, timeout=300, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def access_file(*areas):
    """Each area is (glob, readers) or (glob, readers, more keys), and is named after its glob's first folder."""
    written = [
        {"name": glob.partition("/")[0], "documents": [glob], "read": readers, **dict(*more)}
        for glob, readers, *more in areas
    ]
    return {"version": 1, "areas": written}
