"""MkDocs' tokens as the HTML that Material's style sheet expects."""

__all__: list[str] = []
