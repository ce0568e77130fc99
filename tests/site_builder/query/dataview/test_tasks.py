from datetime import UTC, datetime

import pytest

from site_builder.query.results import Heading
from tests.site_builder.query.dataview.running import Notes, named
from tests.site_builder.query.vaults import built

MOVE = """---
owner: Ada
status: active
---
## Before, really!

- [x] Pack #home/box ^pack
    - [ ] Books [owner:: Ben]
    - fragile
        - [X] Plates
- [-] Ask [[A]] 🗓️ 2026-04-01 ➕2026-01-01 🛫 2026-02-01 ⏳ 2026-03-01 ✅ 2026-03-02
- idea [status:: vague] [Due Soon:: 2 days]
"""


@pytest.fixture(scope="module")
def notes():
    return Notes({"Move.md": MOVE, "Work.md": "1. [ ] Resign [due:: 2026-01-05]"})


def outline(items):
    return [(item.values[0].split()[0], *outline(item.children)) for item in items]


def test_a_task_is_shown_once_with_all_that_is_below_it(notes):
    (tasks,) = notes.blocks("TASK")
    assert outline(tasks.items) == [("Pack", ("Books",), ("fragile", ("Plates",))), ("Ask",), ("Resign",)]
    assert [item.status for item in (*tasks.items, *tasks.items[0].children)] == ["x", "-", " ", " ", None]


@pytest.mark.parametrize(
    ("condition", "first_words"),
    [
        ("!completed", "Books Ask Resign"),
        ("!checked", "Books Resign"),
        ("fullyCompleted", "Plates"),
        ('owner = "Ada" AND !completed', "Ask"),
        ('status = "-"', "Ask"),
        ('contains(tags, "#home")', "Pack"),
        ("due AND due < date(today)", "Resign"),
        ("annotated", "Books Ask Resign"),
        ("parent", "Books Plates"),
        ('blockId = "pack" AND length(children) = 2', "Pack"),
        ("contains(outlinks, [[A]])", "Ask"),
        ('meta(section).subpath = "Before really"', "Pack Ask"),
        ('file.name = "Work" AND path = "Work.md" AND symbol = "1." AND line = 0 AND lineCount = 1', "Resign"),
    ],
)
def test_tasks_are_filtered_by_their_fields_and_their_pages(notes, condition, first_words):
    assert [text.split()[0] for text in notes.listed(f"TASK WHERE {condition}")] == first_words.split()


def test_emoji_give_dates(notes):
    query = (
        "TABLE WITHOUT ID T.created, T.start, T.scheduled, T.completion, T.due FLATTEN file.tasks AS T WHERE T.start"
    )
    days = (1, 1), (2, 1), (3, 1), (3, 2), (4, 1)
    assert notes.table(query) == [[datetime(2026, *day, tzinfo=UTC) for day in days]]


def test_a_plain_item_has_its_own_fields_and_none_of_a_tasks(notes):
    query = "TABLE WITHOUT ID L.status, L.completed, L.due-soon.hours FLATTEN file.lists AS L WHERE !L.task"
    assert notes.table(query) == [[None, None, None], ["vague", None, 48]]


def test_groups_of_tasks_have_headings_that_count_the_outer_tasks(notes):
    blocks = notes.blocks("TASK GROUP BY file.link GROUP BY length(rows.text) > 0")
    headings = [(named(block.value), block.total, block.depth) for block in blocks if isinstance(block, Heading)]
    assert headings == [(True, 3, 0), ("Move", 2, 1), ("Work", 1, 1)]


def test_flatten_as_visual_changes_what_a_task_shows(notes):
    assert notes.listed('TASK FROM "Work" FLATTEN file.name + "!" AS visual') == ["Work!"]


def test_an_items_links_lead_to_its_block_and_its_heading():
    query = "```dataview\nTABLE WITHOUT ID T.link, T.section FLATTEN file.tasks AS T LIMIT 1\n```"
    assert built({"A.md": query, "Move.md": MOVE}).links() == {
        "Move > pack": "Move.md#^pack",
        "Move > Before really": "Move.md#before-really",
    }
