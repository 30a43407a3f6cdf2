"""The judge's weights, and the data that they were made from."""

import shutil
from collections import Counter, defaultdict

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from training.histories import read_histories
from training.pairs import read_pairs

from everwhen.models import ModelUnavailableError
from everwhen.models.spec import DEFAULT_PAIR_ENCODER
from everwhen.understanding.judge import HEAD, WEIGHTS, load_judge


def test_the_training_data_is_broad_and_cannot_be_learned_from_one_side():
    pairs = read_pairs()
    labels = defaultdict(set)
    for pair in pairs:
        labels[pair.newer].add(pair.label)
    assert len({pair.batch for pair in pairs}) >= 8
    assert min(Counter(pair.language for pair in pairs).values()) >= 1000
    assert sum(len(own) > 1 for own in labels.values()) >= 1000
    for history in read_histories():
        assert {number for pair in history.labels for number in pair} <= history.turns.keys()


def test_the_judge_is_as_good_as_stated_on_the_batch_that_it_never_saw(judge):
    marked = defaultdict(list)
    for pair in [pair for pair in read_pairs() if pair.batch == "mixed"][::7]:
        relation = judge.loaded.verdict(pair.older, pair.newer).relation
        marked[pair.label in ("changes", "contradicts")].append(relation in ("changes", "contradicts"))
    assert np.mean(marked[True]) > 0.65
    assert np.mean(marked[False]) < 0.25


def test_weights_of_another_encoder_are_refused(judge, tmp_path):
    weights = shutil.copytree(WEIGHTS, tmp_path / "weights")
    head = load_file(weights / HEAD)
    save_file(head | {"probe": head["probe"][::-1].copy()}, weights / HEAD)
    with pytest.raises(ModelUnavailableError, match="trained on another encoder"):
        load_judge(DEFAULT_PAIR_ENCODER, weights, None)


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(ModelUnavailableError, match=f"weights in {tmp_path} cannot be read"):
        load_judge(DEFAULT_PAIR_ENCODER, tmp_path, None)
