"""Runs Helm, and reads what it renders as a kubelet would."""

import base64
import json
import os
import re
import subprocess

import yaml

from devtools.programs import program
from devtools.project import ROOT
from tests.deploy.containers import started

CHART = ROOT / "charts/scrubjay"
PRODUCTION = yaml.safe_load((ROOT / "deploy/production-values.yml").read_text())
EDGE = {"stores": {"qdrant": {"mode": "edge"}}, "services": {"search": {"replicas": 1}}}
IMAGE = {"image": {"repository": "registry.example.com/scrubjay"}}


def helm(*arguments, values=None, kubeconfig=os.devnull):
    """Never the developer's own cluster: nothing of their Helm or Kubernetes settings is passed on."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("HELM_", "KUBE"))}
    return subprocess.run(
        [program("helm"), *arguments, *([] if values is None else ["--values", "-"])],
        input=json.dumps(IMAGE | (values or {})),
        env=env | {"KUBECONFIG": str(kubeconfig)},
        capture_output=True,
        text=True,
    )


def component(resource):
    return resource["metadata"]["labels"]["app.kubernetes.io/component"]


class Rendered:
    def __init__(self, values):
        done = helm("template", "scrubjay", CHART, "--namespace", "notes", values=values)
        assert done.returncode == 0, done.stderr
        self.resources = [resource for resource in yaml.safe_load_all(done.stdout) if resource]
        workloads = self.of_kind("Deployment") | self.of_kind("StatefulSet")
        self.pods = {name: workload["spec"]["template"] for name, workload in workloads.items()}

    def of_kind(self, kind):
        return {component(resource): resource for resource in self.resources if resource["kind"] == kind}

    def selected(self, labels):
        return {
            name for name, pod in self.pods.items() if labels.items() <= pod["metadata"]["labels"].items()
        }

    @property
    def hosts(self):
        """The component behind each Service's name."""
        hosts = {}
        for service in self.of_kind("Service").values():
            [selected] = self.selected(service["spec"]["selector"])
            hosts[f"{service['metadata']['name']}.notes.svc.cluster.local"] = selected
        return hosts

    def containers(self):
        return {name: self._container(name, pod["spec"]) for name, pod in self.pods.items()}

    def _container(self, name, pod):
        [spec] = pod["containers"]
        env = {}
        for variable in spec["env"]:
            assert variable["name"] not in env
            if "value" in variable:
                env[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda used: env[used[1]], variable["value"])
            else:
                env[variable["name"]] = self._secret(**variable["valueFrom"]["secretKeyRef"])
        container = started(name, spec.get("command"), spec.get("args", []), env)
        container.init_commands = [each["command"] for each in pod.get("initContainers", [])]
        ports = {port["name"]: port["containerPort"] for port in spec["ports"]}
        for kind in ("startupProbe", "readinessProbe", "livenessProbe"):
            match spec[kind]:
                case {"httpGet": {"port": port, "path": path}}:
                    container.probes.append(f"http://127.0.0.1:{ports.get(port, port)}{path}")
                case {"grpc": {"port": port}}:
                    container.probes.append(f"grpc://127.0.0.1:{port}")
                case {"exec": {"command": command}}:
                    container.probes.append(command)
        return container

    def _secret(self, name, key):
        """From the generated Secret. One that the operator supplies gives its name and key as the value."""
        for secret in self.of_kind("Secret").values():
            if secret["metadata"]["name"] == name:
                return base64.b64decode(secret["data"][key]).decode()
        return f"{name}.{key}"
