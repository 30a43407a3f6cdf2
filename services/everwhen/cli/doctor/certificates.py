"""The TLS files that the settings name."""

import ssl
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509

from everwhen.cli.doctor.findings import Finding, fail, ok, skip, warn
from everwhen.hosting.settings import Settings

_NOTICE = timedelta(days=14)
_FILES = ("tls_cert", "tls_ca", "tls_client_ca", "temporal_tls_cert", "temporal_tls_ca")


def check(settings: Settings) -> Iterator[Finding]:
    named = [name for name in _FILES if getattr(settings, name)]
    for name in named:
        key = getattr(settings, name.replace("cert", "key")) if name.endswith("cert") else None
        yield _check_file(name, getattr(settings, name).expanduser(), key and key.expanduser())
    if not settings.tls_cert and not settings.is_on_loopback:
        detail = f"the server listens on {settings.host} without it"
        yield warn("TLS", detail, "Set tls_cert and tls_key, unless a proxy or a mesh encrypts the traffic.")
    elif not named:
        yield skip("TLS", "no files are set")


def _check_file(name: str, path: Path, key: Path | None) -> Finding:
    try:
        certificates = x509.load_pem_x509_certificates(path.read_bytes())
    except OSError as error:
        return fail(name, f"{path}: {error.strerror}", "Correct the path or its permissions.")
    except ValueError:
        return fail(name, f"{path} holds no certificate", "Name a file in PEM format.")
    try:
        if key:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_cert_chain(path, key, password="")
    except ssl.SSLError:
        return fail(name, f"{key} is not the key of {path}", "Name the certificate's own key, unencrypted, as PEM.")
    except OSError as error:
        return fail(name, f"{key}: {error.strerror}", "Correct the path or its permissions.")
    # A chain lasts as long as its weakest link, and a bundle of authorities as long as any of them.
    end = (min if key else max)(each.not_valid_after_utc for each in certificates)
    start = (max if key else min)(each.not_valid_before_utc for each in certificates)
    now, renew = datetime.now(UTC), "Renew it, and restart the servers."
    if end <= now:
        return fail(name, f"{path} expired on {end:%Y-%m-%d}", renew)
    if start > now:
        return fail(name, f"{path} is not valid before {start:%Y-%m-%d %H:%M} UTC", "Check this machine's clock.")
    detail = f"{path} is valid until {end:%Y-%m-%d}"
    return warn(name, detail, renew) if end < now + _NOTICE else ok(name, detail)
