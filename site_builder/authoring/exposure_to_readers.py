"""What a user or a group reads in the service, and why."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from site_builder.areas import EVERYONE, GROUP_NAME_RULE, Area, Reader, group_key, is_group_name
from site_builder.building.validate import require_sound, tolerating_broken_links
from site_builder.diagnostics import Diagnostic, Refused, error, warning
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Document, SnapshotManifest
from site_builder.source.manifest import ACCESS_FILE
from site_builder.source.names import suggestion
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


class Account(NamedTuple):
    name: str
    reader: Reader | None
    """None if the user reads nothing."""
    disabled: bool = False


class Verdict(Struct, frozen=True):
    kind: Literal["page", "attachment"]
    path: str
    why: str
    areas: tuple[str, ...] = ()


class ReaderExposure(Struct, frozen=True):
    who: str
    role: Literal["member", "guest", "none"]
    groups: list[str]
    readable: list[Verdict]
    closed: list[Verdict]


def from_files(workspace: Workspace, progress: Progress = silent) -> tuple[SnapshotManifest, list[Diagnostic]]:
    """Warns if the service has other areas, as it does after a change on the Areas page."""
    vault = tolerating_broken_links(read_vault(workspace.root, memory=workspace.memory))
    made = make_snapshots(vault, workspace.cache_folder(), progress)
    require_sound(made.diagnostics)
    if workspace.publications().current() and (as_published(workspace).areas or ()) != vault.areas.all:
        message = "The service has other areas than these files. Add --published to see what holds there."
        return made.internal.manifest, [warning("areas_differ", message, ACCESS_FILE)]
    return made.internal.manifest, []


def as_published(workspace: Workspace) -> SnapshotManifest:
    if (published := workspace.publications().current()) is None:
        raise Refused(error("not_published", "Nothing is published yet. Run `pressmark sync`, or drop --published."))
    return workspace.reader_store().open(published.newest.internal).manifest


def of_user(manifest: SnapshotManifest, account: Account) -> ReaderExposure:
    if account.reader:
        return _exposure(manifest, account.name, account.reader)
    why = "the user is disabled" if account.disabled else "the user has neither the grant read nor the grant guest"
    pages = {page.path: (False, why) for page in manifest.documents}
    return ReaderExposure(account.name, "none", [], *_verdicts(manifest, pages))


def group_named(name: str) -> str:
    if not is_group_name(name):
        raise Refused(error("invalid", f'"{name}" is not a group. {GROUP_NAME_RULE}'))
    return group_key(name)


def of_group(manifest: SnapshotManifest, group: str) -> list[ReaderExposure]:
    """For a member and for a guest who are in no other group. No guest is in `everyone`."""
    if group == EVERYONE:
        return [_exposure(manifest, "A member", Reader())]
    roles = {"A member": False, "A guest": True}
    return [_exposure(manifest, who, Reader(frozenset([group]), is_guest)) for who, is_guest in roles.items()]


def unnamed_group(manifest: SnapshotManifest, group: str) -> list[Diagnostic]:
    named = {name for area in manifest.areas or () for name in (*area.read, *(area.write or ()))}
    if group in named or group == EVERYONE:
        return []
    message = f'No area names the group "{group}", so being in it opens nothing.{suggestion(group, sorted(named))}'
    return [warning("group_unused", message, ACCESS_FILE)]


def _exposure(manifest: SnapshotManifest, who: str, reader: Reader) -> ReaderExposure:
    by_name = {area.name: area for area in manifest.areas or ()}
    pages = {page.path: _judge(reader, page, [by_name[n] for n in page.areas or ()]) for page in manifest.documents}
    role: Literal["member", "guest"] = "guest" if reader.is_guest else "member"
    return ReaderExposure(who, role, sorted(reader.groups), *_verdicts(manifest, pages))


def _verdicts(manifest: SnapshotManifest, pages: dict[str, tuple[bool, str]]) -> tuple[list[Verdict], list[Verdict]]:
    """The readable and the closed. `pages` says of each whether it is read, and why."""
    verdicts: dict[bool, list[Verdict]] = {True: [], False: []}
    users: dict[str, list[str]] = {}
    for page in manifest.documents:
        reads, why = pages[page.path]
        verdicts[reads].append(Verdict("page", page.path, why, page.areas or ()))
        for path in page.attachments:
            users.setdefault(path, []).append(page.path)
    for path, notes in sorted(users.items()):
        readable = [note for note in notes if pages[note][0]]
        why = f"used by {', '.join(readable)}" if readable else f"used only by {', '.join(notes)}"
        verdicts[bool(readable)].append(Verdict("attachment", path, why))
    return verdicts[True], verdicts[False]


def _judge(reader: Reader, page: Document, areas: Sequence[Area]) -> tuple[bool, str]:
    reads = reader.reads(areas, public=page.public)
    if page.public:
        return reads, "public"
    if not areas:
        return reads, "in no area" if reads else "in no area, so not for guests"
    if reads:
        ways = (f'in the area "{area.name}", through {_groups(reader.groups_among(area.read))}' for area in areas)
        return reads, "; ".join(ways)
    return reads, "; ".join(_why_closed(reader, area) for area in areas if not reader.enters(area))


def _why_closed(reader: Reader, area: Area) -> str:
    if reader.is_guest and not area.guests:
        return f'the area "{area.name}" takes no guests'
    groups = [group for group in area.read if group != EVERYONE]
    if not groups:
        return f'the area "{area.name}" names no group{" for guests" if area.read else ""}'
    return f'the area "{area.name}" needs {_groups(groups, "or")}'


def _groups(names: Iterable[str], joint: str = "and") -> str:
    return f" {joint} ".join(f"the group {name}" for name in names)
