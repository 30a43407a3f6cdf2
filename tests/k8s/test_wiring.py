"""What an API server does not check: that the manifests fit each other, the API and the settings."""

from collections import defaultdict
from itertools import permutations

import pytest
from tests.k8s.manifests import OVERLAYS, Manifests, container, labels, port_of, selects
from tests.support.tools import ROOT

from everwhen.hosting.settings import Settings
from everwhen.server.process import SERVICES


@pytest.fixture(params=OVERLAYS)
def manifests(request):
    return Manifests(request.param)


def test_every_variable_is_a_setting(manifests):
    """The server would ignore a misspelt one."""
    known = {f"EVERWHEN_{name.upper()}" for name in Settings.model_fields}
    for name, workload in manifests.own.items():
        optional = {variable["name"] for variable in container(workload).get("env", ())}
        assert (optional | set(manifests.environment(name, defaultdict(str)))) - known == set()
        assert workload["spec"]["template"]["spec"]["enableServiceLinks"] is False


def test_no_secret_is_committed_and_no_root_is_writable(manifests):
    assert manifests.of_kind("Secret") == {}
    for workload in manifests.workloads.values():
        assert container(workload)["securityContext"]["readOnlyRootFilesystem"]


def test_each_service_scales_and_has_a_budget(manifests):
    scaled = [each["spec"]["scaleTargetRef"]["name"] for each in manifests.of_kind("HorizontalPodAutoscaler").values()]
    # Ingest hosts access too, as long as that has no address of its own.
    assert sorted([*scaled, "access"]) == sorted(SERVICES)
    assert "EVERWHEN_ACCESS_ADDRESS" not in repr([manifests.of_kind(kind) for kind in ("Deployment", "ConfigMap")])
    budgets = [each["spec"]["selector"] for each in manifests.of_kind("PodDisruptionBudget").values()]
    for name, deployment in manifests.of_kind("Deployment").items():
        assert sum(selects(budget, labels(deployment)) for budget in budgets) == 1
        assert container(deployment)["resources"]["requests"].keys() == {"cpu", "memory"}
        # Each apply would undo the autoscaler's work.
        assert name not in scaled or "replicas" not in deployment["spec"]


def test_one_host_leads_to_every_grpc_service_and_to_http(manifests):
    gateway = manifests.own["gateway"]
    lines = [line for file in (ROOT / "protos/everwhen/v1").iterdir() for line in file.read_text().splitlines()]
    services = [f"everwhen.v1.{line.split()[1]}" for line in lines if line.startswith("service ")]
    assert "everwhen.v1.IngestService" in services
    for service in [*services, "grpc.health.v1.Health", "grpc.reflection.v1alpha.ServerReflection"]:
        assert manifests.route(manifests.host, f"/{service}/Call") == ("gateway", port_of(gateway, "grpc"))
    for path in ("/", "/mcp", "/v1/IngestService/AddEpisodes"):
        assert manifests.route(manifests.host, path) == ("gateway", port_of(gateway, "http"))


def test_the_network_policies_allow_the_calls_that_the_settings_name_and_no_others(manifests):
    inside = "postgres" in manifests.workloads
    needed = {(None, "gateway", 7410), (None, "gateway", 7411)}
    for name in manifests.own:
        variables = manifests.environment(name, defaultdict(str))
        if "EVERWHEN_DATABASE_URL" in variables:
            needed.add((name, "postgres" if inside else None, 5432))
        if name in ("consolidation", "worker"):
            needed.add(
                (name, "temporal" if inside else None, int(variables["EVERWHEN_TEMPORAL_ADDRESS"].split(":")[1]))
            )
        for service in SERVICES:
            if address := variables.get(f"EVERWHEN_{service.upper()}_ADDRESS"):
                host, port = address.split(":")
                needed.add((name, *manifests.behind(host, int(port))))
    allowed = {
        (caller, callee, port)
        for caller, callee in permutations([None, *manifests.workloads], 2)
        for port in (443, 5432, 7233, 7410, 7411)
        if manifests.may_call(caller, callee, port)
        # Whoever is outside may call the gateway, and so may any pod.
        and not (caller and callee == "gateway")
    }
    assert allowed == needed
