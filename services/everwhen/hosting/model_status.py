"""How far a model that loads in the background has come."""

from typing import Any

from everwhen.models.loader import ModelLoader
from everwhen_client.v1 import ingest_pb2

_STAGES = {
    "downloading": ingest_pb2.MODEL_STATE_DOWNLOADING,
    "converting": ingest_pb2.MODEL_STATE_CONVERTING,
    "loading": ingest_pb2.MODEL_STATE_LOADING,
}


def status_of(loader: ModelLoader[Any] | None, failure: str = "") -> ingest_pb2.ModelStatus:
    """`failure` is what went wrong in the caller's last use of the loaded model."""
    if loader is None:
        return ingest_pb2.ModelStatus(state=ingest_pb2.MODEL_STATE_OFF)
    status, progress, problem = ingest_pb2.ModelStatus(name=loader.name), loader.progress, loader.problem
    if loader.loaded:
        status.problem = failure
        status.state = ingest_pb2.MODEL_STATE_UNAVAILABLE if failure else ingest_pb2.MODEL_STATE_READY
    elif problem and not (progress and progress.done_bytes):
        status.state, status.problem = ingest_pb2.MODEL_STATE_UNAVAILABLE, problem
    elif progress:
        status.state = _STAGES[progress.stage]
        status.downloaded_bytes, status.total_bytes = progress.done_bytes, progress.total_bytes
    else:
        status.state = ingest_pb2.MODEL_STATE_LOADING
    return status


def is_on_its_way(status: ingest_pb2.ModelStatus) -> bool:
    return status.state in _STAGES.values()


def explained(model: str, status: ingest_pb2.ModelStatus, consequence: str) -> str:
    state = ingest_pb2.ModelState.Name(status.state).removeprefix("MODEL_STATE_").lower()
    detail = f" Cause: {status.problem}" if status.problem else ""
    return f"The {model} is {'still ' * is_on_its_way(status)}{state}, so {consequence}.{detail}"
