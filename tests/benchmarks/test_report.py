import pytest

from benchmarks.report import Result, Target


@pytest.mark.parametrize(
    ("side", "figure", "passes"),
    [("at most", 5, True), ("at most", 5.01, False), ("at least", 5, True), ("at least", 4.99, False)],
)
def test_a_target_is_for_the_ratio_and_includes_its_bound(side, figure, passes):
    assert Result("Work", figure, "s", Target(side, 0.5), yardstick=10).as_json()["passes"] is passes


def test_a_row_gives_both_figures_their_ratio_and_the_verdict():
    result = Result("Page", 1000, "a second", Target("at least", 0.15, 0.5), 8000, "bare")
    cells = "Page | 1,000 a second | 8,000 a second (bare) | 0.125 | at least 0.15, aim 0.5 | miss"
    assert result.as_row() == f"| {cells} |"


def test_without_a_yardstick_the_target_is_for_the_figure():
    row = Result("Store", 0.25, "MB", Target("at most", 0.5)).as_row()
    assert row == "| Store | 0.25 MB |  |  | at most 0.5 MB | pass |"
