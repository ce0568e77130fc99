"""Which file of the repository a vault path stands for, and whether the web may write it."""

from reader_service.drafts.paths import check_free, check_note_path, refusal
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.model import Note, Vault
from site_builder.source.names import is_within


def listed_note(vault: Vault, path: str) -> Note | None:
    return next((note for note in vault.internal.notes if note.path == path), None)


def real_path(vault: Vault, workspace_path: str) -> str:
    """Past every symbolic link."""
    tree = vault.files.tree
    located = tree.locate(workspace_path)
    real = tree.follow(located).real if located else None
    return tree.workspace_path(real) if real else workspace_path


def vault_path(vault: Vault, path: str) -> str | None:
    top = vault.workspace_path("")
    inside = path.removeprefix(top)
    return inside if path.startswith(top) and not inside.startswith("../") else None


def own_path(vault: Vault, path: str) -> str:
    """The workspace path of the file itself, though it be a pointer page or a symbolic link."""
    return vault.files.tree.workspace_path(vault.files.tree_path(path))


def is_setting(vault: Vault, real: str) -> bool:
    """A pointer page may show the config or a manifest, which is no leave to write it."""
    return any(real == real_path(vault, name) for name in (CONFIG_FILE, ACCESS_FILE, *MANIFEST_FILES.values()))


def source_file(vault: Vault, path: str) -> str:
    """The workspace path that a draft of this note writes. A refusal tells nothing of what a file holds."""
    path = check_note_path(path, vault.config)
    if note := listed_note(vault, path):
        real = real_path(vault, (note.pointed or note.file).path)
        if is_setting(vault, real):
            raise refusal(
                path, "shows the config or a manifest, which the web never edits. Ask an operator to change it."
            )
        return real
    if path in vault.files.paths:
        raise refusal(path, "is taken by a file that is not published. Choose another name, or edit it in Obsidian.")
    check_creatable(vault, path)
    return own_path(vault, path)


def check_creatable(vault: Vault, path: str, allowed: str = "") -> None:
    """For a path that has passed `check_vault_path`. `allowed` is a file that is about to go."""
    files, tree_path = vault.files, vault.files.tree_path(path)
    if files.tree.follow(tree_path).symlinks or any(is_within(path, name) for name in files.unfollowed):
        raise refusal(path, "passes through a symbolic link or a submodule. Choose a folder of the vault itself.")
    if path in files.paths:
        raise refusal(path, "is taken by another file. Choose another name.")
    check_free(path, files.everything, allowed)
    if reason := files.bar(path):
        raise refusal(path, f"cannot be published: {reason}. Choose another folder.")
    if vault.internal.rules.excludes(path):
        raise refusal(path, f"is excluded by {MANIFEST_FILES['internal']}. Choose another name or folder.")
    if files.tree.repository and files.tree.repository.ignores(tree_path):
        raise refusal(path, "is ignored by git. Choose another name or folder, or change .gitignore.")
