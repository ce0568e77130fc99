import pytest

from reader_service.documents.local import local_answers
from reader_service.errors import ServiceError
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.store import BUILT
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.workspaces import make_workspace, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

RULE = "Retry a failed call three times, then page whoever is on call.[^why] See [[Glossary|the terms]].\n"
NOTE = (
    "---\ntype: decision\nstatus: active\n---\nOpening words about calls between our services.\n\n"
    f"## Retries\n{RULE}\n![[Shared]]\n\n## Timeouts\nWait thirty seconds for any answer. ^wait\n\n"
    "[^why]: More would flood the queue.\n"
)
VAULT = {"Calls.md": NOTE, "Glossary.md": "A call is a request and its answer.", "Shared.md": "Log each try."}
SUPERSEDED = NOTE.replace("status: active", "status: superseded\nsuperseded_by: Second.md")


@pytest.fixture
def after(tmp_path):
    """The answers once the files have changed, and the snapshot from before."""

    def build():
        made = make_snapshots(read_vault(tmp_path))
        with Workspace.at(tmp_path).store().writing() as store:
            store.add(made.internal)
            store.point(BUILT, Pointer(made.public.id, made.internal.id))
        return made.internal.id

    def change(files, vault=VAULT):
        make_workspace(tmp_path, vault, public={"documents": []})
        before = build()
        write(tmp_path / "content", files)
        build()
        return local_answers(Workspace.at(tmp_path)), before

    return change


def verdict_on(after, anchor, files, **options):
    answers, before = after(files, **options)
    return answers.check_citation(f"https://docs.example.org/workspace/docs/Calls.md?snapshot={before}#{anchor}")


def edited(old, new):
    assert old in NOTE
    return {"Calls.md": NOTE.replace(old, new)}


CASES = {
    "an edit elsewhere": ("retries", edited("thirty", "sixty"), "current", "Calls.md#retries"),
    "a comment": ("retries", edited("Retry a", "Retry%%why?%% a"), "current", "Calls.md#retries"),
    "an earlier footnote": ("retries", edited("Opening", "Opening^[new]"), "current", "Calls.md#retries"),
    "a linked note's rename": (
        "retries",
        edited("[[Glossary|", "[[Terms|") | {"Glossary.md": None, "Terms.md": VAULT["Glossary.md"]},
        "current",
        "Calls.md#retries",
    ),
    "an edit of the section": ("retries", edited("three", "five"), "changed", "Calls.md#retries"),
    "an edit of its footnote": ("retries", edited("flood", "fill"), "changed", "Calls.md#retries"),
    "an edit of what it embeds": ("retries", {"Shared.md": "Log nothing."}, "changed", "Calls.md#retries"),
    "a link to another note": ("retries", edited("[[Glossary|", "[[Shared|"), "changed", "Calls.md#retries"),
    "a new title": ("retries", edited("## Retries", "## No longer done"), "changed", "Calls.md#no-longer-done"),
    "any edit, for a whole note": ("", edited("thirty", "sixty"), "changed", "Calls.md#"),
    "a block kept": ("^wait", edited("three", "five"), "current", "Calls.md#^wait"),
    "a block edited": ("%5Ewait", edited("thirty", "sixty"), "changed", "Calls.md#^wait"),
    "a rename": ("retries", {"Calls.md": None, "规则/调用.md": NOTE}, "moved", "规则/调用.md#retries"),
    "a rename and an edit elsewhere": (
        "retries",
        {"Calls.md": None, "New.md": NOTE.replace("thirty", "sixty")},
        "moved",
        "New.md#retries",
    ),
    "a rename and an edit": (
        "retries",
        {"Calls.md": None, "New.md": NOTE.replace("three", "five")},
        "changed",
        "New.md#retries",
    ),
    "a namesake above it": (
        "retries",
        edited("## Retries", "## Retries\nx\n## Retries"),
        "moved",
        "Calls.md#retries-1",
    ),
    "a move to another note": (
        "timeouts",
        {"Calls.md": NOTE.partition("## Timeouts")[0], "Waits.md": "## Timeouts\nWait thirty seconds for any answer."},
        "moved",
        "Waits.md#timeouts",
    ),
    "a supersession": ("retries", {"Calls.md": SUPERSEDED, "Second.md": NOTE}, "superseded", "Calls.md#"),
    "other line ends": ("retries", {"Calls.md": NOTE.replace("\n", "\r\n").encode()}, "current", "Calls.md#retries"),
    "a block struck out": ("^wait", edited("thirty", "~~thirty~~"), "changed", "Calls.md#^wait"),
    "a deleted section": ("timeouts", {"Calls.md": NOTE.partition("## Timeouts")[0]}, "gone", "None#None"),
    "a deleted note": ("retries", {"Calls.md": None, "Other.md": "## Retries\nUnrelated."}, "gone", "None#None"),
}


@pytest.mark.parametrize(("anchor", "files", "state", "place"), CASES.values(), ids=CASES)
def test_a_citation_after(after, anchor, files, state, place):
    verdict = verdict_on(after, anchor, files)
    assert (verdict.state, f"{verdict.path}#{verdict.anchor}") == (state, place)


def test_a_change_comes_with_its_words(after):
    (hunk,) = verdict_on(after, "retries", edited("three", "five")).differences
    assert [span.text for line in hunk.lines for span in line.spans if span.changed] == ["three", "five"]


def test_a_twin_section_does_not_hide_an_edit(after):
    twins = "## Rule\nAsk first.\n\n## Rule\nAsk first.\n"
    verdict = verdict_on(after, "rule", {"Calls.md": twins.replace("Ask", "Act", 1)}, vault={"Calls.md": twins})
    assert verdict.state == "changed"


