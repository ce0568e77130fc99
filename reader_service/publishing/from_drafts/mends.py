"""Adds to a publish of drafts the links that its publisher chose to mend."""

from dataclasses import replace

from reader_service.changes.plan import Plan
from reader_service.publishing.breaks.mending import Chosen, mend_links
from reader_service.publishing.from_drafts.source_check import SourceCheck
from reader_service.publishing.moves import Moves
from site_builder.source.vault import with_overlay
from site_builder.workspace import Workspace


def with_mends(workspace: Workspace, check: SourceCheck, plan: Plan, moves: Moves, chosen: Chosen) -> Plan:
    if not chosen:
        return plan
    after = with_overlay(check.vault, plan.edits)
    mending = mend_links(check.permissions, after, moves, workspace.cache_folder(), chosen)
    return replace(plan, edits=plan.edits | mending.edits)
