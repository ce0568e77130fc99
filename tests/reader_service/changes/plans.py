"""Plans drafts against a real commit, and builds the result."""

from reader_service.changes.plan import plan_changes
from reader_service.drafts.model import Draft
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.vault import read_vault

INTERNAL = "manifests/internal-documents.json"
NOTHING = {"documents": []}
STRICT = ""


def draft(path, text="", user_id="writer", **fields):
    data = text.encode() if isinstance(text, str) else text
    return Draft(user_id=user_id, path=path, revision=1, data=data, source_sha256=None, base=None, **fields)


def renaming(root, old, new):
    return draft(old, (root / "content" / old).read_bytes(), renamed_to=new)


def plan(root, *drafts, uploads=None):
    def committed(path):
        return (root / path).read_bytes() if (root / path).is_file() else None

    return plan_changes(drafts, uploads or {}, read_vault(root, "HEAD"), committed, None)


def build(root, edits):
    """Which must have no error."""
    made = make_snapshots(read_vault(root, "HEAD", overlay=edits))
    assert [str(found) for found in made.diagnostics if found.severity == "error"] == []
    return made
