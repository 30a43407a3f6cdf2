"""Calls from one service to another."""

from typing import TypeVar, cast

import grpc
from google.protobuf.message import Message

from everwhen.hosting.auth import service_tokens
from everwhen.hosting.auth.caller import Caller
from everwhen.hosting.routing.replicas import Replicas
from everwhen_client import calls
from everwhen_client.errors import DeadlineExceededError, Reason, UnavailableError, UnimplementedError
from everwhen_client.tls import Tls

M = TypeVar("M", bound=Message)


class Peer:
    def __init__(self, name: str, address: str | None, secret: bytes, tls: Tls | None) -> None:
        self._secret = secret
        self._name = name
        self._address = address or ""
        self._replicas = Replicas(address, tls) if address else None

    async def call(self, request: Message, response: type[M], caller: Caller, seconds: float = 120.0) -> M:
        """Asks a replica once at most. A peer out of reach is an `UnavailableError`; refusals pass through."""
        if self._replicas is None:
            raise UnavailableError(f"no {self._name}_address is set", Reason.PEER_UNAVAILABLE)
        metadata = (("authorization", service_tokens.sign(self._secret, caller.tenant, caller.actor)),)
        try:
            return cast(M, await self._replicas.call(request, timeout=seconds, metadata=metadata))
        except grpc.RpcError as error:
            failure = calls.translate(error, self._address)
            if isinstance(failure, UnavailableError | DeadlineExceededError | UnimplementedError):
                message = f"the {self._name} service did not answer ({failure.code})"
                raise UnavailableError(message, Reason.PEER_UNAVAILABLE) from None
            raise failure from None

    async def close(self) -> None:
        if self._replicas:
            await self._replicas.close()
