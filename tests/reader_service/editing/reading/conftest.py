import os

import pytest

from tests.reader_service.editing.reading.grammar import ESBUILD, Grammar


@pytest.fixture(scope="package")
def grammar(browser):
    if not ESBUILD.exists() and not os.environ.get("CI"):
        pytest.skip("Pressmark was installed without Node.js.")
    with browser.new_page() as page:
        yield Grammar(page)
