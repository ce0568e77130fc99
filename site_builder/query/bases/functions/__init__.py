"""The operators, functions and methods of Bases. One that is given a wrong type raises TypeError."""

from site_builder.query.bases.functions import dates, files, general, lists, numbers, operators, texts  # noqa: F401

__all__: list[str] = []
