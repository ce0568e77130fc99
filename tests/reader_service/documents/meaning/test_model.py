import json
import subprocess
import sys

import pytest

from reader_service.doctor.checks import search_model
from reader_service.documents.meaning.loading import load_model
from site_builder.diagnostics import Refused
from site_builder.source.config import parse_config
from site_builder.workspace import Workspace
from tests.reader_service.documents.meaning.library import MODEL, NOTES, REFUND, config
from tests.workspaces import make_workspace, pressmark, write

pytestmark = pytest.mark.one_database


def workspace_with(root, model):
    return Workspace.with_config(root, parse_config(config(model).encode()))


def test_a_model_s_own_settings_are_followed(copied_model, tmp_path):
    plain = load_model(workspace_with(tmp_path, "model"))
    prompts = {"prompts": {"query": "query: "}}
    write(
        copied_model,
        {"sentence_bert_config.json": {"max_seq_length": 16}, "config_sentence_transformers.json": prompts},
    )
    short = load_model(workspace_with(tmp_path, "model"))
    assert (short.embed_query("tea") == plain.embed_query("query: tea")).all()
    assert (short.embed_passage("tea " * 50) == plain.embed_passage("tea " * 14)).all()
    write(copied_model, {"1_Pooling/config.json": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}})
    first_token = load_model(workspace_with(tmp_path, "model"))
    assert first_token.embed_passage("tea") @ plain.embed_passage("tea") < 0.9
    assert first_token.unrelated > plain.unrelated
    assert len({plain.digest, short.digest, first_token.digest}) == 3


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("onnx/model_quantized.onnx", "damaged", "model_quantized.onnx"),
        ("tokenizer.json", None, "it needs tokenizer.json"),
        ("modules.json", "[", "modules.json is not valid"),
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "dense layer"),
        ("1_Pooling/config.json", {"pooling_mode": "weightedmean"}, "its pooling is weightedmean"),
    ],
)
def test_doctor_says_why_a_model_cannot_be_loaded(copied_model, tmp_path, name, content, reason):
    (copied_model / name).unlink(missing_ok=True)
    write(copied_model, {name: content} if content else {})
    (finding,) = search_model(workspace_with(tmp_path, "model"))
    assert finding.code == "unusable_model" and reason in finding.message


def test_a_downloaded_model_needs_no_network(model_folder, tmp_path, monkeypatch):
    monkeypatch.delattr("reader_service.documents.meaning.hub.HfApi")
    assert list(search_model(workspace_with(tmp_path, MODEL))) == [f"{MODEL} loads"]


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    (finding,) = search_model(workspace_with(tmp_path, MODEL))
    assert finding.code == "missing_extra" and "pressmark[meaning]" in finding.message


@pytest.mark.parametrize("model", ["https://example.org/model", " a/b", "a" * 251])
def test_a_model_that_is_neither_a_name_nor_a_folder_is_refused(model):
    with pytest.raises(Refused) as refusal:
        parse_config(config(model).encode())
    assert [(each.code, each.line) for each in refusal.value.diagnostics] == [("config_invalid", 2)]


@pytest.mark.slow
def test_the_commands_say_what_they_do_about_the_model(copied_model, tmp_path):
    root = make_workspace(tmp_path / "ws", NOTES, config=config("./model"))
    assert pressmark(root, "build").returncode == 0
    checked = json.loads(pressmark(root, "check", "--json").stdout)
    assert [each["code"] for each in checked["diagnostics"]] == ["unusable_model"]
    by_words = pressmark(root, "search", "receipts")
    assert "Travel.md" in by_words.stdout and "search is by words" in by_words.stderr

    copied_model.rename(root / "model")
    assert "No document matches" in pressmark(root, "search", REFUND, "--by-words").stderr
    first, second = (pressmark(root, "search", REFUND) for _ in range(2))
    assert "Travel.md#expenses" in first.stdout and first.stderr.count("Embedding") == 1
    assert (second.stdout, second.stderr) == (first.stdout, "")


@pytest.mark.slow
def test_without_the_key_nothing_of_it_is_imported():
    script = """
import pathlib, sys, reader_service.commands.reading, reader_service.embedding as service
from site_builder.workspace import Config, Workspace
with service.embedding(service.Library(Workspace(pathlib.Path("absent"), Config()))):
    print([name for name in sys.modules if "meaning" in name or name in ("numpy", "onnxruntime", "huggingface_hub")])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
