"""One server's counts of the calls that it has answered."""

from importlib.metadata import version

from prometheus_client import CollectorRegistry, Counter, Histogram, Info, ProcessCollector

_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Meter:
    """It has a registry of its own, so that several servers can share a process."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        Info("everwhen_build", "The release.", registry=registry).info({"version": version("everwhen")})
        self.rpcs = Counter("everwhen_rpcs", "Calls that have ended.", ["rpc", "code"], registry=registry)
        self.rpc_seconds = Histogram(
            "everwhen_rpc_duration_seconds", "How long unary calls took.", ["rpc"], registry=registry, buckets=_SECONDS
        )
        self.requests = Counter(
            "everwhen_http_requests", "Requests that the gateway has answered.", ["route", "status"], registry=registry
        )
        self.request_seconds = Histogram(
            "everwhen_http_duration_seconds", "How long they took.", ["route"], registry=registry, buckets=_SECONDS
        )
