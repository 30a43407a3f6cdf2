"""The configured judge as ingest sees it: perhaps off, still on its way, or not to be had."""

from functools import partial
from typing import TypeAlias

from everwhen.hosting.model_status import explained, status_of
from everwhen.hosting.settings import Settings
from everwhen.models.embedder import OnProgress
from everwhen.models.loader import ModelLoader
from everwhen.models.spec import DEFAULT_PAIR_ENCODER
from everwhen.understanding.judge import Judge, load_judge
from everwhen_client.v1 import core_pb2, ingest_pb2

JudgeLoader: TypeAlias = ModelLoader[Judge]

_CONSEQUENCE = "follow-ups are linked but not judged, and talk can dispute a fact but not end it"
_LACKING = ingest_pb2.MODEL_STATE_OFF, ingest_pb2.MODEL_STATE_UNAVAILABLE


def judge_encoder(settings: Settings) -> str | None:
    """Who turns the embedder off wants no model fetched, and so gets a judge only by naming one."""
    encoder = settings.judge or ("none" if settings.embedder == "none" else DEFAULT_PAIR_ENCODER)
    return None if encoder == "none" else encoder


def judge_loader(settings: Settings, on_progress: OnProgress | None = None) -> JudgeLoader | None:
    if (encoder := judge_encoder(settings)) is None:
        return None
    return ModelLoader(encoder, partial(load_judge, encoder, settings.judge_weights, settings.model_cache), on_progress)


def notices(loader: JudgeLoader | None) -> list[core_pb2.Notice]:
    """One that is on its way is waited for, and so is not worth a notice."""
    if (status := status_of(loader)).state not in _LACKING:
        return []
    return [core_pb2.Notice(missing="judge", message=explained("judge", status, _CONSEQUENCE))]
