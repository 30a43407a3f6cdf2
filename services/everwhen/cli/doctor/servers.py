"""The server, each service that has an address of its own, and the credential."""

from collections.abc import Iterator
from typing import NamedTuple

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from everwhen.cli.doctor import database
from everwhen.cli.doctor.findings import NO_JUDGE, Finding, Verdict, fail, ok, skip, warn
from everwhen.hosting.data_folder import DataFolder, RunningServer
from everwhen.hosting.settings import Settings, reveal
from everwhen_client import Client, EverwhenError, ModelState, Tls, UnauthenticatedError, UnimplementedError, calls
from everwhen_client.transport import is_loopback

SERVICES = ("ingest", "access", "retrieval", "graph", "consolidation")
_SECONDS = 5.0


class _Target(NamedTuple):
    name: str
    address: str
    key: str | None
    tls: Tls | None


def _targets(settings: Settings, own: RunningServer | None) -> Iterator[_Target]:
    """The folder's own key goes to the folder's own server alone."""
    given = reveal(settings.api_key)
    named = {"server": settings.address or (own.address if own else None)}
    for name, addresses in (named | {name: getattr(settings, f"{name}_address") for name in SERVICES}).items():
        for address in filter(None, map(str.strip, (addresses or "").split(","))):
            is_own = own is not None and address.replace("localhost:", "127.0.0.1:") == own.address
            key = DataFolder(settings.data).credential(given) if is_own else given
            yield _Target(name, address, key, None if is_own else settings.client_tls)


def check(settings: Settings, own: RunningServer | None, *, with_backlog: bool) -> list[Finding]:
    targets = list(_targets(settings, own))
    if not targets:
        return [skip("server", "no address is set, and none runs on the data folder; a command would start one")]
    health = [_health(target) for target in targets]
    healthy = (target for target, found in zip(targets, health, strict=True) if found.status == Verdict.OK)
    answering = {target.name: target for target in reversed(list(healthy))}
    if (ingest := answering.get("server") or answering.get("ingest")) is None:
        return [*health, skip("credential", "no server that hosts ingest answers")]
    if settings.access_address and ingest.name == "ingest" and "access" not in answering:
        return [*health, skip("credential", "no server that hosts access answers")]
    return [*health, *_as_caller(answering.get("access", ingest), ingest, settings, with_backlog)]


def _health(target: _Target) -> Finding:
    name, address = target.name, target.address
    setting = "address" if name == "server" else f"{name}_address"
    request = health_pb2.HealthCheckRequest(service="" if name == "server" else f"everwhen.v1.{name.title()}Service")
    options = [("grpc.enable_http_proxy", int(not is_loopback(address))), ("grpc.use_local_subchannel_pool", 1)]
    try:
        secured = calls.credentials(address, target.tls)
        channel = grpc.secure_channel(address, secured, options) if secured else grpc.insecure_channel(address, options)
        with channel:
            answer = health_pb2_grpc.HealthStub(channel).Check(request, _SECONDS)  # type: ignore[attr-defined]
    except EverwhenError as error:
        return fail(name, str(error), "Correct the TLS settings.")
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.NOT_FOUND:
            return fail(name, f"the server at {address} does not host {name}", f"Correct {setting}.")
        advice = f"Start it, or correct {setting} and the TLS settings."
        return fail(name, f"no server answers at {address} ({error.code().name})", advice)
    if answer.status != health_pb2.HealthCheckResponse.SERVING:
        return fail(name, f"the server at {address} is not serving", "It may be stopping; see its log.")
    return ok(name, f"serving at {address}")


def _client(target: _Target) -> Client:
    return Client(target.address, target.key, timeout=_SECONDS, retry_seconds=0, tls=target.tls)


def _as_caller(access: _Target, target: _Target, settings: Settings, with_backlog: bool) -> Iterator[Finding]:
    try:
        with _client(access) as asked, _client(target) as client:
            caller = asked.caller()
            spaces = f", in the spaces {' '.join(caller.spaces)}" if caller.spaces else ""
            who = f"{caller.actor}, {caller.role} of the tenant {caller.tenant}{spaces}"
            yield ok("credential", who if target.key else "none is needed: the server is this account's")
            status = client.status()
    except UnauthenticatedError as error:
        if target.key is None and settings.database_url:
            yield skip("credential", "api_key is not set, and a service needs none")
        else:
            yield fail("credential", str(error), "Set api_key to a key that `everwhen keys list` shows as valid.")
        return
    except UnimplementedError:
        yield skip("credential", f"the server at {target.address} does not host ingest")
        return
    except EverwhenError as error:
        yield fail(target.name, str(error), "Check api_key, and see the server's log.")
        return
    if status.embedder.state == ModelState.UNAVAILABLE:
        yield fail("server's embedder", str(status.embedder.problem), "Until it works, search matches words alone.")
    if status.judge and status.judge.state == ModelState.UNAVAILABLE:
        yield fail("server's judge", str(status.judge.problem), NO_JUDGE)
    if status.llm and status.llm.problem:
        yield warn("server's LLM", status.llm.problem, "Episodes wait for it, and can be searched meanwhile.")
    if with_backlog:
        yield database.backlog(status.backlog)
        yield from database.disk_problem(status.disk_problem)
