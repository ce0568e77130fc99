"""Git LFS keeps content outside git's objects, so a fetch does not bring it."""

from collections.abc import Iterator

from site_builder.snapshot.blobs import Blob, FileBlobs
from site_builder.source.lfs import POINTER_SIZES, as_pointer
from site_builder.source.repository import Repository


def copy_lfs_objects(source: Repository, target: Repository, commit: str) -> None:
    """Those that the commit names and the source has. A build reports any other that it needs."""
    names = {blob: name for name, _, blob, size in target.files(commit) if size in POINTER_SIZES}
    pointers = {pointer: names[blob] for blob, data in target.blobs(names).items() if (pointer := as_pointer(data))}
    if not pointers:
        return
    theirs, ours = source.lfs_folder(), target.lfs_folder()

    def lacking() -> Iterator[Blob]:
        for pointer, name in pointers.items():
            wanted = pointer.stored_in(ours)
            if not wanted.exists() and (data := pointer.content([pointer.stored_in(theirs), source.root / name])):
                yield wanted.relative_to(ours).as_posix(), data

    FileBlobs(ours).put(lacking())
