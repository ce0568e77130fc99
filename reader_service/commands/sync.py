from reader_service.backup.moving import require_moved
from reader_service.commands.refusals import as_command
from reader_service.operations.attempts import forget_attempts
from reader_service.publishing.crossings import Crossing, Groups
from reader_service.publishing.deploy import deploy
from reader_service.publishing.publish import Outcome
from reader_service.sync.run import sync as run_sync
from site_builder.cli.context import current_workspace, say_waiting
from site_builder.cli.output import JsonFlag, counted, progress_bar, report, show
from site_builder.diagnostics import Diagnostic, Refused, warning
from site_builder.failures import explain
from site_builder.snapshot.names import short
from site_builder.workspace import Workspace


def sync(*, json: JsonFlag = False) -> None:
    """Merge and publish the commits of your checkout, or of the configured remote. Push, if that is configured."""
    workspace = current_workspace()
    require_moved(workspace)
    forget_attempts(workspace)
    try:
        with progress_bar() as progress, as_command():
            outcome = run_sync(workspace, progress, say_waiting)
    except Refused as refusal:  # A push fails only after the publish.
        raise Refused(*refusal.diagnostics, *deployed(workspace)) from refusal
    snapshot = outcome.snapshot
    report(
        (*outcome.warnings, *deployed(workspace)),
        json=json,
        snapshot_id=snapshot.id,
        revision=snapshot.manifest.revision,
        changed=outcome.changed,
        pushed=outcome.pushed,
        crossings=outcome.crossings,
    )
    if not json:
        opened = (crossing_line(crossing) for crossing in outcome.crossings if crossing.gains)
        show(*opened, describe(outcome) + (" Pushed it." if outcome.pushed else ""))


def describe(outcome: Outcome) -> str:
    start = "Published" if outcome.changed else "Nothing new: readers have"
    documents = counted(len(outcome.snapshot.documents), "document")
    return f"{start} snapshot {short(outcome.snapshot.id)}, {documents}, from commit {short(outcome.commit)}."


def crossing_line(crossing: Crossing) -> str:
    def named(groups: Groups) -> str:
        return ", ".join([*groups.members, *(f"guests in {group}" for group in groups.guests)])

    sides = (("gains it", crossing.gains), ("loses it", crossing.loses))
    changes = "; ".join(f"{verb}: {named(groups)}" for verb, groups in sides if groups) or "same readers"
    return f"{'opens' if crossing.gains else 'closes' if crossing.loses else 'moves':<8}{crossing.path}  ({changes})"


def deployed(workspace: Workspace) -> list[Diagnostic]:
    """Rebuilds `deploy_dir`, if that is due. Readers have the publish already, so a failure is only a warning."""
    try:
        with progress_bar() as progress:
            return list(deploy(workspace, progress))
    except (Refused, OSError) as problem:
        return [warning("not_deployed", f"deploy_dir was not rebuilt. {found.message}") for found in explain(problem)]
