"""A real bare remote beside the workspace, and a colleague who pushes to it."""

from tests.workspaces import commit, git, write

PRIVATE = 'remote = "origin"\npush_branch = "main"\nremote_is_private = true'


def configure(root, settings):
    write(root, {"pressmark.toml": f'[links]\nbroken = "warn"\n[sync]\n{settings}\n'})


def add_remote(root, settings=PRIVATE):
    configure(root, settings)
    commit(root)
    remote = root.parent / "remote.git"
    git(root, "clone", "-q", "--bare", root, remote)
    git(root, "remote", "add", "origin", remote)
    return remote


def push_as_colleague(remote, files, branch="main"):
    clone = remote.parent / "colleague"
    if not clone.exists():
        git(remote, "clone", "-q", remote, clone)
    git(clone, "pull", "-q", "--ff-only")
    pushed = commit(clone, files)
    git(clone, "push", "-q", "origin", f"HEAD:{branch}")
    return pushed
