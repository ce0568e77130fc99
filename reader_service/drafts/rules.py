"""A decision in force is never overwritten from the web: it is superseded."""

from functools import lru_cache

from site_builder.source.property_text import statuses

_IN_FORCE = frozenset(("active", "生效"))


@lru_cache(256)  # A publish asks of every note.
def is_decision_in_force(note_type: str, status: str) -> bool:
    return "decision" in statuses(note_type) and not _IN_FORCE.isdisjoint(statuses(status))
