"""Failures as HTTP responses, in the form of Google's APIs (AIP-193)."""

import math
from collections.abc import Mapping
from typing import Any

from starlette.responses import JSONResponse

from everwhen_client.errors import DOMAIN, EverwhenError

# As in google/rpc/code.proto. The other codes are 500.
_HTTP_STATUSES = {
    "INVALID_ARGUMENT": 400,
    "FAILED_PRECONDITION": 400,
    "OUT_OF_RANGE": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "ABORTED": 409,
    "ALREADY_EXISTS": 409,
    "RESOURCE_EXHAUSTED": 429,
    "CANCELLED": 499,
    "UNIMPLEMENTED": 501,
    "UNAVAILABLE": 503,
    "DEADLINE_EXCEEDED": 504,
}


def refusal(status: int, code: str, message: str, *details: Mapping[str, Any]) -> JSONResponse:
    # A message may quote input, and input may hold half of a surrogate pair.
    message = message.encode(errors="backslashreplace").decode()
    return JSONResponse({"error": {"code": status, "status": code, "message": message, "details": details}}, status)


def failure(error: EverwhenError) -> JSONResponse:
    kind = "type.googleapis.com/google.rpc.ErrorInfo"
    info = {"@type": kind, "reason": error.reason, "domain": DOMAIN, "metadata": error.metadata}
    details = [info] if error.reason else []
    if error.retry_after is not None:
        details.append({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{error.retry_after:.3f}s"})
    response = refusal(_HTTP_STATUSES.get(error.code, 500), error.code, str(error), *details)
    if error.retry_after is not None:
        response.headers["Retry-After"] = str(max(1, math.ceil(error.retry_after)))
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
