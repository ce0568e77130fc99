"""The order of a list's entries after two edits of it."""

from collections.abc import Collection


def merged_order(
    base: Collection[str], ours: Collection[str], theirs: Collection[str], kept: Collection[str]
) -> list[str]:
    """Of the `kept` entries: ours, unless only they moved any. A new entry goes before the one that followed it."""
    if is_reordered(base, theirs) and not is_reordered(base, ours):
        ours, theirs = theirs, ours
    order = [entry for entry in ours if entry in kept]
    before: dict[str, list[str]] = {}
    waiting: list[str] = []
    placed = set(order)
    for entry in dict.fromkeys(theirs):
        if entry in placed:
            before[entry], waiting = waiting, []
        elif entry in kept:
            waiting.append(entry)
    return [each for entry in order for each in (*before.pop(entry, ()), entry)] + waiting


def is_reordered(base: Collection[str], side: Collection[str]) -> bool:
    shared = set(base).intersection(side)
    return [entry for entry in base if entry in shared] != [entry for entry in side if entry in shared]
