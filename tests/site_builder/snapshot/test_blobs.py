"""The store asks the same of files and of a bucket."""

import pytest

from site_builder.environment import Environment
from site_builder.snapshot.bucket import BucketBlobs
from site_builder.snapshot.store import Store


def test_blobs_are_put_listed_replaced_and_deleted(blobs):
    blobs.put([("a/2/y", b"y"), ("a/1", b""), ("ab/z", b"z")])
    blobs.put([("a/2/y", b"again")])
    assert (list(blobs.list("a/")), list(blobs.list("none/"))) == (["a/1", "a/2/y"], [])
    assert [blobs.get(key) for key in ("a/1", "a/2/y", "a/3")] == [b"", b"again", None]
    for _ in range(2):
        blobs.delete("a/2/y")
    assert list(blobs.list("a/")) == ["a/1"]


def test_only_the_first_to_create_a_key_does(s3):
    bucket = BucketBlobs(Environment(s3.new_store()))
    for data in (b"first", b"second"):
        bucket.create("claim", data)
    assert bucket.get("claim") == b"first"


def test_wrong_credentials_are_an_error_and_not_an_empty_store(s3):
    bucket = BucketBlobs(Environment(s3.new_store() | {"AWS_SECRET_ACCESS_KEY": "wrong"}))
    with pytest.raises(OSError, match="refuses AWS_ACCESS_KEY_ID"):
        Store(bucket)
