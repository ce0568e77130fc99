"""Asks a running service about a citation. A CI job's fresh clone has none of the older snapshots."""

from dataclasses import dataclass, field
from http.client import HTTPException
from time import sleep
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

import msgspec

from reader_service.documents.addresses import API
from reader_service.documents.citations import Verdict
from reader_service.errors import ServiceError
from reader_service.operations.model import Failure
from site_builder.diagnostics import Refused, error

_SECONDS = 60


@dataclass(frozen=True)
class RemoteService:
    url: str
    token: str = field(repr=False)

    def check_citation(self, url: str, snapshot: str | None = None) -> Verdict:
        """A fault of the citation is a ServiceError, as it is locally. Any other ends the run."""
        if urlsplit(self.url).scheme not in ("http", "https"):
            raise Refused(error("invalid", "--server takes an address such as https://docs.example.org."))
        query = urlencode({"url": url} | ({} if snapshot is None else {"snapshot": snapshot}))
        request = Request(f"{self.url.rstrip('/')}{API}/cite?{query}")
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            try:
                with urlopen(request, timeout=_SECONDS) as answer:
                    return msgspec.json.decode(answer.read(), type=Verdict)
            except HTTPError as refusal:
                failure = msgspec.json.decode(refusal.read(), type=Failure)
        except (OSError, ValueError, HTTPException, msgspec.DecodeError) as problem:
            raise Refused(error("unavailable", f"{self.url} did not answer as Pressmark does: {problem}")) from problem
        if failure.code == "rate_limited":
            sleep(failure.details["retry_after"])
            return self.check_citation(url, snapshot)
        if failure.code in ("invalid", "not_found"):
            raise ServiceError(failure.code, failure.message, **failure.details)
        raise Refused(error(failure.code, f"{self.url} refused: {failure.message}"))
