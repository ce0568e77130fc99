"""Writes the outcome of a conflict into the working copy's file. A commit keeps what the file held before."""

from reader_service.publishing.from_obsidian.change import Change
from reader_service.working_copy.atomic_replacement import AtomicReplacer, Replacement
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import keep
from reader_service.working_copy.contents import as_committed, fingerprint, on_disk
from reader_service.working_copy.spellings import Spellings
from reader_service.working_copy.unpublished import Edit, forget_bases, remember_restored
from site_builder.source.encoding import encode_like


def settle(copy: WorkingCopy, change: Change, outcome: str | bytes | None) -> bool:
    """Makes the change an edit of HEAD's version, with this text or these bytes, or else a deletion.

    False if Obsidian has saved the file since it was read. The caller holds the workspace lock.
    """
    edit, target = change.edit, change.moved_to or change.edit
    disk = Spellings(copy.repository.root, ())
    place = {each.name: disk.find(each.name) or each.name for each in (edit, target)}
    seen = {name: on_disk(copy.repository.root / found) for name, found in place.items()}
    if not all(_is_as_read(copy, each, seen[each.name]) for each in (edit, target)):
        return False
    like = seen[target.name] or change.origin.committed
    data = encode_like(outcome, like) if isinstance(outcome, str) else outcome
    if edit.data is not None and (data != edit.data or change.moved_to):
        keep(copy, copy.head(), {edit.path: edit.data})
    if data != target.data and not _replace(copy, place[target.name], seen[target.name], data):
        return False
    if change.moved_to and not _replace(copy, place[edit.name], seen[edit.name], None):
        return False
    if data is not None and change.origin.committed is None:
        remember_restored(copy, edit.name)
    forget_bases(copy, [each.name for each in change.edits])
    return True


def _is_as_read(copy: WorkingCopy, edit: Edit, data: bytes | None) -> bool:
    return (data and as_committed(copy.repository, edit.name, data, edit.base)) == edit.data


def _replace(copy: WorkingCopy, name: str, old: bytes | None, new: bytes | None) -> bool:
    replacer = AtomicReplacer(copy)
    replacer.recover()
    (replacer.staged / name).parent.mkdir(parents=True)
    if new is not None:
        (replacer.staged / name).write_bytes(new)
    return not replacer.replace([Replacement(name, fingerprint(old), fingerprint(new))])
