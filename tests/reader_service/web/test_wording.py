import re
from pathlib import Path

from reader_service import web
from reader_service.web.wording import LANGUAGES, entries


def test_every_key_is_defined_once_in_every_language_with_the_same_gaps():
    keys = [key for key, _ in entries()]
    assert len(keys) == len(set(keys))
    for key, words in entries():
        assert words.keys() == LANGUAGES.keys(), key
        assert len({text.count("{") for text in words.values()}) == 1, key


def test_templates_use_only_words_that_exist():
    templates = Path(web.__file__).parent.rglob("*.html")
    used = {key for file in templates for key in re.findall(r"\bwords\.(\w+)", file.read_text("utf-8"))}
    assert used
    assert used <= dict(entries()).keys()
