import logging
import shutil
import threading
import time

import pytest

from reader_service.documents.answers import Answers
from reader_service.documents.catalogue import Filters
from reader_service.documents.library import Library
from reader_service.documents.meaning.fusion import DEPTH, fuse
from reader_service.documents.meaning.sections import window_starts
from reader_service.documents.scope import EVERYTHING, Scope
from reader_service.embedding import embedding
from reader_service.sync.run import sync
from site_builder.areas import Reader
from site_builder.progress import silent
from site_builder.workspace import Workspace
from tests.reader_service.documents.meaning.library import NOTES, PLANTS, REFUND, VACATION, config, eventually
from tests.reader_service.documents.reading import NOTHING, found
from tests.workspaces import make_workspace

pytestmark = pytest.mark.one_database

OLD_RULES = "---\nstatus: superseded\n---\nStaff may take twenty days of annual holiday."
LONG = "The committee met and approved the minutes. " * 40 + "Feed the puppy and walk it twice a day. " * 15


def published(root, notes, **manifests):
    workspace = Workspace.at(make_workspace(root, notes, config=config(), **manifests))
    sync(workspace)
    return workspace


def embedded(workspace):
    """Gives the library, and how many windows the model was given."""
    library, windows = Library(workspace), []
    library.meaning.load()
    library.embed(None, lambda: windows.append(1), silent)
    return library, len(windows)


def hits(library, query, scope=EVERYTHING, **filters):
    return Answers(library, scope).search(query, Filters(**filters)).items


def paths(*arguments, **filters):
    return [hit.path for hit in hits(*arguments, **filters)]


@pytest.fixture(scope="module")
def workspace(model_folder, tmp_path_factory):
    return published(tmp_path_factory.mktemp("meaning") / "ws", NOTES | {"Old.md": OLD_RULES, "Long.md": LONG})


@pytest.fixture(scope="module")
def library(workspace):
    return embedded(workspace)[0]


def test_a_question_in_other_words_finds_its_section(workspace, library):
    assert paths(Library(workspace), REFUND) == []
    first = hits(library, REFUND)[0]
    assert (first.path, first.anchor) == ("Travel.md", "expenses")
    assert first.snippet == "Keep receipts &amp; the firm reimburses costs."


def test_the_snippet_of_a_long_section_is_from_the_part_that_matched(library):
    (hit,) = hits(library, "dog exercise routine")
    assert hit.snippet.startswith("…Feed the puppy") and len(hit.snippet) < 170


@pytest.mark.parametrize(
    "query", ["xqzzvw", "asdfgh qwerty", "medieval cavalry tactics", "???", "鳄鱼", "жираф", "\udcff"]
)
def test_nonsense_and_other_subjects_find_nothing(library, query):
    assert library.search(library.view(EVERYTHING), query, NOTES, 5) == []


def test_a_language_that_the_model_lacks_is_searched_by_words(workspace, library):
    assert paths(library, "复制数据") == ["备份.md"]
    assert hits(library, "复制数据") == hits(Library(workspace), "复制数据")


def test_filters_and_history_apply(library):
    assert paths(library, PLANTS, tag="home") == ["Garden.md"]
    assert paths(library, REFUND, tag="home") == []
    assert "Old.md" not in paths(library, VACATION)
    assert {"Leave.md", "Old.md"} <= set(paths(library, VACATION, history=True))


def test_hidden_documents_have_no_effect(tmp_path):
    shown = {path: NOTES[path] for path in ("Travel.md", "Garden.md")}
    without, _ = embedded(published(tmp_path / "without", shown))
    closed = {"name": "Closed", "documents": sorted(NOTES.keys() - shown.keys()), "read": ["hr"]}
    access = {"../manifests/access.json": {"version": 1, "areas": [closed]}}
    library, _ = embedded(published(tmp_path / "with", NOTES | access, public={"documents": []}))
    scope = Scope(Reader())
    assert "Leave.md" in paths(library, VACATION)
    for query in (VACATION, REFUND, PLANTS, "holiday hotels"):
        seen, expected = hits(library, query, scope), hits(without, query)
        assert [(hit.path, hit.snippet) for hit in seen] == [(hit.path, hit.snippet) for hit in expected]


@pytest.mark.parametrize("damage", ["none", "deleted", "overwritten", "one byte"])
def test_stored_vectors_are_used_again_unless_they_are_damaged(workspace, library, damage):
    (file,) = (workspace.state / "cache/meaning").glob("*.sqlite")
    data = file.read_bytes()
    if damage == "deleted":
        shutil.rmtree(file.parent)
    elif damage == "overwritten":
        file.write_bytes(b"x" * len(data))
    elif damage == "one byte":
        vector = next(each.vectors[0] for each in library.meaning._vectors.values() if len(each.vectors)).tobytes()[:16]
        file.write_bytes(data.replace(vector, bytes([vector[0] ^ 1]) + vector[1:]))
    again, windows = embedded(workspace)
    assert bool(windows) == (damage != "none")
    assert hits(again, REFUND) == hits(library, REFUND)


