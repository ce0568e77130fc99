from importlib.util import find_spec

import pytest

from tests.reader_service.documents.meaning.library import MODEL
from tests.servers import give_up


@pytest.fixture(scope="session")
def model_folder():
    """The real model, which the hub's client keeps between runs."""
    if not find_spec("onnxruntime"):
        give_up("pressmark[meaning] is not installed.")
    from reader_service.documents.meaning.hub import download, downloaded

    try:
        return downloaded(MODEL) or download(MODEL)
    except Exception as problem:
        give_up(f"{MODEL} cannot be downloaded: {problem}")


@pytest.fixture
def copied_model(model_folder, tmp_path):
    """A folder whose files a test may add to or replace."""
    for file in filter(lambda path: path.is_file(), model_folder.rglob("*")):
        link = tmp_path / "model" / file.relative_to(model_folder)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file.resolve())
    return tmp_path / "model"
