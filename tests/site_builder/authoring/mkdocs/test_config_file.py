import pytest

from site_builder.diagnostics import Refused
from tests.site_builder.authoring.mkdocs.conftest import left_behind

BOMB = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


def test_no_tag_is_run_and_the_environment_is_not_read(imported, tmp_path, monkeypatch):
    monkeypatch.setenv("NAME", "hunter2")
    result = imported(
        "site_name: !ENV [OTHER, NAME, Handbook]\n"
        "site_description: !ENV NAME\n"
        f"copyright: !!python/object/apply:os.mkdir ['{tmp_path}/made']\n"
        "hooks: [hook.py]\n"
    )
    assert (result.config.site.name, result.config.site.description, result.config.theme.footer) == ("Handbook", "", "")
    assert not (tmp_path / "made").exists()
    assert left_behind(result) == {"site_name": 1, "site_description": 2, "copyright": 3, "hooks": 4}


def test_inherited_mappings_are_merged_and_lists_replaced(imported):
    files = {
        "base/a.yml": "INHERIT: b.yml\ntheme: {name: material, language: de, features: [navigation.top]}\n",
        "base/b.yml": "shared: &shared {site_name: Base}\n<<: *shared\n",
    }
    result = imported("INHERIT: base/a.yml\ntheme: {features: [navigation.tabs]}\n", files)
    assert (result.config.site.name, result.config.site.language) == ("Base", "de")
    assert result.config.theme.features == ("navigation.tabs",)
    assert [omission[:3] for omission in result.omissions()] == [("base/b.yml", 1, "shared")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(imported, encoding):
    assert imported("site_name: 手册\r\nnav:\r\n- index.md\r\n".encode(encoding)).config.site.name == "手册"


def test_any_text_stays_text_in_the_config(imported):
    result = imported('copyright: "\\"\\n[sync]\\x7f\\\\ \\ud83d"\nnav: [{"a.b\\" = 1": index.md}, {1.10: index.md}]')
    assert result.config.theme.footer == '"\n[sync]\x7f\\ \ufffd'
    assert result.config.navigation.pages == ({'a.b" = 1': "index.md"}, {"1.10": "index.md"})


@pytest.mark.parametrize(
    ("yml", "complaint"),
    [
        ("site_name: a\nnav:\n\t- a.md\n", "mkdocs.yml:3: .*not valid YAML"),
        ("site_name: a\nb: \x07\n", "mkdocs.yml:2: .*control character"),
        ("- a\n", "mkdocs.yml:1: .*This file must hold"),
        ("\nsite_name: [a]\n", 'mkdocs.yml:2: .*"site_name" must be one piece of text'),
        ("\ndocs_dir: gone\n", "mkdocs.yml:2: .*not a folder"),
        ("docs_dir: ..\n", "outside the repository"),
        ("INHERIT: ../outside.yml\n", "outside the repository"),
        ("INHERIT: gone.yml\n", "not a file"),
        ("INHERIT: loop.yml\n", "loop.yml:2: .*inherits from this file in turn"),
        ("a: &a [*a]\n", "refers to itself"),
        pytest.param("- " * 1500, "nests more than", id="deep"),
        pytest.param(BOMB, "too_large.*aliases", id="aliases"),
        pytest.param("#" * 2_000_000, "too_large", id="large"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line(imported, yml, complaint):
    with pytest.raises(Refused, match=complaint):
        imported(yml, {"../outside.yml": "site_name: a", "loop.yml": "\nINHERIT: mkdocs.yml"})
