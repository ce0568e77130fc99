import os
import subprocess

import httpx
import pytest

from tests.reader_service.hosts import host
from tests.workspaces import command, set_environment

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


def test_psycopg_is_needed_only_for_postgresql_and_then_the_error_says_what_to_install(root, tmp_path, monkeypatch):
    def run(*words):
        return subprocess.run(command(root, *words), capture_output=True, text=True)

    (tmp_path / "psycopg.py").write_text("raise ModuleNotFoundError(\"No module named 'psycopg'\", name='psycopg')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with host(root) as running:
        assert httpx.get(f"{running.url}/readyz", timeout=60, trust_env=False).status_code == 200
    set_environment(root, PRESSMARK_DATABASE_URL="postgresql:///pressmark?host=" + str(tmp_path))
    for words in (["user", "list"], ["doctor"]):
        refused = run(*words)
        assert (refused.returncode, 'pip install "psycopg[binary]"' in refused.stdout + refused.stderr) == (1, True)
