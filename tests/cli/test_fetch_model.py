import logging

import pytest
from tests.cli.conftest import Command

from everwhen.cli.progress import EMBEDDER, JUDGE, ModelBars
from everwhen.hosting.judging import judge_encoder
from everwhen.hosting.settings import Settings
from everwhen.models import DEFAULT_EMBEDDER
from everwhen.models.spec import DEFAULT_PAIR_ENCODER


def test_a_cached_model_needs_no_network_and_a_missing_one_is_an_error(model, judge, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    ready = f"The embedder {DEFAULT_EMBEDDER} is ready.\nThe judge {DEFAULT_PAIR_ENCODER} is ready.\n"
    assert Command(reranker="none")("fetch-model").stdout == ready
    for settings in (
        {"embedder": "none"},
        {"reranker": "none"},
        {"embedder": "none", "reranker": "none", "judge": DEFAULT_PAIR_ENCODER},
    ):
        assert "offline mode is on" in Command(model_cache=tmp_path, **settings)("fetch-model", status=1).stderr


@pytest.mark.parametrize(
    ("settings", "encoder"),
    [
        ({}, DEFAULT_PAIR_ENCODER),
        ({"judge": "none"}, None),
        ({"embedder": "none"}, None),
        ({"embedder": "none", "judge": "an/encoder"}, "an/encoder"),
    ],
)
def test_without_an_embedder_only_a_named_judge_is_fetched(settings, encoder):
    assert judge_encoder(Settings(**settings)) == encoder


def test_two_downloads_at_once_are_each_told_once(caplog):
    bars = ModelBars(logged=True)
    with caplog.at_level(logging.INFO, "everwhen.cli.progress"):
        for done, stage in enumerate(["downloading", "downloading", "converting", "loading"]):
            bars.report(EMBEDDER, stage, done, 4)
            bars.report(JUDGE, "downloading", done, 9)
        bars.close()
    assert caplog.messages == [
        "Fetching the embedding model (once)",
        "Fetching the judge (once)",
        "Converting the embedding model to int8 (once)",
    ]
