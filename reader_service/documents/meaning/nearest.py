"""Which documents are near a query, and in what order. Only the documents that are given have any effect."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from reader_service.documents.meaning.model import Model, Vector
from reader_service.documents.meaning.vectors import SCALE, DocumentVectors

_LEAST_ALONE, _LEAST_BESIDE_WORDS = 0.3, 0.2
"""Of the nearest's relatedness. More is asked where no word was found, since the right answer is then often nothing."""
_LEAST_LEAD_OVER_GIBBERISH = 0.1
_LEAST_SHARE_OF_NEAREST = 0.5
_MOST_CANDIDATES = 100


class Near(NamedTuple):
    """A document's best window."""

    section: int
    start: int


def nearest(model: Model, query: str, documents: Mapping[str, DocumentVectors], *, alone: bool) -> dict[str, Near]:
    """By path, the nearest first. `alone` says that search by words found nothing."""
    paths = sorted(path for path, document in documents.items() if len(document.vectors))
    if not paths or not model.vocabulary.knows_words(query):
        return {}
    blocks, asked = [documents[path].vectors for path in paths], model.embed_query(query)
    windows, edges = np.concatenate(blocks), np.cumsum([0, *map(len, blocks)])
    # Unlike `@`, einsum makes no copy in floats and starts no threads.
    similarities = np.einsum("ij,j->i", windows, asked / SCALE)
    relatedness = _relatedness(model, np.maximum.reduceat(similarities, edges[:-1]))
    gibberish = _relatedness(model, model.gibberish @ asked).max()
    least = max(_LEAST_ALONE, gibberish + _LEAST_LEAD_OVER_GIBBERISH) if alone else _LEAST_BESIDE_WORDS
    if (best := relatedness.max()) < least:
        return {}
    candidates = np.argsort(-relatedness, kind="stable")[:_MOST_CANDIDATES]
    related = candidates[relatedness[candidates] >= best * _LEAST_SHARE_OF_NEAREST]
    common = windows.mean(axis=0, dtype=np.float32)
    found = {}
    for place in sorted(related, key=lambda place: -_score(blocks[place] - common, asked)):
        document, window = documents[paths[place]], similarities[edges[place] : edges[place + 1]].argmax()
        found[paths[place]] = Near(int(document.sections[window]), int(document.starts[window]))
    return found


def _relatedness(model: Model, similarities: Vector) -> Vector:
    """0 for unrelated texts and 1 for equal ones, whatever the model."""
    return (similarities - model.unrelated) / (1 - model.unrelated)


def _score(windows: Vector, asked: Vector) -> float:
    """Of windows less what all have in common, such as the name of the product that a vault is about.

    The whole document counts as much as its best window, or a long one would win by a chance paragraph.
    """
    windows = _of_length_one(windows)
    return float((windows * asked).sum(axis=1).max() + _of_length_one(windows.mean(axis=0)) @ asked)


def _of_length_one(vectors: Vector) -> Vector:
    lengths: Vector = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(lengths, np.finfo(np.float32).eps)).astype(np.float32)
