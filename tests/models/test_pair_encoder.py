import json

import numpy as np
import pytest

from everwhen.models import ModelUnavailableError
from everwhen.models.spec import DEFAULT_PAIR_ENCODER, load_pair_encoder

PAIRS = [
    ("I live in Berlin.", "We moved to Lisbon last month, and the kids love it."),
    ("Tengo dos gatos y un perro.", "Ayer adoptamos un tercer gato."),
    ("我住在北京，每天坐地铁上班。", "我上个月搬到上海了。"),
    (
        "We drove along the coast, stopped for lunch and argued about the map. " * 12,
        "Am Ende sind wir mit dem Zug gefahren, weil das Auto kaputt war. " * 12,
    ),
]
# From transformers in float32, with the model's tokenizer.json: for each pair, the number of tokens, where the second
# text starts, and for each layer the first values of the mean state from there on.
DEBERTA_8_10 = [
    (23, 7, [[-0.14, -0.03, -0.13, 0.17, -0.03, 0.04], [-0.17, -0.08, -0.12, 0.15, 0.01, 0.15]]),
    (24, 13, [[0.26, -0.09, -0.32, 0.16, 0.07, 0.05], [0.0, 0.13, -0.27, 0.19, 0.32, 0.18]]),
    (22, 12, [[-0.03, -0.07, -0.15, 0.12, 0.04, 0.13], [-0.2, -0.12, -0.19, 0.34, 0.02, 0.12]]),
    (192, 97, [[-0.57, 0.04, 0.12, 0.22, -0.13, 0.17], [0.04, -0.37, 0.36, -0.01, 0.19, -0.08]]),
]
MINILM_4_2 = [
    (21, 7, [[0.4, -0.39, 0.36, -0.15, 0.07, 0.12], [0.12, -0.12, 0.11, -0.09, 0.1, 0.02]]),
    (24, 12, [[-0.34, 0.4, -0.2, 0.26, -0.63, 0.15], [-0.26, 0.42, -0.04, -0.12, -0.22, -0.31]]),
    (27, 16, [[-0.17, 0.24, 0.11, 0.69, -0.42, 0.25], [-0.03, 0.1, 0.18, 0.35, -0.52, 0.19]]),
    (192, 96, [[-0.32, 0.39, -0.03, 0.19, -0.1, 0.41], [-0.61, 0.18, 0.03, -0.09, -0.34, -0.06]]),
]


@pytest.fixture(scope="module")
def encoder():
    return load_pair_encoder(DEFAULT_PAIR_ENCODER, (8, 10))


def assert_agrees(encoder, width, reference):
    for pair, (tokens, second, means) in zip(encoder.encode(PAIRS), reference, strict=True):
        assert (pair.states.shape, pair.states.dtype, pair.second) == ((2, tokens, width), np.float32, second)
        np.testing.assert_allclose(pair.states[:, second:, :6].mean(axis=1), means, atol=0.05)


def test_the_default_agrees_with_transformers(encoder):
    assert encoder.name == DEFAULT_PAIR_ENCODER
    assert_agrees(encoder, 768, DEBERTA_8_10)


def test_a_bert_folder_agrees_with_transformers_and_is_cached_for_its_layers(model_folder, tmp_path):
    assert load_pair_encoder(str(model_folder), (1,), tmp_path).encode(PAIRS[:1])[0].states.shape[0] == 1
    assert_agrees(load_pair_encoder(str(model_folder), (4, 2), tmp_path), 384, MINILM_4_2)


def test_a_pair_does_not_depend_on_its_company(encoder):
    np.testing.assert_array_equal(encoder.encode(PAIRS[:3])[1].states, encoder.encode(PAIRS[1:2])[0].states)


@pytest.mark.parametrize("marker", ["[SEP]", "[CLS]", "[PAD]", "［SEP］"])
def test_a_marker_in_a_text_stays_text(encoder, marker):
    one_token, pair, alone = encoder.encode([("a the b", "c"), (f"a {marker} b", "c"), ("c", f"a {marker} b")])
    assert pair.second > one_token.second + 1
    assert pair.states.shape == alone.states.shape
    assert pair.states.shape[1] - pair.second == one_token.states.shape[1] - one_token.second


def test_empty_broken_and_huge_texts_are_encoded(encoder):
    empty, broken, huge = encoder.encode([("", ""), ("\ud800\0", "\U000e1234"), ("word " * 1_000_000, "the")])
    assert (empty.states.shape[1], empty.second) == (3, 2)
    assert (huge.states.shape[1], huge.second) == (192, 190)
    assert all(np.isfinite(pair.states).all() for pair in (empty, broken, huge))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "mpnet"}, "architecture is mpnet"),
        ({"model_type": "deberta-v2"}, "relative_attention is False"),
        ({"num_hidden_layers": 3}, "3 layers, and layer 4 is needed"),
    ],
)
def test_an_unusable_model_is_explained(model_folder, tmp_path, changes, message):
    config = model_folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))
    with pytest.raises(ModelUnavailableError, match=message):
        load_pair_encoder(str(model_folder), (2, 4), tmp_path)


@pytest.mark.parametrize("layers", [(), (0, 2)])
def test_layers_count_from_one(layers):
    with pytest.raises(ValueError, match="counted from 1"):
        load_pair_encoder(DEFAULT_PAIR_ENCODER, layers)