def test_vectors_that_were_not_used_for_a_week_are_pruned(model_folder, tmp_path, monkeypatch):
    from reader_service.documents.meaning.store import VectorStore

    store, other = VectorStore(tmp_path, "model"), VectorStore(tmp_path, "other")
    for each in (store, other):
        each.write({b"used": b"1", b"unused": b"2"})
    store.prune([b"used"])
    assert len(store.read([b"used", b"unused"])) == 2
    later = time.time() + 9 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    store.prune([b"used"])
    assert store.read([b"used", b"unused"]) == {b"used": b"1"}
    assert other.read([b"used"]) == {}


@pytest.mark.slow
def test_the_service_searches_by_words_until_the_vectors_are_there(model_folder, serve, monkeypatch):
    from reader_service.documents.meaning.vectors import Embedder

    may_embed, vectors_of = threading.Event(), Embedder.vectors_of
    monkeypatch.setattr(Embedder, "vectors_of", lambda *arguments: may_embed.wait(60) and vectors_of(*arguments))
    service = serve(NOTES, public=NOTHING, config=config())
    reader, old = service.user("reader", "read"), service.snapshot_id

    def page():
        return reader.get("/workspace/docs", params={"q": REFUND}, follow_redirects=True).text

    assert found(reader, "search", q="receipts") == ["Travel.md"]
    assert "reimburses" not in page()
    may_embed.set()
    eventually(lambda: "reimburses" in page())
    assert found(reader, "search", q=VACATION, snapshot=old)[0] == "Leave.md"

    manifest = {"version": 1, "documents": ["**/*.md"], "exclude": ["Leave.md"]}
    service.publish({"manifests/internal-documents.json": manifest, "content/Garden.md": "Bake bread in a hot oven."})
    eventually(lambda: found(reader, "search", q="making loaves") == ["Garden.md"])
    assert found(reader, "search", q=PLANTS, snapshot=old) == ["Garden.md"]
    assert "Leave.md" not in found(reader, "search", q=VACATION, snapshot=old, history=True)


def test_a_model_that_cannot_be_loaded_is_logged_once(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("reader_service.embedding._SECONDS_AFTER_FAILURE", 0)
    monkeypatch.setattr("reader_service.embedding._SECONDS_BETWEEN_LOOKS", 0.01)
    workspace = Workspace.at(make_workspace(tmp_path, NOTES, config=config("./absent")))
    sync(workspace)
    library, tries = Library(workspace), []
    load = library.meaning.load
    monkeypatch.setattr(library.meaning, "load", lambda notice: tries.append(1) or load(notice))
    with embedding(library):
        eventually(lambda: len(tries) > 2)
        assert paths(library, "receipts") == ["Travel.md"]
    (record,) = (record for record in caplog.records if record.levelno >= logging.WARNING)
    assert '"./absent" cannot be loaded' in record.message


def test_fusion_keeps_the_first_hit_by_words_and_loses_none():
    words = [f"word{number}" for number in range(DEPTH + 5)]
    fused = fuse(REFUND, words, ["word4", "meaning"])
    assert fused[:3] == ["word0", "word4", "meaning"]
    assert sorted(fused) == sorted([*words, "meaning"])
    assert fuse(REFUND, words, []) == words


@pytest.mark.parametrize(
    ("query", "second"), [("backup key", "b"), (REFUND, "y"), ("备份密钥", "b"), ("怎么把旧的数据找回来", "y")]
)
def test_meaning_counts_more_for_a_sentence_than_for_keywords(query, second):
    assert fuse(query, ["a", "b"], ["a", "y"])[1] == second


@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("One two three. Four five six seven", "Four five six seven"),
        ("一二三四。五六七八九十百", "五六七八九十百"),
        ("aaaabbbb", "bbbb"),
    ],
)
def test_a_window_begins_at_a_sentence_if_one_is_near(text, second):
    assert text[window_starts(text, 2)[1] :] == second


def test_a_tag_narrows_what_meaning_finds_and_a_quote_or_an_exclusion_leaves_it_out(library):
    def with_syntax(query):
        return [hit.path for hit in Answers(library, EVERYTHING).search(query, Filters(), syntax=True).items]

    assert with_syntax(f"{PLANTS} tag:home") == ["Garden.md"]
    assert "Garden.md" not in with_syntax(f"{PLANTS} -tag:home")
    assert with_syntax(f'"{PLANTS}"') == with_syntax(f"{PLANTS} -roses") == []
