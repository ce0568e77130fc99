import subprocess

import pytest

from site_builder.forms import Body
from site_builder.markdown.model import Options
from site_builder.pipeline import workers
from site_builder.pipeline.parsing import head_start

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
    with head_start(tmp_path, tmp_path / "cache"):
        assert len(started) == 2
        parsed = list(workers.parse_each(bodies, Options()))
    assert [process.poll() for process in started] == [0, 0]
    assert parsed == [next(workers.parse_each([body], Options())) for body in bodies]


def test_workers_that_were_not_needed_end_too(tmp_path, started):
    write(tmp_path, TEXTS)
    with pytest.raises(LookupError), head_start(tmp_path, None):
        raise LookupError
    assert [process.poll() for process in started] == [0, 0]


def test_a_small_vault_or_a_cached_one_gets_no_head_start(tmp_path, started):
    write(tmp_path, ["short"] * 4)
    write(tmp_path / ".trash", TEXTS)
    with head_start(tmp_path, tmp_path):
        write(tmp_path, TEXTS)
    (tmp_path / "parsed.db").touch()
    with head_start(tmp_path, tmp_path):
        assert not started
