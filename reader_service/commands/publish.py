import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path

from reader_service.backup.moving import require_moved
from reader_service.commands.sync import crossing_line, deployed, describe
from reader_service.errors import ServiceError
from reader_service.publishing.from_obsidian.change_set import ChangeSet, find_change_set
from reader_service.publishing.from_obsidian.publish import (
    Merge,
    default_message,
    merge_into_file,
    operator,
    publish_change_set,
)
from reader_service.publishing.publish import require_not_held
from reader_service.publishing.publisher import require_publisher
from reader_service.publishing.recovery import writing
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.journal import Cause
from reader_service.working_copy.spellings import Spellings, git_names
from reader_service.working_copy.unpublished import changed_names
from site_builder.attachments.findings import CODE as ATTACHMENT_METADATA
from site_builder.building.validate import require_sound
from site_builder.cli.context import current_workspace, say_waiting, starting_folder
from site_builder.cli.output import JsonFlag, report, say, show
from site_builder.diagnostics import Refused, error
from site_builder.media import is_base
from site_builder.source.names import as_path, is_within
from site_builder.workspace import Workspace

_MOST_LEFT = 20
_CONFLICT = (
    "Another version of this file was published after this edit began. "
    'Merge the two on the page "Obsidian\'s changes", or run `pressmark publish --merge` and read the file.'
)
_MERGES: dict[Merge, str] = {
    "merged": "has both changes now. Read it, then publish.",
    "clashing": "has changes that clash. Settle any conflict markers, see that it should stay, then publish.",
    "unmergeable": "is not text, and is as you left it. Publishing it now replaces the other version.",
    "saved_meanwhile": "was saved meanwhile, and is as you left it. Merge again.",
}


def publish(
    *paths: str,
    message: str = "",
    yes: bool = False,
    dry_run: bool = False,
    merge: bool = False,
    json: JsonFlag = False,
) -> None:
    """Commit and publish what was changed in the working copy: documents, their attachments and bases, and manifests.

    Parameters
    ----------
    paths
        Only these files or folders. A named note that no manifest lists is added to the internal one.
    message
        The commit's message.
    yes
        Do not ask first.
    dry_run
        Show what would go out, and change nothing.
    merge
        Publish nothing, but merge what others have published into the files that conflict.
    """
    workspace = current_workspace()
    checkout = Checkout.of(workspace)
    copy = WorkingCopy.find(checkout)
    if copy is None:
        raise Refused(error("no_working_copy", "There is no working copy yet. Run `pressmark sync` to make it."))
    with _writing(workspace, copy):
        change_set = find_change_set(workspace, copy, [_locate(workspace, copy, path) for path in paths] or None)
        if merge and not dry_run:
            _merge(copy, change_set, json)
            return
    (say if json else show)(*_summary(change_set))
    conflicts = [error("source_conflict", _CONFLICT, change.edit.path) for change in change_set.rows if change.conflict]
    require_sound([*change_set.diagnostics, *conflicts])
    result = {
        "files": sorted(_files(change_set), key=itemgetter("path")),
        "left": change_set.left,
        "newly_public": change_set.exposure.opened,
        "public_entries": change_set.exposure.public_entries,
        "crossings": change_set.exposure.crossings,
    }
    if dry_run:
        report(change_set.diagnostics, json=json, changed=False, **result)
        return
    require_not_held(workspace)
    if not (yes or change_set.is_empty) and sys.stdin and sys.stdin.isatty():
        report([found for found in change_set.diagnostics if found.code == ATTACHMENT_METADATA])
        _ask()
    author = operator(checkout.repository)
    cause = Cause("working_copy", author.name, message.strip() or default_message(change_set.rows), (author.name,))
    with _writing(workspace, copy):
        outcome = publish_change_set(workspace, copy, change_set, author, cause, change_set.exposure.paths)
    snapshot, warnings = outcome.snapshot, (*outcome.warnings, *deployed(workspace))
    report(warnings, json=json, snapshot_id=snapshot.id, revision=outcome.commit, changed=outcome.changed, **result)
    if not json:
        show(describe(outcome))


@contextmanager
def _writing(workspace: Workspace, copy: WorkingCopy) -> Iterator[None]:
    try:
        require_moved(workspace)
        require_publisher(workspace)
        with workspace.locked(say_waiting), writing(workspace, copy):
            yield
    except ServiceError as refusal:
        more = "More would become public, or leave an area, than was shown. Run `pressmark publish` again."
        raise Refused(
            error(refusal.code, more if refusal.code == "exposure_unconfirmed" else refusal.message)
        ) from None


def _locate(workspace: Workspace, copy: WorkingCopy, typed: str) -> str:
    """The workspace path, of one from the vault, the workspace or the current folder. A changed one is preferred."""
    real, root = Path(os.path.normpath(starting_folder() / typed)), copy.repository.root
    real = real.parent.resolve() / real.name
    places = [real, copy.workspace / workspace.config.content / typed, copy.workspace / typed]
    if real.is_relative_to(workspace.root) and not real.is_relative_to(root):
        places.append(copy.workspace / real.relative_to(workspace.root))
    disk, edited = Spellings(root, ()), [as_path(name) for name in changed_names(copy)]
    names = git_names(root, places)
    present = [found for name in names if (found := disk.find(name)) is not None]
    changed = (name for name in (*names, *present) if any(is_within(path, as_path(name)) for path in edited))
    name = next(changed, next(iter(present), None))
    if name is None:
        raise Refused(error("not_found", f'"{typed}" is not in the working copy, {copy.workspace}. Edit it there.'))
    path = copy.workspace_path(name)
    return "" if not name or path == "." else path


def _files(change_set: ChangeSet) -> Iterator[dict[str, str]]:
    for change in change_set.rows:
        file = {"path": change.edit.path, "action": change.action}
        if change.former:
            yield {"path": change.former.path, "action": change.action, "renamed_to": change.path}
            file["former_path"] = change.former.path
        yield file


def _summary(change_set: ChangeSet) -> Iterator[str]:
    for change in change_set.rows:
        yield f"{change.action:<8}{f'{change.former.path} -> ' if change.former else ''}{change.edit.path}"
    written = {path for change in change_set.rows for path in change.written()}
    yield from (f"changed {path}" for path in change_set.edits if path not in written)
    for entry in change_set.exposure.public_entries:
        fate = f"now names {entry.new_path}" if entry.change == "rewritten" else "is removed"
        yield f"entry   {entry.path}  (line {entry.line} of the public manifest {fate})"
    for path in change_set.exposure.public:
        yield f"public  {path}  ({'changes what the public sees' if is_base(path) else 'was not public before'})"
    yield from map(crossing_line, change_set.exposure.crossings)
    yield from (f"left    {path}" for path in change_set.left[:_MOST_LEFT])
    if len(change_set.left) > _MOST_LEFT:
        yield f"left    {len(change_set.left) - _MOST_LEFT:,} more"
    if change_set.left:
        yield "What is left was not chosen, or is no document, attachment or manifest. To list a new note, name it."


def _ask() -> None:
    print("Publish? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refused(error("declined", "Nothing was published."))


def _merge(copy: WorkingCopy, change_set: ChangeSet, json: bool) -> None:
    stale = (change for change in change_set.rows if change.conflict)
    results = {each.path: merge_into_file(copy, each.edit.name, each.former, each.moved_to) for each in stale}
    report((), json=json, merges=[{"path": path, "result": result} for path, result in results.items()])
    if not json:
        show(*[f"{path} {_MERGES[result]}" for path, result in results.items()] or ["No file conflicts."])
