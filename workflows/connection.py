"""Reaching Temporal: the settings checked, TLS, and its failures as Everwhen's."""

import logging
import re
import ssl
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import NoReturn

from temporalio.client import Client
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode, TLSConfig

from everwhen.hosting.settings import Settings, reveal
from everwhen_client.errors import EverwhenError, Reason, SetupError, UnavailableError

_CONNECT_TIMEOUT = timedelta(seconds=3)
_REFUSALS = {
    RPCStatusCode.UNAUTHENTICATED: "check temporal_api_key",
    RPCStatusCode.PERMISSION_DENIED: "check temporal_api_key and temporal_namespace",
    RPCStatusCode.NOT_FOUND: "check temporal_namespace",
    RPCStatusCode.INVALID_ARGUMENT: "check the temporal and schedule settings",
    RPCStatusCode.UNIMPLEMENTED: "check temporal_address",
}


class Connector:
    """Raises `SetupError` for settings that cannot work, before anything is sent."""

    def __init__(self, settings: Settings) -> None:
        address = settings.temporal_address
        if not address:
            raise SetupError("temporal_address is not set; set EVERWHEN_TEMPORAL_ADDRESS to Temporal's HOST:PORT")
        parts = re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})", address, re.ASCII)
        if not parts or not 0 < int(parts[1]) < 65536:
            raise SetupError(f"temporal_address must be HOST:PORT, such as 127.0.0.1:7233, not {address!r}")
        for name in ("temporal_namespace", "temporal_task_queue"):
            if not getattr(settings, name).strip():
                raise SetupError(f"{name} must not be empty")
        self._api_key = reveal(settings.temporal_api_key)
        if self._api_key and not (self._api_key.isascii() and self._api_key.isprintable()):
            raise SetupError("temporal_api_key must be printable ASCII")
        self.address = address
        self._namespace = settings.temporal_namespace
        self._tls = _tls(settings)

    async def connect(self) -> Client:
        """One attempt. The client reconnects by itself from then on."""
        try:
            return await Client.connect(
                self.address,
                namespace=self._namespace,
                api_key=self._api_key,
                tls=self._tls,
                # Temporal's hosted service routes an API key's calls by this.
                rpc_metadata={"temporal-namespace": self._namespace},
                runtime=_runtime(),
                connect_timeout=_CONNECT_TIMEOUT,
            )
        except RuntimeError as error:
            # The SDK has one type for all failures to connect, and names the status only in the text.
            if re.search(r"code: (Unauthenticated|PermissionDenied)", str(error)):
                raise SetupError(
                    f"Temporal at {self.address} refused the credentials; check temporal_api_key"
                ) from error
            gist = re.search(r"Connection refused|InvalidCertificate\(\w+\)", str(error))
            raise self.unavailable(gist[0] if gist else str(error)) from error

    def translate(self, error: RPCError) -> EverwhenError:
        if advice := _REFUSALS.get(error.status):
            return SetupError(f"Temporal at {self.address} refused the call ({error.message}); {advice}")
        return self.unavailable(error.message)

    def unavailable(self, cause: str) -> UnavailableError:
        return UnavailableError(f"Temporal cannot be reached at {self.address} ({cause})", Reason.PEER_UNAVAILABLE)


@cache
def _runtime() -> Runtime:
    """Exports no metrics and sends no reports about this machine. The SDK's core logs through Python."""
    forwarding = LogForwardingConfig(logging.getLogger("temporalio.core"), append_target_to_name=False)
    logs = LoggingConfig(LoggingConfig.default.filter, forwarding)
    return Runtime(telemetry=TelemetryConfig(logging=logs), worker_heartbeat_interval=None)


def _tls(settings: Settings) -> TLSConfig | bool:
    ca, cert, key = settings.temporal_tls_ca, settings.temporal_tls_cert, settings.temporal_tls_key
    if not (ca or cert or key):
        return bool(settings.temporal_api_key) if settings.temporal_tls is None else settings.temporal_tls
    if settings.temporal_tls is False:
        raise SetupError(
            "temporal_tls is false, so temporal_tls_ca, temporal_tls_cert and temporal_tls_key must not be set"
        )
    if bool(cert) != bool(key):
        raise SetupError("temporal_tls_cert and temporal_tls_key must be set together")
    config = TLSConfig(
        server_root_ca_cert=_read("temporal_tls_ca", ca),
        client_cert=_read("temporal_tls_cert", cert),
        client_private_key=_read("temporal_tls_key", key),
    )
    _check_contents(ca, cert, key)
    return config


def _read(name: str, path: Path | None) -> bytes | None:
    try:
        return path.expanduser().read_bytes() if path else None
    except OSError as error:
        raise SetupError(f"cannot read {name} at {path}: {error.strerror}") from error


def _check_contents(ca: Path | None, cert: Path | None, key: Path | None) -> None:
    """To the SDK a wrong file is a failure to connect, which the worker would wait out for ever."""

    def refuse_password() -> NoReturn:
        raise SetupError(f"temporal_tls_key at {key} must not be encrypted")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if ca:
            context.load_verify_locations(ca.expanduser())
    except ssl.SSLError as error:
        raise SetupError(f"temporal_tls_ca at {ca} holds no certificate in PEM format") from error
    try:
        if cert and key:
            context.load_cert_chain(cert.expanduser(), key.expanduser(), refuse_password)
    except ssl.SSLError as error:
        raise SetupError(
            f"temporal_tls_cert at {cert} and temporal_tls_key at {key} must be a certificate and its key in PEM format"
        ) from error
