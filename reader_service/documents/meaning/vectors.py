"""Makes a document's vectors, or reads them from the store."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader_service.documents.meaning.model import Model
from reader_service.documents.meaning.sections import Section, window_starts
from reader_service.documents.meaning.store import VectorStore

_WINDOW_TOKENS = 128
"""About a paragraph, which is what sentence models are trained on. One vector blurs the subjects of a longer text."""
SCALE = 127
"""A component is kept in one byte, which changes a similarity by about 0.002."""


class DocumentVectors(NamedTuple):
    keys: list[bytes]
    """Of its sections. The arrays have a row for each window."""
    sections: NDArray[np.intp]
    starts: NDArray[np.uint32]
    vectors: NDArray[np.int8]


class Embedder:
    def __init__(self, model: Model, store: VectorStore) -> None:
        self.model, self.store = model, store
        self._window = np.dtype([("start", "<u4"), ("vector", "i1", (model.dimensions,))])

    def vectors_of(self, sections: list[Section], before_embedding: Callable[[], None]) -> DocumentVectors:
        """From the store, or else made and stored. `before_embedding` may raise to stop the work."""
        keys = [section.key for section in sections]
        stored = self.store.read(keys)
        if stored.keys() != set(keys):
            with self.store.turn():
                stored |= self.store.read(keys)
                lacking = {key: section for key, section in zip(keys, sections, strict=True) if key not in stored}
                made = {key: self._embed(section, before_embedding) for key, section in lacking.items()}
                self.store.write(made)
            stored |= made
        windows = np.frombuffer(b"".join(stored[key] for key in keys), self._window)
        numbers = np.repeat(np.arange(len(keys)), [len(stored[key]) // self._window.itemsize for key in keys])
        return DocumentVectors(keys, numbers, windows["start"], windows["vector"])

    def _embed(self, section: Section, before_embedding: Callable[[], None]) -> bytes:
        model, context, text = self.model, section.context, section.text
        if not model.vocabulary.knows_script(f"{context} {text}"):
            return b""
        # Windows are uneven, and each has the context before it, so they leave a quarter of the model's length free.
        tokens = min(_WINDOW_TOKENS, model.settings.most_tokens * 3 // 4)
        starts = window_starts(text, math.ceil(model.vocabulary.count_tokens(text) / tokens) or 1)
        windows = []
        for start, end in pairwise([*starts, len(text)]):
            before_embedding()
            windows.append((start, np.rint(model.embed_passage(f"{context}. {text[start:end]}") * SCALE)))
        return np.array(windows, self._window).tobytes()
