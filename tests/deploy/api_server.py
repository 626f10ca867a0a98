"""A real kube-apiserver on loopback. It judges and stores resources, and starts no pod."""

import json
import secrets
import signal
import ssl
from contextlib import ExitStack, contextmanager, suppress

import httpx
import trustme

from devtools.processes import LOOPBACK, Launch, Process, answers, free_ports, start_all
from devtools.programs import program


@contextmanager
def api_server(folder):
    """Yields a client. Helm's settings are in `kubeconfig` in the folder."""
    ports, token, authority = free_ports(["api", "etcd", "peer"]), secrets.token_hex(), trustme.CA()
    url, etcd = f"https://{LOOPBACK}:{ports['api']}", f"http://{LOOPBACK}:{ports['etcd']}"
    authority.cert_pem.write_to_path(folder / "ca.crt")
    certificate = authority.issue_cert(LOOPBACK)
    certificate.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    certificate.private_key_pem.write_to_path(folder / "tls.key")
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    kubeconfig = {
        "clusters": [{"name": "test", "cluster": {"server": url, "certificate-authority": "ca.crt"}}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "kubeconfig").touch(0o600)
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))
    client = httpx.Client(
        base_url=url,
        headers={"Authorization": f"Bearer {token}"},
        verify=ssl.create_default_context(cafile=folder / "ca.crt"),
        trust_env=False,
        timeout=60,
    )

    def is_ready():
        with suppress(httpx.HTTPError):
            return client.get("/readyz").is_success
        return False

    store = [
        program("etcd"),
        f"--listen-client-urls={etcd}",
        f"--advertise-client-urls={etcd}",
        f"--listen-peer-urls=http://{LOOPBACK}:{ports['peer']}",
    ]
    server = [
        program("kube-apiserver"),
        f"--etcd-servers={etcd}",
        f"--bind-address={LOOPBACK}",
        f"--advertise-address={LOOPBACK}",
        f"--secure-port={ports['api']}",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/16",
        "--tls-cert-file=tls.crt",
        "--tls-private-key-file=tls.key",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        f"--service-account-issuer={url}",
        "--service-account-key-file=tls.key",
        "--service-account-signing-key-file=tls.key",
    ]
    with client, ExitStack() as cleanup:
        for name, launch in {
            "etcd": Launch(store, lambda: answers(f"{etcd}/health")),
            "kube-apiserver": Launch(server, is_ready),
        }.items():
            process = Process(name, folder, signal.SIGKILL)
            cleanup.callback(process.stop)
            start_all({process: launch})
        yield client
