"""Evaluates expressions as inline queries."""

from functools import cache

from site_builder.query.dataview.queries import run_inline
from site_builder.query.reading import Reading
from site_builder.query.run import Run
from tests.site_builder.query.vaults import ALL_PROPERTIES, facts_of, vault_of

NOTES = {
    "Trips/A.md": "---\nrisky: <b>*x*</b> y\ndecomposed: Cafe\u0301 noir\nstops: [Oslo, null, Bergen]\n---\n",
    "Trips/Oslo.md": "---\ndate: 2025-06-07\ncost: 40\n---\n## Day one\n\n- [ ] Pack ^pack\n",
    "Trips/C# camp.md": "Indoors.",
    "Log/2025-02-03 Ferry.md": "Windy.",
}


@cache
def _vault(config):
    vault = vault_of(NOTES, ALL_PROPERTIES + config)
    return vault, facts_of(vault, "2026-03-04T10:30")


def value(expression, config=""):
    vault, facts = _vault(config)
    run = Run(Reading(facts), facts.documents["Trips/A.md"], "", vault.config.limits, vault.config.site.language)
    return run_inline(expression, run).blocks[0].value


def same(first, second):
    """Unlike `==`, it tells `true` from `1`, and `2.0` from `2`."""
    return repr(first) == repr(second)
