"""Git LFS keeps content outside git's objects, so a fetch does not bring it and a push does not send it."""

from collections.abc import Iterator
from functools import partial

from site_builder.chunks import Content, checked, read_chunks
from site_builder.diagnostics import Refused, error
from site_builder.snapshot.blobs import FileBlobs
from site_builder.source.lfs import POINTER_SIZES, Pointer, as_pointer
from site_builder.source.repository import Repository


def copy_lfs_objects(source: Repository, target: Repository, commit: str) -> None:
    """Copies the objects that the commit needs and the source has. The build reports any that are still missing."""
    if not (pointers := lacking_lfs_objects(target, commit)):
        return
    theirs, ours = source.lfs_folder(), target.lfs_folder()

    def found() -> Iterator[tuple[str, Content]]:
        for pointer, name in pointers.items():
            if file := pointer.find([pointer.stored_in(theirs), source.root / name]):
                changed = partial(Refused, error("file_changed", "This changed while it was read. Try again.", name))
                key = pointer.stored_in(ours).relative_to(ours).as_posix()
                yield key, checked(read_chunks(file), pointer.sha256, changed)

    FileBlobs(ours).put(found())


def lacking_lfs_objects(repository: Repository, commit: str) -> dict[Pointer, str]:
    """The pointers whose content is not stored here, each with the name of a file that uses it."""
    names = {blob: name for name, _, blob, size in repository.files(commit) if size in POINTER_SIZES}
    pointers = {pointer: names[blob] for blob, data in repository.blobs(names).items() if (pointer := as_pointer(data))}
    if not pointers:
        return {}
    folder = repository.lfs_folder()
    return {pointer: name for pointer, name in pointers.items() if not pointer.stored_in(folder).exists()}


def lfs_objects_in(repository: Repository, revisions: bytes) -> list[str]:
    """The ids of those that are stored here, and that the commits add. `revisions` are lines for `git rev-list`."""
    small = f"--filter=blob:limit={POINTER_SIZES.stop}"
    objects = repository.run("rev-list", "--objects", "--no-object-names", small, "--stdin", stdin=revisions)
    pointers = filter(None, map(as_pointer, repository.blobs(objects.decode().split()).values()))
    folder = repository.lfs_folder()
    return sorted({pointer.sha256 for pointer in pointers if pointer.stored_in(folder).exists()})
