"""Every unary RPC as `POST /v1/<Service>/<Method>`, derived from the descriptors."""

import asyncio
import json
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from everwhen.gateway.gate import Gate
from everwhen.gateway.guard import unless_json
from everwhen.gateway.statuses import failure, refusal
from everwhen_client import plans, v1
from everwhen_client.errors import EverwhenError, invalid


def methods() -> Iterator[MethodDescriptor]:
    """Every RPC of the API, but for those of signing in, which have OAuth's routes."""
    for module in pkgutil.iter_modules(v1.__path__):
        if module.name.endswith("_pb2") and module.name != "sign_in_pb2":
            for service in import_module(f"{v1.__name__}.{module.name}").DESCRIPTOR.services_by_name.values():
                yield from service.methods


def _parse(body: bytes, method: MethodDescriptor) -> Message:
    try:
        fields = json.loads(body or b"{}")
        # Python reads infinite numbers and halves of surrogate pairs, on which protobuf fails without a cause.
        json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise invalid("body", f"is not valid JSON: {error}") from None
    if not isinstance(fields, dict):
        raise invalid("body", "must be a JSON object")
    request: Any = GetMessageClass(method.input_type)()
    try:
        json_format.ParseDict(fields, request)
    except json_format.ParseError as error:
        raise invalid("body", f"is no {method.input_type.name}: {' '.join(str(error).split())[:1000]}") from None
    if "request_id" in method.input_type.fields_by_name:
        # The gateway's own retries must not double a write.
        request.request_id = plans.request_id(request.request_id)
    return request  # type: ignore[no-any-return]


def _render(response: Message) -> Response:
    return JSONResponse(json_format.MessageToDict(response, always_print_fields_with_no_presence=True))


class JsonApi:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._methods = {f"/v1/{method.containing_service.name}/{method.name}": method for method in methods()}
        self.routes = [
            Route("/v1/", self._list, methods=["GET"]),
            Route("/v1/{service}/{method}", self._call, methods=["POST"]),
        ]

    async def _list(self, request: Request) -> Response:
        try:
            await self._gate.admit(request)
        except EverwhenError as error:
            return failure(error)
        routes = [
            {"path": path, "request": method.input_type.full_name, "response": method.output_type.full_name}
            for path, method in sorted(self._methods.items())
            if not method.server_streaming
        ]
        return JSONResponse({"routes": routes})

    async def _call(self, request: Request) -> Response:
        path = "/v1/{service}/{method}".format_map(request.path_params)
        if (method := self._methods.get(path)) is None:
            return refusal(404, "NOT_FOUND", f"there is no route {path}; GET /v1/ lists them")
        if method.server_streaming:
            return refusal(501, "UNIMPLEMENTED", f"{method.name} is a stream, which only gRPC carries")
        if refused := unless_json(request):
            return refused
        try:
            transport = self._gate.relay(request)
            # Conversion is pure Python, and a large message would hold up the services that share this loop.
            message = await asyncio.to_thread(_parse, await request.body(), method)
            response = await transport.run(plans.call(message, GetMessageClass(method.output_type)))
        except EverwhenError as error:
            return failure(error)
        return await asyncio.to_thread(_render, response)
