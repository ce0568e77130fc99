"""Commits and publishes the access file."""

import msgspec

from reader_service.documents.scope import Scope
from reader_service.errors import ServiceError
from reader_service.publishing.audit import AREAS, area_message
from reader_service.publishing.exposure import exposure_of
from reader_service.publishing.from_areas.change import rules_of
from reader_service.publishing.from_areas.file_text import with_change
from reader_service.publishing.from_areas.plan import Move
from reader_service.publishing.from_areas.requests import Work, require_confirmed, scope_of_admin
from reader_service.publishing.publish import Unsound, build_ahead, publish_commit
from reader_service.publishing.redaction import validation_failed
from reader_service.publishing.stored_paths import newest_paths
from reader_service.publishing.worker import Job
from reader_service.working_copy.commits import Person, write_commit
from reader_service.working_copy.journal import Cause
from site_builder.progress import silent
from site_builder.source.manifest import ACCESS_FILE
from site_builder.source.model import Vault

__all__ = ["AREAS", "publish_areas"]


def publish_areas(job: Job) -> None:
    request = msgspec.json.decode(job.operation.work or b"", type=Work).request
    scope, head = scope_of_admin(job.publisher), job.copy.head()
    _require_published(job, head)
    vault = job.copy.read_vault(head, job.workspace.config)
    rules = rules_of(vault.areas.all, request)
    path, data = _access_file(vault)
    verb, author = "Add" if rules.old is None else "Remove" if rules.new is None else "Change", Person.of(job.publisher)
    message = f'{verb} the area "{rules.name}"'
    commit = write_commit(job.copy, head, {path: with_change(data, rules)}, author, author, message)
    # Notes may have been published since the plan. The hidden ones were confirmed by rule when this was asked for.
    require_confirmed(request, _to_confirm(vault, job.copy.read_vault(commit, job.workspace.config), scope), [])
    cause = Cause(AREAS, author.name, area_message(verb, rules.name), (author.name,), job.operation.id)
    try:
        publish_commit(job.workspace, job.copy, head, commit, cause=cause, database=job.database)
    except Unsound as unsound:
        raise validation_failed(job.workspace, unsound.diagnostics, unsound.selected, reader=scope.reader) from None


def _require_published(job: Job, head: str) -> None:
    """A commit made by hand in the working copy goes out with this publish, so it must change nobody's access."""
    published = job.workspace.publications().current()
    if published and published.newest.commit == head:
        return
    built = build_ahead(job.workspace, job.copy, head, silent)
    if (
        built is None
        or built.vault.areas.all != newest_paths(job.workspace).areas
        or exposure_of(job.workspace, built.vault, built.made).paths
    ):
        message = "The working copy has a commit that is not published. Sync, then list the areas again."
        raise ServiceError("source_conflict", message, reason="not_synced")


def _access_file(vault: Vault) -> tuple[str, bytes | None]:
    """Its workspace path and content. Behind a symbolic link, that is the file which the link leads to."""
    tree = vault.files.tree
    real = tree.follow(f"{tree.prefix}/{ACCESS_FILE}").real
    assert real is not None  # Or the commit would not have been published.
    return tree.workspace_path(real), tree.read(real) if tree.is_file(real) else None


def _to_confirm(before: Vault, after: Vault, scope: Scope) -> list[str]:
    paths = (note.path for note in before.internal.notes if note.path not in before.public.reasons)
    moves = {path: Move(before.note_areas.get(path, ()), after.note_areas.get(path, ())) for path in paths}
    return [path for path, move in moves.items() if scope.reads(move.before) and move.needs_confirming]
