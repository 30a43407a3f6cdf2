"""A real kube-apiserver takes both overlays without a warning. No node joins it, so no pod runs."""

import secrets
import subprocess
from contextlib import ExitStack

import pytest
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from tests.k8s.manifests import OVERLAYS, Manifests, render
from tests.support.servers import eventually, free_port
from tests.support.tools import tool


def _signing_key():
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(*form)


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    etcd, api_server = tool("etcd", "etcd"), tool("kube-apiserver", "kubernetes-server")
    folder, port, token = tmp_path_factory.mktemp("cluster"), free_port(), secrets.token_hex()
    store, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "signing.key").write_bytes(_signing_key())
    (folder / "tokens.csv").write_text(f"{token},test,test,system:masters\n")
    (folder / "kubeconfig").touch()
    commands = [
        [
            *(etcd, "--data-dir=etcd", "--unsafe-no-fsync", f"--listen-peer-urls={peers}"),
            *(f"--listen-client-urls={store}", f"--advertise-client-urls={store}"),
            *(f"--initial-advertise-peer-urls={peers}", f"--initial-cluster=default={peers}"),
        ],
        [
            *(api_server, f"--etcd-servers={store}", "--cert-dir=.", "--token-auth-file=tokens.csv"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}"),
            *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--authorization-mode=RBAC"),
            *("--service-account-key-file=signing.key", "--service-account-signing-key-file=signing.key"),
            "--service-account-issuer=test",
        ],
    ]
    client = [
        *(tool("kubectl", "kubernetes-client"), "--kubeconfig=kubeconfig", "--cache-dir=cache", f"--token={token}"),
        *(f"--server=https://127.0.0.1:{port}", "--certificate-authority=apiserver.crt", "--warnings-as-errors"),
    ]

    def kubectl(*arguments, stdin=""):
        return subprocess.run([*client, *arguments], input=stdin, cwd=folder, capture_output=True, text=True)

    with ExitStack() as stack:
        log, processes = stack.enter_context((folder / "log").open("w")), []
        for command in commands:
            processes.append(stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)))
            stack.callback(processes[-1].kill)

        def is_ready():
            assert all(process.poll() is None for process in processes), (folder / "log").read_text()[-3000:]
            return kubectl("get", "--raw=/readyz").returncode == 0

        eventually(is_ready, 120, pause=0.5)  # Each question starts kubectl.
        yield kubectl


def validate(kubectl, overlay, text):
    # The namespace must really exist, since its labels decide what is warned of.
    namespace = yaml.safe_dump_all(Manifests(overlay).of_kind("Namespace").values())
    made = kubectl("apply", "--server-side", "--filename=-", stdin=namespace)
    assert made.returncode == 0, made.stderr
    return kubectl("apply", "--server-side", "--dry-run=server", "--validate=strict", "--filename=-", stdin=text)


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_overlay_is_accepted(kubectl, overlay):
    done = validate(kubectl, overlay, render(overlay))
    assert (done.returncode, done.stderr) == (0, "")
    assert len(done.stdout.splitlines()) == len(Manifests(overlay).objects)


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("runAsNonRoot: true", "runAsNonRoot: false", 'Warning: would violate PodSecurity "restricted'),
        ("readinessProbe:", "readynessProbe:", "readynessProbe"),
        ("mountPath: /tmp\n          name: tmp", "mountPath: /tmp\n          name: absent", 'Not found: "absent"'),
    ],
    ids=["a mere warning", "an unknown field", "a wrong value"],
)
def test_a_flaw_is_refused(kubectl, right, wrong, complaint):
    graph = yaml.safe_dump(Manifests("production").own["graph"])
    done = validate(kubectl, "production", graph.replace(right, wrong))
    assert done.returncode == 1
    assert complaint in done.stderr
