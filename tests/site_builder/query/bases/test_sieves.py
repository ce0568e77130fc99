import json
from itertools import product

import pytest

from site_builder.query.bases.views import run_base
from site_builder.query.errors import QueryError
from tests.site_builder.query.bases.running import fresh_run, names

SUBJECTS = ["price", "note.owners", "tags", "kind", "works", "bought", "favourite", "missing"]
FIXED = [
    "this",
    "link('Ada')",
    "link('Gone')",
    "'Ada'",
    "'blade'",
    "'#craft'",
    "'2025-03-17'",
    "30",
    "1",
    "null",
    "[8]",
]
FORMS = ["{}.contains({})", "list({}).contains({})", "{}.containsAny({})", "{} == {}", "{} >= {}"]
LISTED = ["file.hasTag('HOT', 'craft')", "file.hasTag('')", "file.hasLink(this)", "this.file.hasLink(file)"]


def outcome(statement, this):
    try:
        return names(run_base(json.dumps({"filters": statement}), 0, fresh_run(this)).blocks[0])
    except QueryError as problem:
        return problem.message


@pytest.mark.parametrize("this", ["Home.md", "People/Ada.md"])
def test_ruling_files_out_early_changes_no_result(this):
    statements = [form.format(*operands) for form, *operands in product(FORMS, SUBJECTS, FIXED)] + LISTED
    early = {statement: outcome(statement, this) for statement in statements}
    assert early == {statement: outcome(f"if({statement}, true)", this) for statement in statements}
    assert sum(map(bool, early.values())) > 30
