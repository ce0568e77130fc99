import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parent.parent / "scripts"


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
