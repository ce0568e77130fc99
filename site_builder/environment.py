"""The settings that belong to a machine, not to the repository: where its state lives, and its secrets."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from site_builder.diagnostics import Refused, error

ENVIRONMENT_FILE = "environment"
DATABASE_URL = "PRESSMARK_DATABASE_URL"
STORE_URL = "PRESSMARK_STORE_URL"
OIDC_CLIENT_SECRET = "PRESSMARK_OIDC_CLIENT_SECRET"
METRICS_TOKEN = "PRESSMARK_METRICS_TOKEN"
MAIL_URL = "PRESSMARK_MAIL_URL"
CHANNEL_URL = re.compile(r"PRESSMARK_CHANNEL(?:_[A-Za-z0-9_]{1,64})?_URL")
"""There may be several, each with a name in the middle."""


@dataclass(frozen=True)
class Environment:
    values: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def load(cls, state: Path) -> "Environment":
        """The process's variables, over those in the state folder's file, which the service and the commands share."""
        return cls(_read(state / ENVIRONMENT_FILE) | dict(os.environ))

    def get(self, name: str) -> str:
        return self.values.get(name, "")

    def require(self, name: str, needed_by: str) -> str:
        if not (value := self.get(name)):
            raise Refused(error("missing_secret", f"{needed_by} needs {name}, which has no default. Set it."))
        return value


def _read(file: Path) -> dict[str, str]:
    try:
        lines = file.read_text("utf-8-sig", errors="replace").splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    values = {}
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, equals, value = (part.strip() for part in line.strip().removeprefix("export ").partition("="))
        if not (equals and name.isidentifier()):  # The line is not quoted, since it may hold a secret.
            raise Refused(error("config_invalid", "Write each line as NAME=value.", str(file), number))
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        values[name] = value[1:-1] if is_quoted else value
    return values
