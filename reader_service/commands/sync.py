from reader_service.publishing import sync as syncing
from reader_service.publishing.publish import Outcome
from site_builder.cli.context import current_workspace, say_waiting
from site_builder.cli.output import JsonFlag, counted, progress_bar, report, show
from site_builder.snapshot.names import short


def sync(*, json: JsonFlag = False) -> None:
    """Merge and publish the commits of your checkout, or of the configured remote. Push, if that is configured."""
    with progress_bar() as progress:
        outcome = syncing.sync(current_workspace(), progress, say_waiting)
    snapshot = outcome.snapshot
    report(
        outcome.warnings,
        json=json,
        snapshot_id=snapshot.id,
        revision=snapshot.manifest.revision,
        changed=outcome.changed,
        pushed=outcome.pushed,
    )
    if not json:
        show(describe(outcome) + (" Pushed it." if outcome.pushed else ""))


def describe(outcome: Outcome) -> str:
    start = "Published" if outcome.changed else "Nothing new: readers have"
    documents = counted(len(outcome.snapshot.documents), "document")
    return f"{start} snapshot {short(outcome.snapshot.id)}, {documents}, from commit {short(outcome.commit)}."
