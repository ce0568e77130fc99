import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.workspaces import make_workspace, write

pytestmark = pytest.mark.slow

SCRIPTS = Path(__file__).parent.parent / "scripts"
BIOME = SCRIPTS.with_name("node_modules") / ".bin/biome"


@pytest.mark.parametrize("script", ["run", "test"])
def test_a_python_that_is_too_old_is_refused_in_one_line(script, tmp_path):
    shutil.copytree(SCRIPTS, tmp_path / "a project/scripts")
    old = tmp_path / "python"
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "Python 3.9.2"\n')
    old.chmod(0o755)

    done = subprocess.run(
        [tmp_path / "a project/scripts" / script], env=os.environ | {"PYTHON": str(old)}, capture_output=True, text=True
    )

    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert "Python 3.11 or newer is needed" in line
    assert "Python 3.9.2" in line
    assert not (tmp_path / "a project/.venv").exists()


@pytest.fixture
def project(tmp_path):
    """With a small manual, and already installed."""
    root = make_workspace(tmp_path / "a project", {"index.md": "Home"})
    shutil.copytree(SCRIPTS, root / "scripts")
    launcher = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m site_builder.cli "$@"\n'
    write(root, {"scripts/install": "#!/bin/sh\n", ".venv/bin/pressmark": launcher})
    (root / ".venv/bin/pressmark").chmod(0o755)
    return root


def run_and_sign_in(project):
    """Gives the password that was printed."""
    arguments = [project / "scripts/run", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            printed = ""
            while printed.count("http://") < 2:
                printed += (line := process.stdout.readline())
                assert line, printed
            site, reader = (re.search(rf"{start} at (\S+)", printed)[1] for start in ("Previewing", "reader"))
            login = re.search(r"username: (?P<username>\S+) +password: (?P<password>\S+)", printed).groupdict()
            with httpx.Client(timeout=60, trust_env=False) as client:
                assert client.get(site).status_code == 200
                assert client.post(f"{reader}api/identity/login", json=login).status_code == 200
                assert client.get(f"{reader}api/workspace/documents/raw?path=index.md").text == "Home"
        finally:
            os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    return login["password"]


def test_each_run_serves_the_site_and_the_reader_with_a_new_password(project):
    assert run_and_sign_in(project) != run_and_sign_in(project)


def test_a_source_archive_runs_and_is_not_made_a_repository(project):
    shutil.rmtree(project / ".git")
    run_and_sign_in(project)
    assert not (project / ".git").exists()


@pytest.mark.skipif(not (BIOME.exists() or os.environ.get("CI")), reason="Biome and tsc need Node.js.")
def test_biome_and_tsc_check_a_new_browser_file_and_not_an_old_one_that_it_imports(tmp_path):
    def findings(new):
        write(tmp_path / "reader_service/web/assets", {"new.js": f'import {{ toast }} from "./toast.js";\n\n{new}'})
        commands = ([BIOME, "ci", "--error-on-warnings"], [sys.executable, "scripts/check_js_types.py"])
        done = [subprocess.run(command, cwd=tmp_path, capture_output=True, text=True) for command in commands]
        assert not any("assets/toast.js" in each.stdout + each.stderr for each in done)
        return [each.returncode != 0 for each in done]

    for name in ("biome.json", "tsconfig.json", ".gitignore"):
        shutil.copy(SCRIPTS.with_name(name), tmp_path)
    (tmp_path / "node_modules").symlink_to(BIOME.parents[1])
    write(tmp_path, {"scripts/check_js_types.py": (SCRIPTS / "check_js_types.py").read_text()})
    write(tmp_path, {"reader_service/web/assets/toast.js": "export function toast(text){debugger;return text}"})
    typed = "/** @param {string} text */\n"
    assert findings(f"{typed}export const say = (text) => toast(text);\n") == [False, False]
    assert findings("export const say = (text) => toast(text);\n") == [False, True]
    assert findings(f'{typed}export const say = (text) => toast(text == "a");\n') == [True, False]
