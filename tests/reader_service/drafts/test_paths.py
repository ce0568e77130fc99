import pytest

from reader_service.drafts.paths import check_free, check_note_path
from reader_service.errors import ServiceError
from site_builder.source.config import Config

EXISTING = ["Guide/Café.md", "plain.md", "odd: folder/why?.md", "folder.md/inner.md"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../a.md", "outside"),
        ("a/../../b.md", "outside"),
        ("/etc/a.md", "outside"),
        ("C:/a.md", "outside"),
        ("a\\b.md", "backslash"),
        ("a\0.md", "control"),
        ("a\ud800.md", "control"),
        ("a//b.md", "empty"),
        (".obsidian/a.md", "dot"),
        ("a/.md", "dot"),
        ("Templates/a.md", "skip_folders"),
        ("site/a.md", "its own files"),
        ("state/a.md", "its own files"),
        ("pressmark.toml", "not a note"),
    ],
)
def test_a_path_that_is_no_note_of_the_vault_is_refused_with_its_cause(path, cause):
    with pytest.raises(ServiceError, match=cause):
        check_note_path(path, Config(content=".", state_dir="state"))


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("guide/new.md", 'with "Guide"'),
        ("Guide/CAFÉ.md", "letter case"),
        ("Guide/Cafe\u0301.md", "Unicode form"),
        ("plain.md/a.md", "a file"),
        ("folder.md", "a folder"),
        ("what?.md", "Windows"),
        ("aux.md", "Windows"),
        ("a./b.md", "dot"),
        ("C#.md", "wikilink"),
        ("长" * 90 + ".md", "255 bytes"),
    ],
)
def test_a_new_name_that_some_system_cannot_hold_is_refused(path, cause):
    with pytest.raises(ServiceError, match=cause):
        check_free(path, EXISTING)


def test_odd_names_that_exist_stay_usable():
    assert check_note_path("odd: folder/why?.md", Config()) == "odd: folder/why?.md"
    assert check_free("odd: folder/new.md", EXISTING) is None
