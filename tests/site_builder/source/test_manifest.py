import pytest

from site_builder.diagnostics import Refused
from site_builder.source.manifest import Listed, parse_manifest


def test_entries_know_their_lines():
    text = '{\r\n"version": 1,\r\n"documents": ["a\\"],{.md",\r\n\r\n"b.md"],\r\n"exclude": ["e\u0301/"]}'
    manifest = parse_manifest(text.encode("utf-16"), "public")
    assert manifest.documents == (Listed('a"],{.md', 3), Listed("b.md", 5))
    assert manifest.exclude == (Listed("é/", 6),)


@pytest.mark.parametrize(
    ("rest", "advice"),
    [
        ('"excludes": []', 'Did you mean "exclude"?'),
        ('"exclude": ["a"], "exclude": []', "set twice"),
        ('"exclude": "hr"', "must be a list"),
        ('"exclude": [null]', "must be text"),
        ('"exclude": ["hr",]', "not valid JSON"),
        ('"exclude": ["hr\\\\pay/**"]', 'as "hr/pay/**"'),
        ('"documents": ["./a.md"]', 'as "a.md"'),
        ('"documents": ["../a.md"]', "outside the vault"),
        ('"documents": ["!hr/**"]', 'under "exclude"'),
        ('"documents": [""]', "names no file"),
        ('"sources": ["/a.md"]', "outside the repository"),
    ],
)
def test_a_faulty_manifest_is_refused_with_line_and_fix(rest, advice):
    with pytest.raises(Refused) as refused:
        parse_manifest(f'{{"version": 1,\n{rest}}}'.encode(), "public")
    (diagnostic,) = refused.value.diagnostics
    assert (diagnostic.path, diagnostic.line) == ("manifests/public-documents.json", 2)
    assert advice in diagnostic.message


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"version": 2}', '{"version": "1"}', '{"version": true}'])
def test_only_an_object_of_version_1_is_a_manifest(text):
    with pytest.raises(Refused, match="manifest_invalid"):
        parse_manifest(text.encode(), "public")
