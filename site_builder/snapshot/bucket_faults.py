"""Names the cause and the cure of each fault of a bucket, by S3's error codes.

The library's own text quotes the answer, which can hold a key or a token, so no message repeats it.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from obstore.exceptions import BaseError

from site_builder.environment import STORE_URL
from site_builder.snapshot.blobs import BucketError

_KEYS = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
_REGION = "is in another region", "Set AWS_REGION to {region}, and check AWS_ENDPOINT_URL if it is set"
_BUSY = "is throttling requests", "Try again later, or raise the provider's rate limit"
_FAILING = "has a fault of its own", "Try again later, and check the provider's status"
_DENIED = "denies access", "Allow the key s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject on it"
_UNSUPPORTED = "does not support a request", "Use a server that has conditional writes and multipart uploads"
_NOT_S3 = "gives an answer that is not S3's", "Check that AWS_ENDPOINT_URL is the address of the S3 API"
_FULL = "is full", "Free some space with `pressmark snapshot prune`, or raise its quota"
_TOO_LARGE = "refuses the size of an upload", "Let it, and any proxy before it, take requests of 6 MB"
_GARBLED = "received an upload only in part, or damaged", "Check the network and any proxy, then try again"
_BY_CODES = {
    "PermanentRedirect TemporaryRedirect Redirect AuthorizationHeaderMalformed IllegalLocationConstraintException "
    "IncorrectEndpoint EndpointNotFound InvalidRegion": _REGION,
    "ExpiredToken TokenRefreshRequired": ("says that AWS_SESSION_TOKEN has expired", f"Renew it, with {_KEYS}"),
    "InvalidToken": ("refuses AWS_SESSION_TOKEN", "Set the token that came with the keys, or unset it"),
    "RequestTimeTooSkewed": ("says that this machine's clock is wrong", "Set the clock, and keep it right with NTP"),
    "InvalidAccessKeyId": (
        "refuses AWS_ACCESS_KEY_ID, which it does not know",
        "Correct it. A temporary key needs AWS_SESSION_TOKEN, and another provider's needs AWS_ENDPOINT_URL",
    ),
    "SignatureDoesNotMatch InvalidSecurity": (
        f"refuses {_KEYS}",
        "Correct the secret, and check that no proxy changes the Host header",
    ),
    "AccessDenied": _DENIED,
    "AccountProblem AllAccessDisabled InvalidPayer NotSignedUp": ("or its account is disabled", "Ask the provider"),
    "NoSuchBucket": ("does not exist", "Create it, or correct its name"),
    "InvalidBucketName": ("has a name that S3 does not allow", "Correct the name"),
    "KeyTooLongError InvalidURI": ("refuses the prefix", "Choose a short and plain one"),
    "InvalidObjectState": ("has archived an object", "Restore it, and end the lifecycle rule that archives the prefix"),
    "KMS": ("cannot use its encryption key", "Enable the KMS key, and allow kms:Decrypt and kms:GenerateDataKey"),
    "SlowDown": _BUSY,
    "InternalError ServiceUnavailable": _FAILING,
    "RequestTimeout IncompleteBody BadDigest XAmzContentSHA256Mismatch InvalidPart": _GARBLED,
    "NoSuchUpload OperationAborted ConditionalRequestConflict": ("had a write cut short by another", "Try again"),
    "EntityTooLarge MaxMessageLengthExceeded": _TOO_LARGE,
    "QuotaExceeded": _FULL,
    "NotImplemented MethodNotAllowed": _UNSUPPORTED,
}
_BY_CODE = {code: fault for codes, fault in _BY_CODES.items() for code in codes.split()}
# For a code that is not S3's, and for an answer without a body, such as a proxy's.
_BY_STATUS = {
    **dict.fromkeys(["500", "502", "503", "504"], _FAILING),
    **dict.fromkeys(["404", "405"], _NOT_S3),
    "401": (f"refuses {_KEYS}", "Correct them"),
    "403": ("denies access", f"Check {_KEYS}, what they may do, and this machine's clock"),
    "408": _GARBLED,
    "413": _TOO_LARGE,
    "429": _BUSY,
    "501": _UNSUPPORTED,
    "507": _FULL,
}
_REFUSED = "refuses a request", "Look that up in the provider's list of errors"
_BY_WORDS = {
    "redirect": _REGION,
    "InvalidCertificate": (
        "has a TLS certificate that is not trusted",
        "Renew it, or name its authority in SSL_CERT_FILE",
    ),
    "InvalidContentType": ("does not speak TLS", "Check the scheme and the port of AWS_ENDPOINT_URL"),
    "dns error": ("has an address that does not resolve", "Check AWS_ENDPOINT_URL, AWS_REGION and the DNS"),
    "TimedOut": ("does not answer in time", "Check the server at AWS_ENDPOINT_URL, and the network's speed"),
    "kind: Interrupted": ("dropped the connection", "Check its server, the network and any proxy, then try again"),
    "HttpError": ("does not answer at AWS_ENDPOINT_URL", "Start its server, or correct the address"),
}
_CODE = re.compile(r"<Code>([A-Za-z.]{1,64})</Code>")
_STATUS = re.compile(r"status code: (\d{3})")
_NAMED_REGION = re.compile(r"<Region>([a-z0-9-]{1,32})</Region>")
_URL = re.compile(r"https?://\S+")


@contextmanager
def explained(*, may_be_missing: bool = False) -> Iterator[None]:
    """With `may_be_missing`, a key that is not there raises FileNotFoundError. All else is a BucketError."""
    try:
        yield
    except (BaseError, FileNotFoundError) as problem:
        code = _first(_CODE, str(problem))
        if may_be_missing and isinstance(problem, FileNotFoundError) and code in ("", "NoSuchKey"):
            raise FileNotFoundError from None
        raise BucketError(_describe(str(problem), code)) from None


def _describe(text: str, code: str) -> str:
    status = _first(_STATUS, text)
    if code or status:
        cause, cure = _BY_CODE.get(code.partition(".")[0]) or _BY_STATUS.get(status, _REFUSED)
        cause += f" ({code or f'HTTP {status}'})"
    else:
        plain = _URL.sub("", text)
        cause, cure = next((fault for words, fault in _BY_WORDS.items() if words in plain), _NOT_S3)
    region = _first(_NAMED_REGION, text) or "the bucket's region"
    return f"The bucket of {STORE_URL} {cause}. {cure.format(region=region)}."


def _first(pattern: re.Pattern[str], text: str) -> str:
    return match[1] if (match := pattern.search(text)) else ""
