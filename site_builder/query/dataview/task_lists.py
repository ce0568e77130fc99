"""The result of a TASK query: each task with all that is below it, under the headings of its groups."""

from collections.abc import Iterable, Mapping, Sequence

from site_builder.query.dataview.items import ListItem
from site_builder.query.dataview.rows import Group
from site_builder.query.evaluator import Scope
from site_builder.query.results import Block, Bullet, Bullets, Heading
from site_builder.query.run import Run
from site_builder.query.values import Value


def task_blocks(scopes: Sequence[Scope], run: Run, depth: int = 0) -> tuple[list[Block], int]:
    """Also how many tasks they have. One that is shown below another does not count."""
    if not scopes or not isinstance(scopes[0].row, Group):
        bullets = _bullets(scopes, run)
        return [Bullets(bullets)], len(bullets)
    blocks: list[Block] = []
    total = 0
    for scope in scopes:
        inner, count = task_blocks(scope.row.rows, run, depth + 1)
        blocks += [Heading(scope.row.key, total=count, depth=depth), *inner]
        run.require_rows(total := total + count)
    return blocks, total


def _bullets(scopes: Sequence[Scope], run: Run) -> list[Bullet]:
    matched: dict[ListItem, Mapping[str, Value]] = dict(scopes)

    def bullet(item: ListItem, variables: Mapping[str, Value]) -> Bullet:
        run.spend(1)
        # `FLATTEN … AS visual` is the usual way to change what a task shows.
        text = variables.get("visual")
        text = variables.get("text", item.get("visual")) if text is None else text
        return Bullet([text], [bullet(child, matched.get(child, {})) for child in item.children], item.item.status)

    run.spend(len(scopes))
    return [bullet(*scope) for scope in scopes if not any(each in matched for each in _ancestors(scope.row))]


def _ancestors(item: ListItem) -> Iterable[ListItem]:
    while item.parent:
        yield (item := item.parent)
