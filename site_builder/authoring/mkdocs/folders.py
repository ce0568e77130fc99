"""Names a set of files by as few entries as will do."""

from collections.abc import Iterable, Set

from site_builder.source.names import folders_above, natural_key


def by_folder(chosen: Set[str], everything: Iterable[str]) -> tuple[str, ...]:
    """`folder/**` stands for the files of a folder in which all are chosen."""
    mixed = {folder for path in everything if path not in chosen for folder in folders_above(path)}

    def entry(path: str) -> str:
        whole = next((folder for folder in folders_above(path) if folder not in mixed), None)
        if whole is None:
            return path
        # A manifest takes a glob that starts with ! for a negation. The folder's name alone matches as much.
        return whole if whole.startswith("!") else f"{whole}/**"

    return tuple(sorted(set(map(entry, chosen)), key=natural_key))
