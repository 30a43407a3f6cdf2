"""Trains the judge, sets its thresholds on the batches that were left out, and writes its weights."""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from safetensors.numpy import save_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from everwhen.memory.follow_ups import Relation
from everwhen.models import EmbedderSpec, checkpoint
from everwhen.models.bert_graph import Weights
from everwhen.models.pair_encoder import PairEncoder
from everwhen.models.spec import DEFAULT_PAIR_ENCODER, load_pair_encoder
from everwhen.understanding import judge
from everwhen.understanding.judge import LABELS, Head, Judge
from training import filings, histories
from training.network import HALF, Network
from training.pairs import Pair, read_pairs

_LEFT_OUT = "mixed", "life-3", "work-2", *(f"chats-{n}" for n in range(1, 6)), *(f"records-{n}" for n in range(1, 5))
_TAUGHT_LAST = "asides", "denials", "plain", "progress"
_REHEARSED = 2400
_PAIRS_A_STEP = 24
_LEARNING_RATE = 1e-3
_WARM_UP_STEPS = 40
# The shares of the left-out batches' compatible pairs that may be marked as disputed, and as outdated.
_DISPUTED, _OUTDATED = 0.13, 0.003


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("--encoder", default=DEFAULT_PAIR_ENCODER, help="a hub name or a folder")
    parser.add_argument("--out", type=Path, default=judge.WEIGHTS, help="the folder for the weights")
    parser.add_argument("--leave-out", nargs="+", default=_LEFT_OUT, metavar="BATCH")
    parser.add_argument("--epochs", type=int, default=2)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    written, offered = read_pairs(), _pairs_of_histories()
    if not any(pair.batch in options.leave_out for pair in written):
        parser.error("--leave-out must name a batch of pairs, on which the thresholds are set")
    source = Path(options.encoder)
    if not source.is_dir():
        source = Path(
            snapshot_download(
                options.encoder, allow_patterns=[*checkpoint.SETTINGS, checkpoint.TOKENIZER, checkpoint.SAFETENSORS]
            )
        )
    config = json.loads((source / checkpoint.CONFIG).read_bytes())
    layers = config["num_hidden_layers"]
    network = Network(config, Weights(source / checkpoint.SAFETENSORS), layers // 2)
    taught = [pair for pair in (*written, *offered) if pair.batch not in options.leave_out]
    lower = load_pair_encoder(str(source), [layers // 2])
    general, last = ([p for p in taught if (p.batch in _TAUGHT_LAST) == is_last] for is_last in (False, True))
    _train(network, lower, general, options.epochs, _LEARNING_RATE)
    # The general data leaves the judge weakest on the longest sentences, and on the plainest.
    _train(network, lower, last * 2 + random.sample(general, min(len(general), _REHEARSED)), 1, _LEARNING_RATE / 2)

    # From here on, as the server runs it: converted, and in int8.
    options.out.mkdir(parents=True, exist_ok=True)
    save_file(network.adapter(), options.out / judge.ADAPTER)
    encoder = load_pair_encoder(str(source), [layers], adapter=options.out / judge.ADAPTER)
    examples = filings.read_examples()
    stating = filings.fit_head(
        examples, np.array([judge.features(encoder, e.sentence, e.filed.sentence) for e in examples])
    )
    head = Head(
        *network.head(), np.array(layers), judge.features(encoder, *judge.PROBE), np.array(1.0), np.array(1.0), stating
    )
    left_out = [pair for pair in (*written, *offered) if pair.batch in options.leave_out]
    chances = {pair: Judge(encoder, head).chances(pair.older, pair.newer) for pair in left_out}
    alarms = np.array([own for pair, own in chances.items() if pair in written and not _is_change(pair)])
    likely, sure = np.quantile(alarms[:, :2].sum(1), 1 - _DISPUTED), np.quantile(alarms[:, 0], 1 - _OUTDATED)
    head = head._replace(likely=np.array(likely, np.float32), sure=np.array(sure, np.float32))
    save_file(head._asdict(), options.out / judge.HEAD)
    print(f"Disputed from {likely:.3f}, outdated from {sure:.3f}")
    for name in (*options.leave_out, "en", "de", "es", "zh"):
        own = [pair for pair in left_out if pair.batch == name or (pair.language == name and pair in written)]
        for kind, is_change in (("changes", True), ("others", False)):
            if len(rows := np.array([chances[pair] for pair in own if _is_change(pair) == is_change])):
                marked, outdated = (rows[:, :2].sum(1) >= likely).mean(), (rows[:, 0] >= sure).mean()
                print(f"{name}: of {len(rows)} {kind}, {marked:.0%} are marked and {outdated:.1%} outdated")


def _is_change(pair: Pair) -> bool:
    return pair.label in (Relation.CHANGES, Relation.CONTRADICTS)


def _pairs_of_histories() -> list[Pair]:
    told, embedder = list(histories.read_histories()), EmbedderSpec().load()
    print("_BY_WORDS =", histories.fit_likeness([each for own in told for each in histories.search(own, None)]))
    found = [each for own in told for each in histories.search(own, embedder)]
    print("_WITH_VECTORS =", weights := histories.fit_likeness(found), flush=True)
    return list(histories.offered_pairs(found, weights))


def _steps(states: Sequence[Tensor]) -> Iterator[list[int]]:
    """Pairs of about one length go together, so that little is padding."""
    order = sorted(range(len(states)), key=lambda number: len(states[number]) * random.uniform(0.95, 1.05))
    starts = list(range(0, len(order), _PAIRS_A_STEP))
    random.shuffle(starts)
    return (order[start : start + _PAIRS_A_STEP] for start in starts)


def _train(network: Network, lower: PairEncoder, pairs: Sequence[Pair], epochs: int, rate: float) -> None:
    print(f"Encoding {len(pairs):,} pairs", flush=True)
    encoded = {p: torch.from_numpy(lower.encode([(p.older, p.newer)])[0].states[0]).to(HALF) for p in set(pairs)}
    states, labels = [encoded[pair] for pair in pairs], torch.tensor([LABELS.index(pair.label) for pair in pairs])
    steps = [step for _ in range(epochs) for step in _steps(states)]
    optimizer = torch.optim.AdamW(network.parameters, rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / _WARM_UP_STEPS, 1 - n / len(steps)))
    losses = []
    for step in steps:
        padded = pad_sequence([states[number] for number in step], batch_first=True)
        is_token = torch.arange(padded.shape[1]) < torch.tensor([len(states[number]) for number in step])[:, None]
        loss = torch.nn.functional.cross_entropy(network.logits(padded, is_token), labels[step], label_smoothing=0.02)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters, 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if len(losses) % 50 == 0:
            print(f"Step {len(losses)} of {len(steps)}: loss {np.mean(losses[-50:]):.3f}", flush=True)


if __name__ == "__main__":
    main()
