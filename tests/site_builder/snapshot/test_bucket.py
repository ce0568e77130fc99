"""How a bucket's faults and slowness are met. The stand-in gives what a healthy server never does."""

import os
import threading
from datetime import timedelta
from itertools import count
from traceback import format_exception

import pytest

from site_builder.diagnostics import Refused
from site_builder.environment import Environment
from site_builder.failures import explain
from site_builder.snapshot import bucket
from site_builder.snapshot.blobs import BucketError
from site_builder.snapshot.bucket import BucketBlobs
from tests.fake_s3 import SECRETS, FakeS3
from tests.servers import free_ports

LARGE = os.urandom(6 * 1024 * 1024)


@pytest.fixture
def server():
    with FakeS3() as running:
        yield running


def connect(server, patient=False, **settings):
    return BucketBlobs(Environment(server.settings | settings), patient=patient)


def said(request):
    with pytest.raises(BucketError) as raised:
        request()
    (diagnostic,) = explain(raised.value)
    everything = str(diagnostic) + "".join(format_exception(raised.value))
    assert not [secret for secret in (*SECRETS.values(), "Signature=") if secret in everything]
    return diagnostic.message


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((301, "PermanentRedirect"), "another region. Set AWS_REGION"),
        ((400, "AuthorizationHeaderMalformed", "<Region>eu-west-2</Region>"), "Set AWS_REGION to eu-west-2"),
        ((400, "IllegalLocationConstraintException"), "another region"),
        ((400, "ExpiredToken"), "AWS_SESSION_TOKEN has expired"),
        ((400, "InvalidToken"), "refuses AWS_SESSION_TOKEN"),
        ((403, "RequestTimeTooSkewed"), "clock is wrong"),
        ((403, "InvalidAccessKeyId"), "does not know"),
        ((403, "SignatureDoesNotMatch"), "Correct the secret"),
        ((403, "AccessDenied"), "s3:ListBucket"),
        ((403, "InvalidObjectState"), "archived"),
        ((400, "KMS.DisabledException"), "encryption key"),
        ((404, "NoSuchBucket"), "does not exist"),
        ((503, "SlowDown"), "throttling"),
        ((500, "InternalError"), "fault of its own"),
        ((501, "NotImplemented"), "does not support"),
        ((400, "SomethingNew"), "(SomethingNew)"),
        ((403, ""), "denies access (HTTP 403)"),
        ((413, ""), "size of an upload"),
    ],
)
def test_each_refusal_names_its_cause_and_no_credential(server, monkeypatch, answer, words):
    monkeypatch.setitem(bucket._READER_RETRIES, "max_retries", 0)
    blobs, server.before = connect(server), lambda _: answer
    for request in (
        lambda: blobs.get("a"),
        lambda: list(blobs.stream("a")),
        lambda: blobs.get_range("a", 0, 1),
        lambda: blobs.put([("a", b"a")]),
        lambda: blobs.put([("a", LARGE)]),
        lambda: blobs.create("a", b"a"),
        lambda: blobs.list("a/"),
        lambda: blobs.delete("a"),
    ):
        assert words in said(request)


def test_an_address_that_is_not_a_buckets_is_named(server):
    closed = connect(server, AWS_ENDPOINT_URL=f"http://127.0.0.1:{free_ports(1)[0]}")
    assert "does not answer at AWS_ENDPOINT_URL" in said(lambda: closed.get("a"))
    secure = server.settings["AWS_ENDPOINT_URL"].replace("http", "https")
    assert "does not speak TLS" in said(lambda: connect(server, AWS_ENDPOINT_URL=secure).get("a"))
    with pytest.raises(Refused, match="s3://BUCKET/PREFIX"):
        connect(server, PRESSMARK_STORE_URL="s3://bucket/a/../b")
    server.before = lambda _: (404, "")
    assert "not S3's" in said(lambda: connect(server).put([("a", b"a")]))


@pytest.mark.parametrize("name", ["AWS_ENDPOINT_URL", "AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN"])
def test_a_setting_that_no_request_can_carry_is_refused_unquoted(server, name):
    with pytest.raises(Refused, match=f"{name} must") as raised:
        connect(server, **{name: "pasted\nbadly"})
    assert "pasted" not in str(raised.value)


def test_a_writer_outlasts_the_throttling_that_ends_a_readers_request(server):
    def throttle():
        calls = count()
        server.before = lambda _: (503, "SlowDown") if next(calls) < 3 else None

    throttle()
    assert "throttling" in said(lambda: connect(server).get("a"))
    throttle()
    connect(server, patient=True).put([("a", b"a")])
    assert server.objects == {"a": b"a"}


@pytest.mark.parametrize("data", [LARGE[:500_000], LARGE], ids=["whole", "in parts"])
def test_an_upload_that_moves_may_take_longer_than_a_silence(server, monkeypatch, data):
    monkeypatch.setattr(bucket, "_SILENCE_SECONDS", 0.3)
    server.bytes_per_second = len(data) / 0.6
    connect(server).put([("a", iter([data[:1000], data[1000:]]))])
    assert server.objects["a"] == data


def test_a_frozen_bucket_ends_every_request(server, monkeypatch):
    monkeypatch.setattr(bucket, "_SILENCE_SECONDS", 0.1)
    monkeypatch.setattr(bucket, "_SLOWEST_BYTES_PER_SECOND", 2**30)
    monkeypatch.setitem(bucket._WRITER_RETRIES, "retry_timeout", timedelta(seconds=0.05))
    blobs = connect(server, patient=True)
    server.before = lambda request: request.command != "POST" and server.closing.wait() and (503, "")
    for request in (lambda: blobs.get("a"), lambda: blobs.put([("a", b"a")]), lambda: blobs.put([("a", LARGE)])):
        assert "does not answer in time" in said(request)


def test_content_that_fails_on_the_way_leaves_nothing(server):
    def changing():
        yield from (LARGE, LARGE)
        raise Refused

    with pytest.raises(Refused):
        connect(server).put([("a", changing())])
    assert (server.objects, server.uploads) == ({}, {})


def test_small_blobs_are_put_at_the_same_time(server):
    together = threading.Barrier(4, timeout=20)
    server.before = lambda _: together.wait() and None
    connect(server).put((str(number), b"x") for number in range(4))
    assert len(server.objects) == 4
