"""How a model is meant to be used, from the files that sentence-transformers saves with it."""

from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

_POOLING, _LENGTH, _TOKENIZER = "1_Pooling/config.json", "sentence_bert_config.json", "tokenizer_config.json"
_PROMPTS, _MODULES = "config_sentence_transformers.json", "modules.json"
SETTINGS_FILES = (_POOLING, _LENGTH, _TOKENIZER, _PROMPTS, _MODULES)

_MOST_TOKENS = 256
_POOLING_FLAGS = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max", "mean_sqrt_len_tokens": "mean"}
_Length = Annotated[float, Meta(ge=16)] | None
_Content = TypeVar("_Content")


class Settings(Struct, frozen=True):
    pooling: str
    most_tokens: int
    lower_case: bool
    query_prompt: str
    passage_prompt: str
    has_dense_layer: bool


class _Lengths(Struct):
    max_seq_length: _Length = None
    model_max_length: _Length = None
    do_lower_case: bool = False


class _Prompts(Struct):
    prompts: dict[str, str] = {}


class _Module(Struct):
    type: str


def read_settings(folder: Path) -> Settings:
    """Without the files, they are sentence-transformers' defaults."""
    own, tokenizer = (_read(folder / name, _Lengths, _Lengths()) for name in (_LENGTH, _TOKENIZER))
    prompts = _read(folder / _PROMPTS, _Prompts, _Prompts()).prompts
    return Settings(
        pooling=_pooling(_read(folder / _POOLING, dict[str, object], {})),
        most_tokens=int(min(own.max_seq_length or tokenizer.model_max_length or _MOST_TOKENS, _MOST_TOKENS)),
        lower_case=own.do_lower_case,
        query_prompt=prompts.get("query", ""),
        passage_prompt=prompts.get("document") or prompts.get("passage", ""),
        has_dense_layer=any(module.type.endswith(".Dense") for module in _read(folder / _MODULES, list[_Module], [])),
    )


def _pooling(config: dict[str, object]) -> str:
    flags = [key.removeprefix("pooling_mode_") for key, value in config.items() if value is True and "mode_" in key]
    return str(config.get("pooling_mode") or "+".join(_POOLING_FLAGS.get(flag, flag) for flag in flags) or "mean")


def _read(file: Path, kind: type[_Content], default: _Content) -> _Content:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except FileNotFoundError:
        return default
    except msgspec.DecodeError as problem:
        raise ValueError(f"{file.name} is not valid: {problem}") from None
