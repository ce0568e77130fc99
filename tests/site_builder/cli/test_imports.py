"""What a command imports, it makes its user wait for."""

import subprocess
import sys
from importlib.metadata import entry_points
from pkgutil import resolve_name

import pytest
from cyclopts import App

from site_builder.cli.dispatch import _COMMANDS, ENTRY_POINT_GROUP, run
from site_builder.cli.summaries import described
from tests.workspaces import command, make_workspace, pressmark, write

SERVICE = {"alembic", "authlib", "litestar", "mcp", "sqlalchemy", "uvicorn"}
RENDERING = {"jinja2", "material", "mkdocs", "pygments"}


def imported_by(python, *arguments):
    done = subprocess.run([python, "-X", "importtime", *arguments], capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time:")}
    assert modules & {"site_builder", "reader_service"}
    return modules | {module.partition(".")[0] for module in modules}


def test_the_list_of_commands_loads_none_of_them(tmp_path):
    modules = imported_by(*command(tmp_path, "--help"))
    assert modules & {*SERVICE, *RENDERING, "reader_service.errors", "site_builder.pipeline"} == set()


@pytest.mark.slow
def test_a_build_without_a_change_loads_neither_the_service_nor_what_renders(tmp_path):
    root = make_workspace(tmp_path, {"index.md": "# Home\n\n```python\nprint(1)\n```\n"})
    assert pressmark(root, "build").returncode == 0
    assert imported_by(*command(root, "build")) & {*SERVICE, *RENDERING, "markdown_it", "reader_service"} == set()


@pytest.mark.slow
def test_the_service_loads_what_only_some_use_when_it_is_needed():
    modules = imported_by(sys.executable, "-c", "import reader_service.commands.serve, reader_service.server")
    assert modules & {"alembic", "apprise", "authlib", "mcp", "obstore", "psycopg", "requests"} == set()


def test_each_command_is_listed_with_its_own_help():
    for target in [*_COMMANDS.values(), *(entry.value for entry in entry_points(group=ENTRY_POINT_GROUP))]:
        own = resolve_name(target)
        assert described(target).split() == (own.help if isinstance(own, App) else own.__doc__).split()


def test_a_command_whose_help_is_not_written_out_is_imported_for_the_list(tmp_path, monkeypatch, capsys):
    files = {
        "waver.py": "def make():\n    def wave():\n        'Wave at them.'\n    return wave\nwave = make()",
        "waver-1.dist-info/METADATA": "Name: waver\nVersion: 1\n",
        "waver-1.dist-info/entry_points.txt": "[pressmark.commands]\nwave = waver:wave\n",
    }
    write(tmp_path, files)
    monkeypatch.syspath_prepend(tmp_path)
    assert run(["--help"]) == 0
    assert "Wave at them." in capsys.readouterr().out
