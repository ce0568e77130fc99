"""A figure against its target, as a row of a Markdown table or as JSON."""

from dataclasses import asdict, dataclass
from typing import Literal

HEADER = "| Work | Pressmark | Against | Ratio | Target | Result |\n|---|---|---|---|---|---|"

Unit = Literal["s", "ms", "a second", "MB", "KB", "%"]
_DECIMALS: dict[Unit, int] = {"s": 2, "ms": 1, "a second": 0, "MB": 2, "KB": 1, "%": 1}


@dataclass(frozen=True)
class Target:
    side: Literal["at most", "at least"]
    bound: float
    aim: float | None = None

    def is_met_by(self, value: float) -> bool:
        return value <= self.bound if self.side == "at most" else value >= self.bound


@dataclass(frozen=True)
class Result:
    work: str
    figure: float
    unit: Unit
    target: Target
    """For the ratio to the yardstick; without one, for the figure."""
    yardstick: float | None = None
    against: str = ""
    """Whose figure the yardstick is."""
    note: str = ""

    @property
    def ratio(self) -> float | None:
        return None if self.yardstick is None else self.figure / self.yardstick

    @property
    def passes(self) -> bool:
        return self.target.is_met_by(self.figure if self.ratio is None else self.ratio)

    def as_json(self) -> dict[str, object]:
        return {**asdict(self), "ratio": self.ratio, "passes": self.passes}

    def as_row(self) -> str:
        target = f"{self.target.side} {self.target.bound:g}" + (f" {self.unit}" if self.ratio is None else "")
        return _row(
            self.work,
            self._amount(self.figure) + (f" ({self.note})" if self.note else ""),
            "" if self.yardstick is None else f"{self._amount(self.yardstick)} ({self.against})",
            "" if self.ratio is None else f"{self.ratio:.3g}",
            target + (f", aim {self.target.aim:g}" if self.target.aim else ""),
            "pass" if self.passes else "miss",
        )

    def _amount(self, figure: float) -> str:
        return f"{figure:,.{_DECIMALS[self.unit]}f} {self.unit}"


def unmeasured_row(name: str) -> str:
    return _row(name, "", "", "", "", "not measured")


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
