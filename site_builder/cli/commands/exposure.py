from collections.abc import Iterator

from msgspec.structs import asdict

from site_builder.authoring import exposure_to_readers as readers
from site_builder.authoring.exposure import find_exposure
from site_builder.cli.accounts import account_named
from site_builder.cli.context import current_workspace
from site_builder.cli.output import JsonFlag, counted, progress_bar, report, show
from site_builder.diagnostics import error


def exposure(
    *,
    since: str | None = None,
    user: str | None = None,
    group: str | None = None,
    published: bool = False,
    json: JsonFlag = False,
) -> int | None:
    """List what is public, or what a user or a group reads, and why.

    Parameters
    ----------
    since
        Only what was not public at this commit.
    user
        What this user of the service reads, and what is closed to them.
    group
        The same, for a member and for a guest in this group.
    published
        With --user or --group: judge what the service last published, not the files.
    """
    if sum(option is not None for option in (since, user, group)) > 1:
        return _wrong_usage("Give only one of --since, --user and --group.", json=json)
    if user is not None or group is not None:
        _to_readers(user, group, published=published, json=json)
    elif published:
        return _wrong_usage("--published needs --user or --group.", json=json)
    else:
        _to_public(since, json=json)
    return None


def _to_public(since: str | None, *, json: bool) -> None:
    with progress_bar() as progress:
        found, warnings = find_exposure(current_workspace(), since, progress)
    report(warnings, json=json, **asdict(found))
    if not json:
        kinds = {"page": found.pages, "source": found.sources, "attachment": found.attachments}
        lines = [f"{kind:<10}  {item.path}  ({item.why})" for kind, items in kinds.items() for item in items]
        lines += (f"{'property':<10}  {use.name}  (shown on {counted(use.count, 'page')})" for use in found.properties)
        show(*lines or [f"Nothing has become public since {since}." if since else "Nothing is public."])


def _to_readers(user: str | None, group: str | None, *, published: bool, json: bool) -> None:
    # A mistyped name is refused before the vault is read, which takes longer.
    subject = readers.group_named(group or "") if user is None else account_named(user)
    workspace = current_workspace()
    with progress_bar() as progress:
        manifest, warnings = (
            (readers.as_published(workspace), []) if published else readers.from_files(workspace, progress)
        )
    if isinstance(subject, str):
        found = readers.of_group(manifest, subject)
        warnings += readers.unnamed_group(manifest, subject)
    else:
        found = [readers.of_user(manifest, subject)]
    report(warnings, json=json, readers=found)
    if not json:
        show(*[line for each in found for line in ("", *_lines(each, is_user=user is not None))][1:])


def _lines(found: readers.ReaderExposure, *, is_user: bool) -> Iterator[str]:
    groups = f"in {', '.join(found.groups) or 'no group'}"
    who = f"{found.who}, a {found.role} {groups}," if is_user else f"{found.who} {groups}"
    reads, closed = (sum(item.kind == "page" for item in items) for items in (found.readable, found.closed))
    if found.role == "none":
        yield f"{found.who} reads nothing in the service."
    else:
        yield f"{who} reads {reads:,} of {counted(reads + closed, 'page')}."
    for verdict, items in (("reads", found.readable), ("closed", found.closed)):
        yield from (f"{verdict:<6}  {item.kind:<10}  {item.path}  ({item.why})" for item in items)


def _wrong_usage(message: str, *, json: bool) -> int:
    report([error("usage", f"{message} See --help.")], json=json)
    return 2
