"""Blobs in S3-compatible storage."""

import errno
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from obstore.exceptions import AlreadyExistsError, BaseError, PermissionDeniedError, UnauthenticatedError
from obstore.store import S3Store

from site_builder.diagnostics import Refused, error
from site_builder.environment import STORE_URL, Environment
from site_builder.snapshot.blobs import Blob

_AT_ONCE = 16
# A reader waits for each try, so a bucket that is down must fail soon.
_RETRIES: Any = {"max_retries": 2, "retry_timeout": timedelta(seconds=5)}
_TIMES: Any = {"connect_timeout": "3s", "read_timeout": "10s", "timeout": "10m"}


class BucketBlobs:
    """A fault is an OSError, as a disk's is."""

    def __init__(self, environment: Environment) -> None:
        url = urlsplit(environment.get(STORE_URL))
        if url.scheme != "s3" or not url.netloc or "@" in url.netloc or url.query:
            raise Refused(error("config_invalid", f"{STORE_URL} must be like s3://BUCKET or s3://BUCKET/PREFIX."))
        endpoint = environment.get("AWS_ENDPOINT_URL")
        config: Any = {
            # Without both, the library would go looking for credentials on the network.
            "access_key_id": environment.require("AWS_ACCESS_KEY_ID", STORE_URL),
            "secret_access_key": environment.require("AWS_SECRET_ACCESS_KEY", STORE_URL),
            "session_token": environment.get("AWS_SESSION_TOKEN"),
            "region": environment.get("AWS_REGION") or "us-east-1",
            "endpoint": endpoint,
        }
        with _as_os_errors():
            self._bucket = S3Store(
                url.netloc,
                prefix=url.path.strip("/") or None,
                config={name: value for name, value in config.items() if value},  # type: ignore[arg-type]
                client_options=_TIMES | {"allow_http": endpoint.startswith("http://")},
                retry_config=_RETRIES,
            )

    def get(self, key: str) -> bytes | None:
        try:
            with _as_os_errors():
                return self._bucket.get(key).bytes().to_bytes()
        except FileNotFoundError:
            return None

    def put(self, blobs: Iterable[Blob]) -> None:
        waiting = iter(blobs)
        with _as_os_errors(), ThreadPoolExecutor(_AT_ONCE) as pool:
            while batch := list(islice(waiting, 4 * _AT_ONCE)):  # Not all at once, since attachments are large.
                list(pool.map(lambda blob: self._bucket.put(*blob, use_multipart=False), batch))

    def create(self, key: str, data: bytes) -> None:
        """Does nothing if the key is there, even if it came only this moment."""
        with _as_os_errors():
            try:
                self._bucket.put(key, data, mode="create")
            except AlreadyExistsError:
                return

    def list(self, prefix: str) -> Iterable[str]:
        with _as_os_errors():
            return sorted(found["path"] for page in self._bucket.list(prefix) for found in page)

    def delete(self, key: str) -> None:
        try:
            with _as_os_errors():
                self._bucket.delete(key)
        except FileNotFoundError:
            return


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """The library's own text can quote a signed request."""
    try:
        yield
    except FileNotFoundError as problem:
        if "NoSuchBucket" in str(problem):
            raise OSError(errno.EIO, f"The bucket of {STORE_URL} does not exist") from None
        raise
    except (PermissionDeniedError, UnauthenticatedError):
        raise OSError(errno.EIO, "The bucket refuses AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY") from None
    except BaseError:
        raise OSError(errno.EIO, f"The bucket of {STORE_URL} does not answer at AWS_ENDPOINT_URL") from None
