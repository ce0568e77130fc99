"""The pages of a user's own work: drafts, reviews, tokens and the state of publishing."""

__all__: list[str] = []
