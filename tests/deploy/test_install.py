"""Install, upgrade and uninstall, against a real API server."""

import secrets

import pytest

from tests.deploy.api_server import api_server
from tests.deploy.chart import CHART, EDGE, PRODUCTION, component, helm
from tests.deploy.containers import SERVICES, STORES
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

GROUPS = {
    "api/v1": ("services", "configmaps", "secrets"),
    "apis/apps/v1": ("deployments", "statefulsets"),
    "apis/policy/v1": ("poddisruptionbudgets",),
    "apis/autoscaling/v2": ("horizontalpodautoscalers",),
    "apis/networking.k8s.io/v1": ("ingresses", "networkpolicies"),
    "apis/monitoring.coreos.com/v1": ("servicemonitors", "prometheusrules"),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kubernetes")
    with api_server(folder) as client:
        # Without the operator's schemas, so these two kinds are stored but not judged.
        for kind in ("ServiceMonitor", "PrometheusRule"):
            plural, anything = (
                f"{kind.lower()}s",
                {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
            )
            version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": anything}}
            spec = {"group": "monitoring.coreos.com", "scope": "Namespaced", "versions": [version]}
            definition = {
                "metadata": {"name": f"{plural}.monitoring.coreos.com"},
                "spec": spec | {"names": {"kind": kind, "plural": plural}},
            }
            client.post(
                "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", json=definition
            ).raise_for_status()
            wait_until(
                lambda plural=plural: client.get(f"/apis/monitoring.coreos.com/v1/{plural}").is_success
            )
        yield client, folder / "kubeconfig"


class Namespace:
    """One that enforces the restricted Pod Security level."""

    def __init__(self, client, kubeconfig):
        self._client, self._kubeconfig, self.name = client, kubeconfig, f"n{secrets.token_hex(4)}"
        metadata = {"name": self.name, "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}
        client.post("/api/v1/namespaces", json={"metadata": metadata}).raise_for_status()
        account = {"metadata": {"name": "default"}}
        client.post(f"/api/v1/namespaces/{self.name}/serviceaccounts", json=account).raise_for_status()

    def helm(self, *arguments, values=None, warns=False):
        done = helm(*arguments, "--namespace", self.name, values=values, kubeconfig=self._kubeconfig)
        assert done.returncode == 0, done.stderr
        assert ("warning" in done.stderr.lower()) == warns, done.stderr
        return done.stdout

    def resources(self):
        found = {}
        for group, kinds in GROUPS.items():
            for kind in kinds:
                reply = self._client.get(
                    f"/{group}/namespaces/{self.name}/{kind}",
                    params={"labelSelector": "app.kubernetes.io/name=scrubjay"},
                )
                if items := reply.raise_for_status().json()["items"]:
                    found[kind] = {component(item): item for item in items}
        return found

    def objections_to_pods(self):
        """Pod Security judges only pods, so each workload's is offered as its controller would offer it."""
        resources, objections = self.resources(), {}
        for name, workload in (resources["deployments"] | resources.get("statefulsets", {})).items():
            pod = workload["spec"]["template"]
            pod["metadata"]["name"] = name
            for claim in workload["spec"].get("volumeClaimTemplates", []):
                volume = {"name": claim["metadata"]["name"], "persistentVolumeClaim": {"claimName": name}}
                pod["spec"]["volumes"].append(volume)
            reply = self._client.post(f"/api/v1/namespaces/{self.name}/pods?dryRun=All", json=pod)
            if not reply.is_success:
                objections[name] = reply.json()["message"]
        return objections


@pytest.fixture
def namespace(server):
    return Namespace(*server)


def generations(workloads):
    return {name: workload["metadata"]["generation"] for name, workload in workloads.items()}


def test_generated_secrets_survive_an_upgrade_and_a_reinstall(namespace):
    notes = namespace.helm("install", "scrubjay", CHART, values={})
    assert "get secret scrubjay-generated" in notes
    first = namespace.resources()
    assert set(first["deployments"]) == set(first["poddisruptionbudgets"]) == set(SERVICES)
    assert set(first["statefulsets"]) == set(STORES)
    assert namespace.objections_to_pods() == {}
    passwords = first["secrets"]["generated"]["data"]
    assert len(set(passwords.values())) == 8

    namespace.helm(
        "upgrade", "scrubjay", CHART, values={"image": {"repository": "example.com/s", "tag": "2"}}
    )
    second = namespace.resources()
    assert second["secrets"]["generated"]["data"] == passwords
    assert generations(second["deployments"]) == dict.fromkeys(SERVICES, 2)
    assert generations(second["statefulsets"]) == dict.fromkeys(STORES, 1)

    namespace.helm("upgrade", "scrubjay", CHART, values=EDGE)
    third = namespace.resources()
    assert third["deployments"]["search"]["spec"]["strategy"] == {"type": "Recreate"}
    assert "qdrant" not in third["statefulsets"]

    namespace.helm("uninstall", "scrubjay")
    assert list(namespace.resources()) == ["secrets"]
    namespace.helm("install", "scrubjay", CHART, values={})
    assert namespace.resources()["secrets"]["generated"]["data"] == passwords


def test_the_production_example_installs_and_leaves_nothing(namespace):
    longest_name = "n" * 53
    egress = {"restrictEgress": True, "egress": [{"to": [{"ipBlock": {"cidr": "192.0.2.0/24"}}]}]}
    values = PRODUCTION | {"networkPolicy": PRODUCTION["networkPolicy"] | egress}
    namespace.helm("install", longest_name, CHART, values=values)
    installed = namespace.resources()
    every_kind = {kind for kinds in GROUPS.values() for kind in kinds}
    assert set(installed) == every_kind - {"secrets", "statefulsets"}
    assert set(installed["horizontalpodautoscalers"]) == set(SERVICES)
    assert installed["ingresses"]["gateway"]["spec"]["tls"][0]["hosts"] == ["notes.example.com"]
    assert namespace.objections_to_pods() == {}
    namespace.helm("uninstall", longest_name)
    assert namespace.resources() == {}


def test_the_server_does_object_to_a_pod_that_is_not_restricted(namespace):
    lax = {"securityContext": {"allowPrivilegeEscalation": True}}
    namespace.helm("install", "lax", CHART, values=lax, warns=True)
    objections = namespace.objections_to_pods()
    assert set(objections) == {*SERVICES, *STORES}
    assert all('violates PodSecurity "restricted' in message for message in objections.values())
