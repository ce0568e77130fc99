import gc
import os
import shutil
from pathlib import Path

import pytest
from argon2 import PasswordHasher, profiles
from playwright.sync_api import sync_playwright

from reader_service.identity import secrets
from tests.servers import PostgreSQL, SeaweedFS, give_up
from tests.workspaces import EQUIPMENT, set_environment

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
KEPT = ("GIT_EXEC_PATH", "PRESSMARK_CHROMIUM")
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DISABLED_FEATURES = [
    # Every new context would start renderers for an address bar, which doubles what it costs.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    # With it, a page that is closed as a navigation commits stays open, and the test hangs (Chromium bug 536385539).
    "RenderDocument",
    # These call Google. Playwright turns them off too, but this list replaces its own.
    "AimEnabled",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
]


@pytest.fixture(scope="session", autouse=True)
def plain_environment():
    """Keeps the user's git settings, database and bucket, and the repository of a hook, away from the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name for name in os.environ if name.startswith(("GIT_", "AWS_", "PRESSMARK_")) and name not in KEPT
        ]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        # Git reads these two files from the home folder even without a global config.
        patch.setenv("GIT_CONFIG_COUNT", "2")
        for number, key in enumerate(["core.excludesFile", "core.attributesFile"]):
            patch.setenv(f"GIT_CONFIG_KEY_{number}", key)
            patch.setenv(f"GIT_CONFIG_VALUE_{number}", os.devnull)
        yield


def launch_chromium(playwright):
    path = (
        os.environ.get("PRESSMARK_CHROMIUM")
        or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
        or playwright.chromium.executable_path
    )
    if not Path(path).is_file():
        give_up("No Chromium: put one on PATH, set PRESSMARK_CHROMIUM, or run `playwright install chromium`.")
    flags = [*OFFLINE_FLAGS, f"--disable-features={','.join(DISABLED_FEATURES)}"]
    return playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, launch_chromium(playwright) as chromium:
        yield chromium


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="Give every workspace a PostgreSQL database.")
    parser.addoption("--quick", action="store_true", help="Leave out browsers, other servers and tests marked slow.")


def pytest_collection_modifyitems(config, items):
    def is_left_out(item):
        fixtures, marks = set(item.fixturenames), {mark.name for mark in item.iter_markers()}
        if config.getoption("--quick") and ("slow" in marks or fixtures & {"browser", "postgresql", "s3"}):
            return True
        return config.getoption("--postgresql") and ("one_database" in marks or "browser" in fixtures)

    config.hook.pytest_deselected(items=list(filter(is_left_out, items)))
    items[:] = [item for item in items if not is_left_out(item)]


def pytest_collection_finish():
    """The garbage collector would walk every imported library again and again, which takes a tenth of the time."""
    gc.freeze()
    gc.set_threshold(50_000, 3, 3)


@pytest.fixture(scope="session", autouse=True)
def cheap_password_hashes():
    """A real hash takes a quarter of a second. Gives the real hasher. Commands run as processes still use that."""
    real = secrets._hasher
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(secrets, "_hasher", PasswordHasher.from_parameters(profiles.CHEAPEST))
        yield real


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    with SeaweedFS() as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def database_of_this_run(request):
    if request.config.getoption("--postgresql"):
        server = request.getfixturevalue("postgresql")
        EQUIPMENT.append(lambda root: set_environment(root, **server.new_database()))
