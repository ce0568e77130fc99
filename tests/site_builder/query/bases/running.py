"""Runs bases over one small vault."""

import json
from functools import cache

from site_builder.query.bases.views import run_base
from site_builder.query.reading import Reading
from site_builder.query.run import Run
from tests.site_builder.query.vaults import ALL_PROPERTIES, facts_of, vault_of

NOTES = {
    "Home.md": "---\nfavourite: '[[Ada]]'\ngoal: 6\n---\n[[Kiln]] ![[plan.png]]",
    "People/Ada.md": "---\nborn: 1990-03-04\nicon: star\n---\n",
    "People/鲁迅.md": "---\n评分: 9\nfull name: 周树人\n---\n",
    "Tools/Kiln.md": (
        "---\nprice: 120.5\nbought: 2025-01-31\nowners: ['[[Ada]]', '[[Home]]']\nworks: true\nkind: Oven\n"
        "tags: [Craft/Clay, hot]\ncover: '[[plan.png]]'\nblank:\nsize: {wide: 3}\n---\n#big"
    ),
    "Tools/saw 10.md": (
        "---\nprice: 8\nbought: 2025-03-17\nowners: '[[Ada]]'\nworks: false\nkind: blade\ntags: [craft]\n"
        "cover: '#ff8800'\n---\n"
    ),
    "Tools/Old/Saw 2.md": "---\nprice: 30\nkind: blade\ncover: https://example.org/saw.png\n---\n[[Nowhere]]",
    "Tools/Awl.md": "---\nprice: ask\ncover: '[[Ada]]'\n---\n",
    "Toolshed.md": "",
    "plan.png": b"\x89PNG\r\n\x1a\n",
}


@cache
def _table():
    vault = vault_of(NOTES, config=ALL_PROPERTIES + 'site.timezone = "Europe/Berlin"\n')
    return facts_of(vault, "2026-03-04T10:30"), vault.config.limits


def fresh_run(this="Home.md"):
    facts, limits = _table()
    return Run(Reading(facts), facts.documents[this], "", limits, "en")


def blocks(text, view=0):
    return run_base(text, view, fresh_run()).blocks


def value_of(formula, note="Tools/Kiln.md"):
    base = {"filters": f'file.path == "{note}"', "formulas": {"x": formula}, "views": [{"order": ["formula.x"]}]}
    [[value]] = blocks(json.dumps(base, ensure_ascii=False))[0].rows
    return value


def names(table):
    return [row[0].name for row in table.rows]