FIRST, SECOND = "## 规则\n先问负责人再动手。\n\n", "## 规则\n每次发布都要写下回滚的办法。\n\n"


@pytest.mark.parametrize(
    ("anchor", "left", "state"),
    [("规则", SECOND, "gone"), ("规则-1", SECOND, "moved"), ("规则-1", SECOND.replace("每次", "重大"), "changed")],
)
def test_namesakes_are_told_apart_when_the_first_is_deleted(after, anchor, left, state):
    assert verdict_on(after, anchor, {"Calls.md": left}, vault={"Calls.md": FIRST + SECOND}).state == state


@pytest.mark.parametrize(
    ("old", "new"),
    [("[[Shared|this]]", "[[Glossary|this]]"), ("example.org/a", "example.org/b"), ("[ ]", "[x]"), ("a.png", "b.png")],
)
def test_a_block_changes_with_its_links_pictures_and_ticks(after, old, new):
    note = "- [ ] Read [[Shared|this]] and [that](https://example.org/a) ![[a.png|plan]] ^task\n"
    vault = VAULT | {"Calls.md": note, "a.png": b"a", "b.png": b"b"}
    assert verdict_on(after, "^task", {"Calls.md": note.replace(old, new)}, vault=vault).state == "changed"


def test_a_short_note_is_followed_when_a_move_retypes_its_link(after):
    files = {"Calls.md": None, "deep/Calls.md": "[Terms](../Glossary.md)"}
    assert verdict_on(after, "", files, vault=VAULT | {"Calls.md": "[Terms](Glossary.md)"}).state == "moved"


def test_the_successor_is_the_one_in_force(after):
    second = "---\nstatus: 废弃\nsuperseded_by: [Third.md, Calls.md]\n---\nsecond"
    verdict = verdict_on(after, "retries", {"Calls.md": SUPERSEDED, "Second.md": second, "Third.md": "third"})
    assert [successor.path for successor in verdict.successors] == ["Third.md"]


def test_nothing_is_said_of_a_withdrawn_note(after):
    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["Calls.md"]}
    verdict = verdict_on(after, "no-such-anchor", {"../manifests/internal-documents.json": manifest})
    assert (verdict.state, verdict.differences, verdict.citation) == ("gone", [], None)


@pytest.mark.parametrize(
    ("url", "code", "said"),
    [
        ("/workspace/docs/Calls.md#retries", "invalid", "not a citation"),
        ("http://[", "invalid", "not a citation"),
        (f"/workspace/docs/Calls.md?snapshot={'0' * 64}", "not_found", "No snapshot"),
        ("/workspace/docs/Calls.md?snapshot=internal", "not_found", "all 64 hex digits"),
        ("/workspace/docs/Calls.md?snapshot={:.12}", "not_found", "all 64 hex digits"),
        ("/workspace/docs/Cals.md?snapshot={}", "not_found", "nearest are: Calls.md"),
        ("/workspace/docs/Calls.md?snapshot={}#retry", "not_found", "anchors are: retries, timeouts, ^wait"),
    ],
)
def test_a_citation_that_never_held_is_an_error(after, url, code, said):
    answers, before = after({})
    with pytest.raises(ServiceError) as refusal:
        answers.check_citation(url.format(before))
    assert (refusal.value.code, said in refusal.value.message) == (code, True)


def test_changes_name_what_became_of_each_document(after):
    files = {"Calls.md": SUPERSEDED, "Second.md": "new", "Glossary.md": None, "Terms.md": VAULT["Glossary.md"]}
    files |= {"Shared.md": "edited", "Old.md": "---\nstatus: superseded\n---\nedited", "Spare.md": None}
    answers, before = after(
        files, vault=VAULT | {"Old.md": "---\nstatus: superseded\n---", "Spare.md": "x", "Z.md": ""}
    )
    assert {(c.change, c.path, c.previous_path) for c in answers.changes(before).items} == {
        ("superseded", "Calls.md", None),
        ("added", "Second.md", None),
        ("moved", "Terms.md", "Glossary.md"),
        ("changed", "Shared.md", None),
        ("removed", "Spare.md", None),
    }
    assert "Old.md" in [change.path for change in answers.changes(before, history=True).items]


def test_a_long_text_comes_in_whole_parts_that_say_so(after):
    text = "".join(f"## Part {n}\n{'词语 and words. ' * 400}\n\n" for n in range(12)) + "x" * 30_000
    answers, _ = after({"Long.md": text})
    parts = [answers.read("Long")]
    while parts[-1].next_offset:
        parts.append(answers.read("Long", offset=parts[-1].next_offset))
    assert "".join(part.markdown for part in parts).strip() == text
    assert all(part.notice and len(part.markdown) <= part.max_characters for part in parts)
    assert (len(parts[0].outline), parts[1].markdown[:7], parts[0].working_draft) == (12, "## Part", True)


def test_a_section_is_read_with_its_embeds_and_footnotes_and_without_comments(after):
    answers, _ = after(edited("Retry a", "Retry%%why?%% a"))
    reading = answers.read("calls.md", "Retries")
    assert reading.citation == f"/workspace/docs/Calls.md?snapshot={reading.snapshot_id}#retries"
    assert reading.markdown == (
        "## Retries\nRetry a failed call three times, then page whoever is on call.[^1] "
        f"See [the terms](/workspace/docs/Glossary.md?snapshot={reading.snapshot_id}).\n\n"
        "Log each try.\n\n[^1]: More would flood the queue.\n"
    )
