import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session", autouse=True)
def plain_git():
    """Keeps the user's git settings, and the repository of a hook that runs the tests, away from them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIT_") and name != "GIT_EXEC_PATH"]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        # Git reads these two files from the home folder even without a global config.
        patch.setenv("GIT_CONFIG_COUNT", "2")
        for number, key in enumerate(["core.excludesFile", "core.attributesFile"]):
            patch.setenv(f"GIT_CONFIG_KEY_{number}", key)
            patch.setenv(f"GIT_CONFIG_VALUE_{number}", os.devnull)
        yield


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = (
            os.environ.get("PRESSMARK_CHROMIUM")
            or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
            or playwright.chromium.executable_path
        )
        if not Path(path).is_file():
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("No Chromium: put one on PATH, set PRESSMARK_CHROMIUM, or run `playwright install chromium`.")
        chromium = playwright.chromium.launch(executable_path=path, args=OFFLINE_FLAGS)
        yield chromium
        chromium.close()
