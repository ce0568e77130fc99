"""Tokens to templates: HTML is written from the tokens, Markdown by editing the author's text."""

__all__: list[str] = []
