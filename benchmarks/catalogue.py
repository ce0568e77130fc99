"""A generated vault whose notes have properties, fields and tasks, and whose index pages are queries over them."""

import random
from collections.abc import Iterator

from benchmarks import vaults

NOTES, QUERIES = 5000, 200
CONFIG = 'properties = ["*"]\n'

# Only the first and the third can narrow their rows before they test them. The others test every note.
_QUERIES = (
    """```base
filters:
  and:
    - file.hasTag("topic{topic}")
    - rating >= {rating}
formulas:
  each: (cost / rating).round(2)
views:
  - type: table
    name: Best
    order: [file.name, rating, due, formula.each]
    sort:
      - property: cost
        direction: DESC
    limit: 50
    summaries:
      rating: Average
```""",
    """```base
filters: projects.contains(this)
views:
  - type: cards
    name: In this project
    order: [file.name, stage, cost]
```""",
    """```dataview
TABLE rating, owner, dateformat(due, "MMM yyyy") AS "Due" FROM #topic{topic}
WHERE rating >= {rating} SORT cost DESC LIMIT 50
```""",
    """```dataview
TABLE length(rows) AS "Notes", sum(rows.cost) AS "Cost"
WHERE cost > {number} AND stage != "done" AND owner = "owner{topic}" GROUP BY stage
```""",
    """```dataview
TASK WHERE !completed AND contains(projects, this.file.link)
```""",
)


def catalogue(*, with_queries: bool) -> Iterator[tuple[str, bytes]]:
    """Without them, the index pages are there all the same."""
    chance = random.Random(0)
    for number, (name, note) in enumerate(vaults.flat(NOTES)):
        properties = (
            f"---\nrating: {chance.randint(1, 10)}\ncost: {chance.randint(1, 999)}\n"
            f"stage: {chance.choice(['open', 'waiting', 'done'])}\n"
            f"due: 2026-{number % 12 + 1:02}-{number % 28 + 1:02}\n"
            f'projects: ["[[Project {chance.randrange(QUERIES)}]]"]\n'
        )
        tasks = f"\nowner:: owner{chance.randrange(20)}\n\n- [ ] Review part {number}\n- [x] Draft part {number}\n"
        yield f"notes/{name}", properties.encode() + note.removeprefix(b"---\n") + tasks.encode()
    for number in range(QUERIES):
        query = _QUERIES[number % len(_QUERIES)].format(number=number, topic=number // 10, rating=number % 7 + 1)
        yield f"Project {number}.md", f"Index {number}.\n\n{query if with_queries else ''}\n".encode()
