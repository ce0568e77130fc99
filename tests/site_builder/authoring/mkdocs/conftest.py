import pytest

from site_builder.authoring.mkdocs.config_file import read_config
from site_builder.authoring.mkdocs.importer import import_project
from site_builder.authoring.mkdocs.project import read_project
from site_builder.source.config import parse_config
from tests.workspaces import write


@pytest.fixture
def imported(tmp_path):
    """Imports a project without a trial build. Files are by workspace path; a list of them gives empty files."""

    def make(yml, files=(), *, public=True):
        root = tmp_path / "project"
        files = files if isinstance(files, dict) else dict.fromkeys(files, "")
        write(root, {"mkdocs.yml": yml, "docs/index.md": "", **files})
        result = import_project(read_project(root, read_config(root / "mkdocs.yml")), is_public=public)
        written = parse_config(result.config_text("en", has_broken_links=False))
        assert (written.theme, written.markdown) == (result.config.theme, result.config.markdown)
        assert written.navigation == result.config.navigation
        return result

    return make


def left_behind(result):
    return {omission.key: omission.line for omission in result.omissions()}
