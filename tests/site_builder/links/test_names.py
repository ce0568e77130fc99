import unicodedata

import pytest

from site_builder.links.names import Found, Names

NAMES = Names(
    [
        "Oven.md",
        "bread/Oven.md",
        "bread/rye/Starter.md",
        "bread/wheat/Starter.md",
        "cake/Starter.md",
        "cake/Tin.md",
        "cake/tin.md",
        "Pâte v2.1.md",
        "photo.png",
        "photo.png.md",
        "LICENCE",
        "LICENCE.md",
    ]
)


@pytest.mark.parametrize(
    ("name", "folder", "folder_first", "expected"),
    [
        ("Oven", "bread", False, Found("Oven.md")),
        ("Oven", "bread", True, Found("bread/Oven.md")),
        ("./Oven", "bread", False, Found("bread/Oven.md")),
        ("../Oven.md", "bread/rye", False, Found("bread/Oven.md")),
        ("/Oven", "bread", True, Found("Oven.md")),
        ("/Starter", "cake", True, None),
        ("../Oven", "", True, None),
        ("starter", "bread/rye/deep", False, Found("bread/rye/Starter.md")),
        ("wheat/Starter", "cake", False, Found("bread/wheat/Starter.md")),
        ("heat/Starter", "", False, None),
        ("Starter", "bread", False, Found("bread/rye/Starter.md", "bread/wheat/Starter.md")),
        ("Starter", "", False, Found("cake/Starter.md", "bread/rye/Starter.md")),
        ("tin", "cake", False, Found("cake/tin.md")),
        ("Tin", "cake", False, Found("cake/Tin.md")),
        (unicodedata.normalize("NFD", "PÂTE v2.1"), "", False, Found("Pâte v2.1.md")),
        ("photo.png", "", False, Found("photo.png")),
        ("LICENCE", "", False, Found("LICENCE.md")),
    ],
)
def test_a_name_finds_the_file_that_obsidian_would(name, folder, folder_first, expected):
    assert NAMES.find(name, folder, folder_first=folder_first) == expected
