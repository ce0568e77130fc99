import json
import os
import signal
import subprocess
import sys

import pytest

from site_builder.workspace import Workspace
from tests.workspaces import command, make_workspace, pressmark, write

pytestmark = pytest.mark.slow


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path / "workspace", {"index.md": "Hello", "笔记.md": "[[Nowhere]]"})


@pytest.mark.parametrize("arguments", [[], ["biuld"], ["check", "--nope"], ["snapshot"], ["snapshot", "diff", "a"]])
def test_wrong_usage_exits_with_2(root, arguments):
    assert pressmark(root, *arguments).returncode == 2


def test_the_version_needs_no_workspace(tmp_path):
    assert pressmark(tmp_path, "--version").stdout.startswith("pressmark ")


def test_a_refusal_is_one_json_object_too(tmp_path):
    done = pressmark(tmp_path, "build", "--json")
    assert done.returncode == 1
    assert [found["code"] for found in json.loads(done.stdout)["diagnostics"]] == ["no_workspace"]
    assert list(tmp_path.iterdir()) == []


def test_warnings_fail_a_check_only_if_it_is_strict(root):
    assert pressmark(root, "check").returncode == 0
    strict = pressmark(root, "check", "--strict")
    assert strict.returncode == 1
    assert strict.stderr.startswith("content/笔记.md:1: warning[broken_link]: ")


def test_the_workspace_is_found_from_a_folder_inside_it_in_any_locale(root):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    arguments = [sys.executable, "-m", "site_builder.cli", "build", "--json"]
    result = json.loads(subprocess.check_output(arguments, cwd=root / "content", env=ascii_only))
    assert result["diagnostics"][0]["path"] == "content/笔记.md"
    assert result["public"].keys() == {"snapshot_id", "revision", "working_draft", "documents"}
    assert (root / "site/raw/笔记.md").is_file()


def test_a_fault_of_the_file_system_is_a_diagnostic(root):
    done = pressmark(root, "build", "--out", "pressmark.toml/site")
    assert done.returncode == 1
    assert "error[io_error]" in done.stderr


def test_a_closed_pipe_ends_the_command_quietly(root):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command(root, "exposure"), stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_build_says_that_it_waits_for_the_lock_and_a_signal_ends_it(root, number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with Workspace.at(root).locked(), subprocess.Popen(command(root, "build", "--json"), **pipes) as build:
        waiting = build.stderr.readline()
        build.send_signal(number)
        stdout, _ = build.communicate()
    assert waiting.startswith("Waiting")
    assert build.returncode == 1
    assert json.loads(stdout)["diagnostics"][0]["code"] == "interrupted"


def test_another_package_can_add_a_command(root, tmp_path):
    write(
        tmp_path / "packages",
        {
            "greeter.py": "from site_builder.cli.context import current_root\ndef greet(): print(current_root().name)",
            "greeter-1.dist-info/METADATA": "Name: greeter\nVersion: 1\n",
            "greeter-1.dist-info/entry_points.txt": "[pressmark.commands]\ngreet = greeter:greet\n",
        },
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "packages")}
    assert pressmark(root, "greet", env=environment).stdout == "workspace\n"
