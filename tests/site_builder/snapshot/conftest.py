import pytest

from site_builder.environment import Environment
from site_builder.snapshot.blobs import FileBlobs
from site_builder.snapshot.bucket import BucketBlobs


@pytest.fixture(params=["files", pytest.param("bucket", marks=pytest.mark.slow)])
def blobs(request, tmp_path):
    if request.param == "files":
        return FileBlobs(tmp_path / "store")
    return BucketBlobs(Environment(request.getfixturevalue("s3").new_store()))
