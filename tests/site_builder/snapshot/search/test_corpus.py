import random

import pytest

from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import silent
from site_builder.snapshot.search.corpus import Corpus
from site_builder.snapshot.search.index import Index
from tests.site_builder.query.vaults import vault_of

WORDS = ["plan", "plane", "planet", "plant", "plank", "salary", "parseTree", "假期", "工资", "the", "the", "the"]


def index_of(notes):
    index = Index()
    index.update(make_snapshots(vault_of(notes)).internal, silent)
    return index


def by_path(index, word):
    return {index.paths[number]: strength for number, strength in index.strengths(word)}


@pytest.mark.parametrize("seed", range(3))
def test_a_corpus_answers_as_an_index_of_its_documents_alone(seed):
    chance = random.Random(seed)

    def words(most):
        return " ".join(chance.choices(chance.sample(WORDS, 4), k=chance.randint(1, most)))

    notes = {f"{n}.md": f"# {words(3)}\n\n## {words(3)}\n\n{words(chance.choice([5, 400, 20_000]))}" for n in range(12)}
    some = dict(chance.sample(sorted(notes.items()), 5))
    corpus, alone = Corpus(index_of(notes), some), index_of(some)
    assert corpus.size == alone.size
    for word in (*WORDS, "parse", "the the"):
        assert by_path(corpus, word) == pytest.approx(by_path(alone, word))
    assert list(corpus.words_from("pl")) == list(alone.words_from("pl"))
    assert list(corpus.words_among(WORDS)) == list(alone.words_among(WORDS))
