import sqlite3
import subprocess
from contextlib import closing
from unittest import mock

import pytest

from site_builder.markdown.model import Options
from site_builder.markdown.parser import parse
from site_builder.pipeline import workers
from site_builder.pipeline.parsing import parse_all
from site_builder.source.frontmatter import read_note

TEXTS = ["# One\n[[Two]]", "two\nlines", "two\nlines"]


def parse_counting(texts, options, cache):
    files = [read_note(text.encode())[0] for text in texts]
    with mock.patch.object(workers, "parse_each", wraps=workers.parse_each) as parse_each:
        return list(parse_all(files, options, cache)), sum(len(call.args[0]) for call in parse_each.mock_calls)


def test_a_text_is_parsed_once_for_each_set_of_options(tmp_path):
    expected = [parse(text, Options()) for text in TEXTS]
    assert parse_counting(TEXTS, Options(), tmp_path) == (expected, 2)
    assert parse_counting(TEXTS, Options(), tmp_path) == (expected, 0)
    assert parse_counting(TEXTS, Options(strict_line_breaks=True), tmp_path)[1] == 2


def swap_entries(file):
    with closing(sqlite3.connect(file)) as database, database:
        rows = database.execute("SELECT seal, value FROM entries ORDER BY rowid DESC").fetchall()
        for number, row in enumerate(rows, 1):
            database.execute("UPDATE entries SET seal = ?, value = ? WHERE rowid = ?", (*row, number))


@pytest.mark.parametrize("damage", [swap_entries, lambda file: file.write_bytes(b"rubbish" * 1000)])
def test_a_damaged_cache_is_rebuilt_and_not_believed(tmp_path, damage):
    expected, _ = parse_counting(TEXTS, Options(), tmp_path)
    damage(tmp_path / "parsed.db")
    assert parse_counting(TEXTS, Options(), tmp_path) == (expected, 2)
    assert parse_counting(TEXTS, Options(), tmp_path) == (expected, 0)


def test_texts_are_still_parsed_when_the_workers_die(monkeypatch):
    start = subprocess.Popen.__init__

    def start_and_kill(worker, *arguments, **options):
        start(worker, *arguments, **options)
        worker.kill()
        worker.wait()

    monkeypatch.setattr(subprocess.Popen, "__init__", start_and_kill)
    # The last batch is small enough to stay in the pipe's buffer.
    texts = [*(f"```\n{letter * 100_000}\n```" for letter in "abcd"), "short"]
    assert parse_counting(texts, Options(), None) == ([parse(text, Options()) for text in texts], 5)


def test_workers_give_what_one_process_gives():
    texts = [f"# Note {number}\n\n```\n{'x' * 100_000}\n```\n[[中文]]" for number in range(6)]
    assert parse_counting(texts, Options(), None) == ([parse(text, Options()) for text in texts], 6)
