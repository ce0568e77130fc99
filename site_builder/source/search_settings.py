"""The `[search]` table, and what can be told of its model without loading it or using the network."""

import os
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from site_builder.diagnostics import Diagnostic, warning
from site_builder.source.schema import Problem

TOKENIZER = "tokenizer.json"
WEIGHTS = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)
"""The first that a model has is used. Quantized weights are a quarter of the size, and faster."""

_EXTRA = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_LONGEST_NAME = 250


class Search(Struct, frozen=True):
    model: str = ""

    def folder(self, workspace: Path) -> Path | None:
        """None if the model is a name on Hugging Face."""
        folder = workspace / os.path.expanduser(self.model)  # noqa: PTH111 (Path's raises for an unknown user.)
        return None if _HUB_NAME.fullmatch(self.model) and not folder.is_dir() else folder


def search_problems(search: Search) -> Iterator[Problem]:
    model = search.model
    if "://" in model or model != model.strip() or not model.isprintable() or len(model.encode()) > _LONGEST_NAME:
        forms = 'a name on Hugging Face, such as "Xenova/all-MiniLM-L6-v2", or a folder'
        yield Problem(("search", "model"), f'"search.model" must be {forms}, of at most {_LONGEST_NAME} bytes.')


def model_warnings(search: Search, workspace: Path) -> Iterator[Diagnostic]:
    if not search.model:
        return
    if not all(map(find_spec, _EXTRA)):
        remedy = "Run `pip install 'pressmark[meaning]'`. Until then, search is by words."
        yield warning("missing_extra", f'"search.model" needs packages that are not installed. {remedy}')
    if (folder := search.folder(workspace)) is None:
        return
    if not folder.is_dir():
        yield unusable_model(search, f"there is no folder {folder}")
    elif not is_complete(folder):
        yield unusable_model(search, f"it needs {TOKENIZER} and onnx/model.onnx")


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)


def is_complete(folder: Path) -> bool:
    return (folder / TOKENIZER).is_file() and weights_in(folder) is not None


def unusable_model(search: Search, reason: str) -> Diagnostic:
    remedy = 'Correct "search.model", or the model\'s files. Until then, search is by words.'
    return warning("unusable_model", f'The model "{search.model}" cannot be loaded: {reason.rstrip(".")}. {remedy}')
