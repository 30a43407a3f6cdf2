"""Which replicas a request is for."""

import hashlib
from typing import Any

from google.protobuf.message import Message

from everwhen_client.v1 import retrieval_pb2 as pb

FOR_EVERY_REPLICA = (pb.FlushRecallsRequest, pb.SettleIndexRequest)
"""These concern what each replica holds for itself."""


def space_of(request: Any) -> str | None:
    """The space whose index a request needs, or None if any replica is as good. Of several spaces, the first."""
    if request.DESCRIPTOR.file is not pb.DESCRIPTOR:
        return None
    if isinstance(request, pb.GetContextRequest):
        request = request.search
    name = next(iter(request.spaces), "") if isinstance(request, pb.SearchRequest) else request.space
    return name or "default"


def affinity(space: str, target: str) -> bytes:
    """Rendezvous hashing: the highest serves the space, so a replica that comes or goes moves only its own share."""
    return hashlib.blake2b(f"{target} {space}".encode(), digest_size=8).digest()


def is_unfinished(request: Message, answer: bytes) -> bool:
    """Whether this replica's answer must stand for all."""
    return isinstance(request, pb.SettleIndexRequest) and not pb.SettleIndexResponse.FromString(answer).settled
