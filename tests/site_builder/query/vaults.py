"""Vaults in memory, for tests of queries that need no commit."""

import json
import tempfile
from datetime import datetime
from pathlib import Path

from site_builder.links.facts import AudienceFacts
from site_builder.links.locator import Locator
from site_builder.links.names import Names
from site_builder.links.resolver import Resolver
from site_builder.pipeline.outlines import outlines_of
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import silent
from site_builder.query.reading import Reading
from site_builder.query.run import Run
from site_builder.source.circles import Circle
from site_builder.source.vault import read_vault
from tests.site_builder.links.conftest import Built
from tests.workspaces import EVERYTHING

ALL_PROPERTIES = 'site.properties = ["*"]\n'


def vault_of(notes, config=ALL_PROPERTIES, public=EVERYTHING):
    """`notes` are texts or bytes by vault path. `config` is lines of pressmark.toml with dotted keys."""
    files = {f"content/{path}": text for path, text in notes.items()} | {
        "pressmark.toml": f'links.broken = "warn"\n{config}',
        "manifests/public-documents.json": json.dumps({"version": 1, **public}),
        "manifests/internal-documents.json": json.dumps({"version": 1, **EVERYTHING}),
    }
    with tempfile.TemporaryDirectory() as empty:
        overlay = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        return read_vault(Path(empty), overlay=overlay)


def built(notes, **options):
    return Built(make_snapshots(vault_of(notes, **options)))


def facts_of(vault, now="2026-03-04T10:30"):
    """The public audience's. Every file was made and last changed `now`."""
    with outlines_of(vault, {}, None, silent) as coming:
        outlines = coming.all
    locator = Locator(vault, vault.public, Names(vault.paths))
    resolve = Resolver(vault, vault.public, locator, outlines, Circle(vault)).resolve
    facts = AudienceFacts(
        vault,
        vault.public,
        Circle(vault),
        outlines,
        locator,
        resolve,
        lambda path: sum(map(len, vault.stream_attachment(path))),
    )
    facts._clock = datetime.fromisoformat(now).replace(tzinfo=facts.zone)
    return facts


def new_run(notes=None, this="A.md", now="2026-03-04T10:30", **options):
    vault = vault_of({this: "", **(notes or {})}, **options)
    facts = facts_of(vault, now)
    return Run(Reading(facts), facts.documents[this], "", vault.config.limits, vault.config.site.language)


def rows(page):
    return [[" ".join(cell.get_text().split()) for cell in row.select("td")] for row in page.select("tbody tr")]
