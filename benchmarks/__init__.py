"""What `scripts/bench` runs: Pressmark and its peers, side by side on one vault."""

__all__: list[str] = []
