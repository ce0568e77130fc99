"""An ONNX sentence model, which turns a text into a vector of length one."""

import hashlib
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
import onnxruntime
import tokenizers
from numpy.typing import NDArray

from reader_service.documents.meaning.settings import read_settings
from reader_service.documents.meaning.vocabulary import Vocabulary
from site_builder.source.search_settings import TOKENIZER, weights_in

Vector = NDArray[np.float32]

_POOLINGS: dict[str, Callable[[Vector], Vector]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "max": lambda tokens: tokens.max(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
}
_POOLED_OUTPUT = "sentence_embedding"
_FATAL_ONLY = 4
_UNRELATED = (
    "The soup needs more salt and a little butter.",
    "Our team lost the match in extra time.",
    "Interest rates rose again last quarter.",
    "Glaciers carve deep valleys over many centuries.",
    "She tuned the violin before the concert.",
    "Restart the printer if the paper jams.",
)
_GIBBERISH = ("wug", "zxqv blorf", "Snerdle", "qwpl mnbv trsk", "Item", "Thing: other")


class Model:
    """Threads may share one. Each call uses its own thread and no other, and releases the GIL."""

    def __init__(self, folder: Path) -> None:
        weights = weights_in(folder)
        assert weights, "The caller has checked the folder."
        self.settings = read_settings(folder)
        tokenizers.set_max_threads(1)
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self.vocabulary = Vocabulary(self._tokenizer)
        self._session = _session(weights)
        self._inputs = [each.name for each in self._session.get_inputs()]
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = _POOLED_OUTPUT if _POOLED_OUTPUT in outputs else outputs[0]
        if self._output != _POOLED_OUTPUT and self.settings.has_dense_layer:
            raise ValueError("its ONNX file lacks the model's dense layer")
        if self._output != _POOLED_OUTPUT and self.settings.pooling not in _POOLINGS:
            raise ValueError(f"its pooling is {self.settings.pooling}, and not one of {', '.join(_POOLINGS)}")
        self.digest = _digest(msgspec.json.encode(self.settings), weights, folder / TOKENIZER)
        samples = [self.embed_passage(text) for text in _UNRELATED]
        self.unrelated = fmean(float(first @ second) for first, second in combinations(samples, 2))
        """The similarity of unrelated texts: about 0 with some models, and far more with others."""
        self.gibberish = np.array([self.embed_passage(text) for text in _GIBBERISH])
        """Texts that say nothing. A query that says nothing is near them, and near any short or vague section."""
        # The longest text, so that a model that cannot take it fails now and not in a search.
        self.dimensions = len(self.embed_passage("word " * self.settings.most_tokens))

    def embed_query(self, text: str) -> Vector:
        return self._embed(self.settings.query_prompt + text)

    def embed_passage(self, text: str) -> Vector:
        return self._embed(self.settings.passage_prompt + text)

    def _embed(self, text: str) -> Vector:
        """One text at a time: quantized weights scale a batch as a whole, so its texts would affect each other."""
        text = text.lower() if self.settings.lower_case else text
        truncation = tokenizers.Truncation(self.settings.most_tokens)
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=truncation).ids], np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        output = self._session.run([self._output], {name: given[name] for name in self._inputs if name in given})[0][0]
        vector: Vector = (output if output.ndim == 1 else _POOLINGS[self.settings.pooling](output)).astype(np.float32)
        return vector / np.float32(np.linalg.norm(vector) or 1)


def _session(weights: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # On Windows, the variable does not cover all of them.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    options.enable_cpu_mem_arena = False  # It would keep for good what the busiest moment needed.
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])


def _digest(settings: bytes, *files: Path) -> str:
    digest = hashlib.sha256(settings)
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]
