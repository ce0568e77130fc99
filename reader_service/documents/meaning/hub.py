"""Models on Hugging Face, in its client's own cache. Only weights and JSON are fetched, never code."""

import logging
from pathlib import Path

from huggingface_hub import HfApi, hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import disable_progress_bars

from reader_service.documents.meaning.settings import SETTINGS_FILES
from site_builder.source.search_settings import TOKENIZER, WEIGHTS, is_complete

# Its bars and hints would come between the lines of the log, or of a command's answer.
disable_progress_bars()
logging.getLogger("huggingface_hub").setLevel(logging.ERROR)


def downloaded(name: str) -> Path | None:
    """Uses no network, so a model stays as it was first downloaded."""
    tokenizer = try_to_load_from_cache(name, TOKENIZER)
    return Path(tokenizer).parent if isinstance(tokenizer, str) and is_complete(Path(tokenizer).parent) else None


def needed_files(name: str) -> list[str]:
    """The weights come last, so a download that has them is complete."""
    files = set(HfApi().list_repo_files(name))
    weights = next((each for each in WEIGHTS if each in files), None)
    if weights is None or TOKENIZER not in files:
        raise ValueError(f"it needs {TOKENIZER} and ONNX weights, such as onnx/model.onnx")
    return [TOKENIZER, *(each for each in SETTINGS_FILES if each in files), weights]


def download(name: str) -> Path:
    paths = [hf_hub_download(name, file) for file in needed_files(name)]
    return Path(paths[0]).parent
