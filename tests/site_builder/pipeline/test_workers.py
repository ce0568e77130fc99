import subprocess
from unittest import mock

import pytest

from site_builder.forms import Body
from site_builder.markdown.model import Options
from site_builder.pipeline import workers
from site_builder.pipeline.head_start import head_start
from site_builder.source.config import Config

TEXTS = [f"```\n{letter * 100_000}\n```" for letter in "abcd"]


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen.__init__

    def record(process, *arguments, **options):
        start(process, *arguments, **options)
        processes.append(process)

    monkeypatch.setattr(subprocess.Popen, "__init__", record)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    return processes


def write(folder, texts):
    folder.mkdir(exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"{number}.md").write_text(text)


def test_the_workers_of_a_head_start_do_the_parsing_and_end_with_it(tmp_path, started):
    write(tmp_path / "notes", TEXTS)
    bodies = list(map(Body, TEXTS))
    with head_start(tmp_path, Config(), tmp_path / "cache"):
        assert len(started) == 2
        parsed = list(workers.parse_each(bodies, Options()))
    assert [process.poll() for process in started] == [0, 0]
    assert parsed == [next(workers.parse_each([body], Options())) for body in bodies]


@pytest.mark.parametrize("is_strict", [False, True])
def test_a_guess_is_used_only_for_the_same_text_and_options(tmp_path, started, is_strict):
    texts = [f"a\nb\n\n{text}" for text in TEXTS]
    write(tmp_path, texts)
    bodies = [Body(text, opens_file=True) for text in ("edited meanwhile", *texts[1:])]
    options = Options(strict_line_breaks=is_strict)
    expected = [next(workers.parse_each([body], options)) for body in bodies]
    with head_start(tmp_path, Config(), None), mock.patch.object(workers, "_batches", wraps=workers._batches) as left:
        assert list(workers.parse_each(bodies, options)) == expected
    assert left.call_args.args[0] == (bodies if is_strict else [bodies[0], bodies[3]])


def test_workers_that_were_not_needed_end_too(tmp_path, started):
    write(tmp_path, TEXTS)
    with pytest.raises(LookupError), head_start(tmp_path, Config(), None):
        raise LookupError
    assert [process.poll() for process in started] == [0, 0]


def test_a_small_vault_or_a_cached_one_gets_no_head_start(tmp_path, started):
    write(tmp_path, ["short"] * 4)
    write(tmp_path / ".trash", TEXTS)
    with head_start(tmp_path, Config(), tmp_path):
        write(tmp_path, TEXTS)
    (tmp_path / "parsed.db").touch()
    with head_start(tmp_path, Config(), tmp_path):
        assert not started
