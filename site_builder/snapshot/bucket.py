"""Blobs in S3-compatible storage."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import timedelta
from functools import cache, partial
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from obstore.exceptions import AlreadyExistsError
from obstore.store import S3Store

from site_builder.chunks import CHUNK_BYTES, Content
from site_builder.diagnostics import Refused, error
from site_builder.environment import STORE_URL, Environment
from site_builder.snapshot.blobs import map_over
from site_builder.snapshot.bucket_faults import explained

_SILENCE_SECONDS = 10
_READER_RETRIES: Any = {"max_retries": 2, "retry_timeout": timedelta(seconds=5)}
_WRITER_RETRIES: Any = {
    "max_retries": 1000,
    "retry_timeout": timedelta(seconds=30),
    "backoff": {"max_backoff": timedelta(seconds=3)},
}
_PART_BYTES = 5 * 1024 * 1024
"""The least that S3 allows for a part. No more than this is on its way at a time."""
_SLOWEST_BYTES_PER_SECOND = 32 * 1024
# The library aborts on a value that cannot go into a request.
_FORMS = {
    "AWS_ENDPOINT_URL": (r"https?://[\w.:\[\]-]+(/[\w./~%-]*)?", "be like https://HOST or http://HOST:PORT"),
    "AWS_REGION": (r"[\w.-]+", "be like eu-west-1"),
    "AWS_ACCESS_KEY_ID": (r"[ -~]+", "be one line of ASCII"),
    "AWS_SESSION_TOKEN": (r"[ -~]+", "be one line of ASCII"),
}


class BucketBlobs:
    """A fault is a BucketError, which is an OSError as a disk's is."""

    at_once = 16

    def __init__(self, environment: Environment, *, patient: bool = False) -> None:
        """A writer is `patient`, and outlasts a short outage. A reader waits for each try, so it must fail soon."""
        self._client = cache(partial(_client, _settings(environment), _WRITER_RETRIES if patient else _READER_RETRIES))
        self._bucket = self._client(_SILENCE_SECONDS)

    def get(self, key: str) -> bytes | None:
        with suppress(FileNotFoundError), explained(may_be_missing=True):
            return self._bucket.get(key).bytes().to_bytes()
        return None

    def has(self, key: str) -> bool:
        return self.get(key) is not None

    def stream(self, key: str) -> Iterator[bytes]:
        with explained(may_be_missing=True):
            yield from map(bytes, self._bucket.get(key).stream(CHUNK_BYTES))

    def get_range(self, key: str, start: int, stop: int) -> bytes | None:
        with suppress(FileNotFoundError), explained(may_be_missing=True):
            return self._bucket.get_range(key, start=start, end=stop).to_bytes()
        return None

    def put(self, blobs: Iterable[tuple[str, Content]]) -> Mapping[str, str]:
        etags: dict[str, str] = {}
        batch: dict[str, bytes] = {}
        size = 0
        for key, content in blobs:
            rest = iter([content] if isinstance(content, bytes) else content)
            start = _first_part(rest)
            if size + len(start) > _PART_BYTES:
                etags |= self._put_together(batch, size)
                batch, size = {}, 0
            if len(start) > _PART_BYTES:
                etags[key] = self._put_in_parts(key, chain([start], rest))
            else:
                batch[key], size = start, size + len(start)
        return etags | self._put_together(batch, size)

    def create(self, key: str, data: bytes) -> None:
        """Does nothing if the key is there, even if it came only this moment."""
        with explained(), suppress(AlreadyExistsError):
            self._bucket.put(key, data, mode="create")

    def list(self, prefix: str) -> Iterable[str]:
        return sorted(self.etags(prefix))

    def etags(self, prefix: str) -> dict[str, str]:
        """Of every key under the prefix, a thousand to a request."""
        with explained():
            return {found["path"]: found["e_tag"] or "" for page in self._bucket.list(prefix) for found in page}

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), explained(may_be_missing=True):
            self._bucket.delete(key)

    def _put_together(self, batch: Mapping[str, bytes], size: int) -> dict[str, str]:
        client = self._uploader(size)

        def put(key: str) -> str:
            with explained():
                return client.put(key, batch[key], use_multipart=False)["e_tag"] or ""

        return dict(zip(batch, map_over(self, put, batch), strict=True))

    def _put_in_parts(self, key: str, chunks: Iterator[bytes]) -> str:
        with explained():
            stored = self._uploader(_PART_BYTES).put(key, chunks, chunk_size=_PART_BYTES, max_concurrency=1)
        return stored["e_tag"] or ""

    def _uploader(self, size: int) -> S3Store:
        """The library counts an upload as silence, so it gets the time that its bytes take on the slowest line."""
        rounded = min(1 << size.bit_length(), _PART_BYTES)  # So that there are few clients.
        return self._client(_SILENCE_SECONDS + rounded // _SLOWEST_BYTES_PER_SECOND)


def _first_part(chunks: Iterator[bytes]) -> bytes:
    """All the content, or else more than one part of it."""
    taken, size = [], 0
    while size <= _PART_BYTES and (chunk := next(chunks, None)) is not None:
        taken.append(chunk)
        size += len(chunk)
    return b"".join(taken)


def _settings(environment: Environment) -> dict[str, Any]:
    url = urlsplit(environment.get(STORE_URL))
    is_bad_prefix = re.search(r"/\.{0,2}/|[\x00-\x1f\x7f]", f"/{url.path.strip('/') or 'none'}/")
    if url.scheme != "s3" or not re.fullmatch(r"[\w.:-]+", url.netloc, re.ASCII) or url.query or is_bad_prefix:
        raise Refused(error("config_invalid", f"{STORE_URL} must be like s3://BUCKET or s3://BUCKET/PREFIX."))
    for name, (form, rule) in _FORMS.items():
        if (value := environment.get(name)) and not re.fullmatch(form, value, re.ASCII):
            raise Refused(error("config_invalid", f"{name} must {rule}."))
    settings = {
        "bucket": url.netloc,
        "prefix": url.path.strip("/"),
        # Without both, the library would go looking for credentials on the network.
        "access_key_id": environment.require("AWS_ACCESS_KEY_ID", STORE_URL),
        "secret_access_key": environment.require("AWS_SECRET_ACCESS_KEY", STORE_URL),
        "session_token": environment.get("AWS_SESSION_TOKEN"),
        "region": environment.get("AWS_REGION") or "us-east-1",
        "endpoint": environment.get("AWS_ENDPOINT_URL"),
        "disable_bulk_delete": True,
    }
    return {name: value for name, value in settings.items() if value}


def _client(settings: Mapping[str, Any], retries: Any, silence_seconds: int) -> S3Store:
    options: Any = {
        "connect_timeout": "3s",
        "read_timeout": timedelta(seconds=silence_seconds),
        "timeout": "1h",
        "allow_http": settings.get("endpoint", "").startswith("http://"),
    }
    with explained():
        return S3Store(**settings, client_options=options, retry_config=retries)
