"""Obsidian's Bases: a YAML file of filters, formulas and views."""

__all__: list[str] = []
