"""Runs queries over a vault in memory, and gives their results as plain values."""

from site_builder.query.dataview.queries import run_block, run_inline
from site_builder.query.reading import Reading
from site_builder.query.run import Run
from site_builder.query.values import Link
from tests.site_builder.query.vaults import facts_of, vault_of


class Notes:
    """Every query is in `A.md`, on Wednesday 4 March 2026."""

    def __init__(self, notes, **options):
        vault = vault_of({"A.md": "", **notes}, **options)
        self._facts, self._limits = facts_of(vault), vault.config.limits

    def run(self):
        return Run(Reading(self._facts), self._facts.documents["A.md"], "", self._limits, "en")

    def value(self, expression):
        return run_inline(expression, self.run()).blocks[0].value

    def blocks(self, query):
        return run_block(query, self.run()).blocks

    def table(self, query):
        return named([list(row) for row in self.blocks(query)[0].rows])

    def listed(self, query):
        return named([item.values[0] for item in self.blocks(query)[0].items])


def named(value):
    """With each link as its name."""
    return list(map(named, value)) if isinstance(value, list) else value.name if isinstance(value, Link) else value
