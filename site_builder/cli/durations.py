"""A length of time on the command line."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from cyclopts import Parameter, Token

from site_builder.source.config import seconds


def _duration(_: object, tokens: Sequence[Token]) -> timedelta:
    typed = tokens[0].value
    # A bare number would be seconds, where the user likely means days.
    if (
        not typed[-1:].isalpha()
        or math.isnan(length := seconds(typed))
        or length > timedelta(days=99_999).total_seconds()
    ):
        raise ValueError("Give minutes, hours, days or weeks, such as 30m, 12h, 30d or 8w.")
    return timedelta(seconds=length)


Duration = Annotated[timedelta | None, Parameter(converter=_duration)]
