"""The order and the grouping of a snapshot's pages. `Item` is a stored format, so a new field needs a default."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from site_builder.folder_notes import folder_notes


class Item(Struct, frozen=True, omit_defaults=True):
    """A page, an outside link, or a section, which may have a page of its own."""

    label: str = ""
    """Empty where the page's title or the folder's name serves."""
    path: str = ""
    url: str = ""
    folder: str = ""
    """The one that a section stands for, if any."""
    children: tuple["Item", ...] = ()

    def walk(self) -> Iterator["Item"]:
        yield self
        for child in self.children:
            yield from child.walk()


def by_folder(paths: Iterable[str], within: str = "", *, indexes: bool = True) -> tuple[Item, ...]:
    """Groups the paths below the folder `within`, in their order. With `indexes`, a folder's note is its own page."""
    start = len(within) + 1 if within else 0
    groups: dict[str, list[str]] = {}
    for path in paths:
        end = path.find("/", start)
        groups.setdefault(path if end < 0 else path[: end + 1], []).append(path)
    return tuple(
        folder_section(name[:-1], members, indexes=indexes) if name.endswith("/") else Item(path=name)
        for name, members in groups.items()
    )


def folder_section(folder: str, paths: list[str], *, indexes: bool) -> Item:
    own = folder_notes(paths).get(folder, "") if indexes else ""
    children = by_folder((path for path in paths if path != own), folder, indexes=indexes)
    return Item(path=own, folder=folder, children=children)
