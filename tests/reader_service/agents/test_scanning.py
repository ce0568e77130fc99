import pytest

from reader_service.agents.scanning import citations_in

PAGE = "/workspace/docs/rules/Calls.md"
URL = f"{PAGE}?snapshot={'3f' * 32}"


def found_in(tmp_path, text):
    (file := tmp_path / "source").write_text(text, encoding="utf-8")
    return [(found.url, found.pinned) for found in citations_in([file])]


@pytest.mark.parametrize(
    ("line", "url"),
    [
        ("// See https://docs.example.org{}.", f"{URL}#retries"),
        ("RULE = '{}'", f"{URL}&history=true#%5Ewait"),
        ("[rule]({}), and more", f"{URL}#次数-1"),
        ("<!--{}-->", f"{URL}#retries"),
        ("# 按照{}的规定重试", URL),
        ("# 按照{}的规定重试", f"{URL}#%E6%AC%A1%E6%95%B0"),
        ("# {}", f"/workspace/docs/规则/Set up.md?snapshot={'3f' * 32}"),
        ("# {}", f"{PAGE}?snapshot=3fO0#retries"),
        ("# {}", f"{PAGE}?snapshot=#retries"),
    ],
)
def test_a_citation_is_found_whole_and_without_its_surroundings(tmp_path, line, url):
    assert found_in(tmp_path, line.format(url)) == [(url, True)]


def test_slashes_may_be_escaped_as_in_json(tmp_path):
    assert found_in(tmp_path, URL.replace("/", r"\/")) == [(URL, True)]


@pytest.mark.parametrize("rest", ["#retries", "?snapshto=3f", '"\n"?snapshot=3f', "?snapshot={id}"])
def test_a_note_without_a_snapshot_is_found_too(tmp_path, rest):
    assert found_in(tmp_path, f"{PAGE}{rest} and {URL}") == [(PAGE, False), (URL, True)]


def test_a_description_of_the_form_is_no_citation(tmp_path):
    assert found_in(tmp_path, "Cite as /workspace/docs/PATH?snapshot=ID#ANCHOR.") == []


@pytest.mark.parametrize("path", ["views/Books.base", "Books.base.md", "data.base/a.md"])
def test_a_base_without_a_snapshot_is_found_too(tmp_path, path):
    assert found_in(tmp_path, f"See /workspace/docs/{path}.") == [(f"/workspace/docs/{path}", False)]
