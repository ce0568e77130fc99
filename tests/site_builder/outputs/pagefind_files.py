"""Notes that bring out every shape in Pagefind's files, and a reader of those files that shares no code with ours."""

import gzip
import json
import random
from itertools import accumulate

import cbor2

from tests.site_builder.outputs.snapshots import note

RARE = ["café", "cafe", "cafè", "cafê", "résumé", "Привіт", "🟢", "snake_case", "x" * 30, "y" * 300]


def varied_notes(count, *, chinese):
    dice = random.Random(7)
    words = ["".join(dice.choices("abcdefghijklmnop", k=dice.randint(2, 9))) for _ in range(4000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]

    def one(number):
        text = " ".join([*dice.choices(words, weights, k=dice.choice([5, 100, 500])), *dice.sample(RARE, 2), "every"])
        more = "<p>使用Docker部署插件</p>" if chinese and number % 20 == 0 else ""
        html = f'<p>{text}</p><h2 id="more">{dice.choice(words)}</h2>{more}'
        return note(f"f{number % 7}/n{number}.md", html, title=f"{dice.choice(words)} {dice.choice(RARE[:5])}")

    return [one(number) for number in range(count)]


def contents_of(index):
    """All that an index says, with URLs in place of page numbers and file names."""

    def read(name):
        return gzip.decompress(index[f"pagefind/{name}"]).removeprefix(b"pagefind_dcd")

    entry = json.loads(index["pagefind/pagefind-entry.json"])
    (language,) = entry["languages"].values()
    release, pages, chunks, *others = cbor2.loads(read(f"pagefind.{language.pop('hash')}.pf_meta"))
    fragments = [json.loads(read(f"fragment/{name}.pf_fragment")) for name, _ in pages]

    def by_url(found):
        numbers = accumulate(step for step, *_ in found)
        return {fragments[number]["url"]: places for number, (_, *places) in zip(numbers, found, strict=True)}

    words = {
        word: (by_url(found), {text: by_url(found) for text, found in variants})
        for *_, name in chunks
        for word, found, variants in cbor2.loads(read(f"index/{name}.pf_index"))[0]
    }
    assert list(words) == sorted(words)
    return {
        "about": (entry, release, others),
        "pages": {fragment["url"]: (fragment, size) for fragment, (_, size) in zip(fragments, pages, strict=True)},
        "words": words,
        "scripts": {name: content for name, content in index.items() if name.endswith((".js", ".pagefind"))},
    }
