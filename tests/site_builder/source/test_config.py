from pathlib import Path

import pytest

from site_builder.diagnostics import Refused
from site_builder.source.config import Config, load_config, parse_config
from site_builder.source.schema import keys_of
from tests.workspaces import git, write

MANUAL_PAGE = Path(__file__).parents[3] / "content/reference/Configuration.md"


def refusal(text):
    with pytest.raises(Refused) as refused:
        parse_config(text.encode())
    return [(diagnostic.line, diagnostic.message) for diagnostic in refused.value.diagnostics]


def test_every_key_has_a_default():
    assert parse_config(b"") == Config()


@pytest.mark.parametrize("key", list(keys_of(Config)))
def test_the_manual_documents_every_key(key):
    assert f"| `{key}` |" in MANUAL_PAGE.read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_is_read(encoding):
    assert parse_config('[site]\r\nname = "手册"\r\n'.encode(encoding)).site.name == "手册"


def test_all_problems_are_reported_at_once_each_on_its_line():
    text = (
        'contnet = "x"\n[site]\ndescription = """\nurl = 1\n"""\nurl = "example.org"\nbroken = "warn"\n'
        '[links]\nbroken = "ignore"\n[limits]\nnesting = 0\n[types.decision]\nrequired = "owner"\n'
    )
    assert refusal(text) == [
        (1, '"contnet" is not a known key. Did you mean "content"?'),
        (6, '"site.url" must be like "https://example.org/handbook/": no query, fragment or password.'),
        (7, '"site.broken" is not a known key. Move broken under [links].'),
        (9, '"links.broken" must be "error" or "warn", not "ignore".'),
        (11, '"limits.nesting" must be a whole number, 1 or more, not 0.'),
        (13, '"types.decision.required" must be a list in square brackets, not "owner".'),
    ]


@pytest.mark.parametrize(
    "setting",
    [
        "content = notes",
        'content = ""',
        'content = "/notes"',
        "content = 'C:\\notes'",
        'content = "a/../.."',
        'content = "site/notes"',
        'state_dir = "content"',
        'skip_folders = ["a/b"]',
        "skip_folders = [1]",
        "version = 2",
        "site = 1",
        "site.name = 2026-01-01",
        'site = { language = "English!" }',
        'site.repo_url = "https://me:secret@example.org"',
    ],
)
def test_a_bad_value_is_refused_on_its_line(setting):
    assert [line for line, _ in refusal(f"# remark\n{setting}\n")] == [2]


def test_values_are_normalised():
    config = parse_config(
        b'content = "./my\\\\notes/"\nattachments.types = [".PNG"]\n[site]\nurl = "https://a.org/b"\nlanguage = "ZH_TW"'
    )
    assert (config.content, config.attachments.types) == ("my/notes", ("png",))
    assert (config.site.url, config.site.language) == ("https://a.org/b/", "zh-TW")


def test_the_vault_may_lie_beside_the_workspace_only_within_a_repository(tmp_path):
    write(tmp_path, {"publishing/pressmark.toml": 'content = "../notes"'})
    with pytest.raises(Refused, match="outside the repository"):
        load_config(tmp_path / "publishing")
    git(tmp_path, "init", "-q")
    assert load_config(tmp_path / "publishing").content == "../notes"


def test_a_missing_config_says_how_to_make_one(tmp_path):
    with pytest.raises(Refused, match="pressmark init"):
        load_config(tmp_path)
