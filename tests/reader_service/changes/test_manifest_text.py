import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader_service.changes.manifest_text import with_entries_changed, with_entry


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"documents": ["a.md"]}', '{"documents": ["a.md", "新.md"]}'),
        ('{"documents":["a.md","b.md"]}', '{"documents":["a.md","b.md","新.md"]}'),
        ('\ufeff{"documents": [\r\n\t"a.md"\r\n]}', '\ufeff{"documents": [\r\n\t"a.md",\r\n\t"新.md"\r\n]}'),
        ('{\n  "documents": []\n}', '{\n  "documents": [\n    "新.md"\n  ]\n}'),
        ('{"version": 1}', '{"version": 1, "documents": ["新.md"]}'),
    ],
)
def test_an_entry_is_added_in_the_layout_of_the_file(before, after):
    assert with_entry(before.encode(), "documents", "新.md").decode() == after


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text('a]",:\\文', min_size=1), min_size=1, max_size=4, unique=True), st.sampled_from([None, 2]))
def test_any_entry_can_be_removed_and_added_again(entries, indent):
    data = json.dumps({"exclude": entries, "documents": entries, "version": 1}, indent=indent).encode()
    for entry in entries:
        others = [other for other in entries if other != entry]
        removed = with_entries_changed(data, "documents", {entry: None})
        assert json.loads(removed) == {"exclude": entries, "documents": others, "version": 1}
        assert json.loads(with_entry(removed, "documents", entry))["documents"] == [*others, entry]
