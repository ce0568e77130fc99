"""Why git could not reach the remote, in words that publishers may read."""

import re

from site_builder.source.git_program import untrusted

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_CHATTER = re.compile(r"@{2,}|Please make sure you have the correct access rights\s+and the repository exists\.")
_HINT = re.compile(r"^hint:.*", re.MULTILINE)
"""git's hints are for someone with a shell in a clone."""
_AS_SERVICE = "As the user who runs Pressmark,"
_ADVICE = {
    r"REMOTE HOST IDENTIFICATION HAS CHANGED": (
        "The server's SSH key is not the one in known_hosts. Find out why before you replace it there."
    ),
    r"Host key verification failed": (
        f"The server's SSH key is not known. {_AS_SERVICE} connect once with `ssh` and check its fingerprint."
    ),
    r"Permission denied \(": (
        f"The server accepted no SSH key. {_AS_SERVICE} set up one that it knows, in an agent or with no passphrase."
    ),
    r"could not read (?:Username|Password)": (
        f"The server wants a password or token. {_AS_SERVICE} store one in a git credential helper."
    ),
    r"Authentication failed": "The server refused the password or token. Store a valid one in git's credential helper.",
    r"returned error: 403": "The server does not allow this account to do that. Give it access to the repository.",
    r"SSL certificate|certificate verif": (
        "The server's certificate is not trusted. Renew it, or name its authority in git's `http.sslCAInfo`."
    ),
}


class RemoteFailure(Exception):
    """What git said, without credentials."""

    def __init__(self, said: str, advice: str | None = None) -> None:
        super().__init__(said)
        self.advice = advice
        """Set if the cause is known."""

    @classmethod
    def of(cls, output: str, url: str) -> "RemoteFailure":
        if refusal := untrusted(output):
            return cls("git refused to read it", refusal.diagnostics[0].message)
        words = _CHATTER.sub("", _HINT.sub("", output)).split()
        said = _CREDENTIALS.sub("", " ".join(words).replace(url, "the remote"))
        advice = next((advice for sign, advice in _ADVICE.items() if re.search(sign, said)), None)
        return cls(said.rstrip("."), advice)
