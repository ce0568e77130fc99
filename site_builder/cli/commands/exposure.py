from msgspec.structs import asdict

from site_builder.authoring.exposure import find_exposure
from site_builder.cli.context import current_workspace
from site_builder.cli.output import JsonFlag, counted, progress_bar, report, show


def exposure(*, since: str | None = None, json: JsonFlag = False) -> None:
    """List each page, source file, attachment and property that is public, and why.

    Parameters
    ----------
    since
        Only what was not public at this commit.
    """
    with progress_bar() as progress:
        found, warnings = find_exposure(current_workspace(), since, progress)
    report(warnings, json=json, **asdict(found))
    if not json:
        kinds = {"page": found.pages, "source": found.sources, "attachment": found.attachments}
        lines = [f"{kind:<10}  {item.path}  ({item.why})" for kind, items in kinds.items() for item in items]
        lines += (f"{'property':<10}  {use.name}  (shown on {counted(use.count, 'page')})" for use in found.properties)
        show(*lines or [f"Nothing has become public since {since}." if since else "Nothing is public."])
