"""What the Dockerfile says, and a container as the chart or Compose would start it."""

import json
import shlex
import subprocess
from dataclasses import dataclass, field

from devtools.project import ROOT

SERVICES = ("gateway", "ingest", "parse", "embed", "search")
STORES = ("postgres", "nats", "minio", "meilisearch", "qdrant")


@dataclass
class Container:
    command: list[str]
    env: dict[str, str]
    # Each is a command, an http:// URL or a grpc:// address.
    probes: list[list[str] | str] = field(default_factory=list)
    init_commands: list[list[str]] = field(default_factory=list)


def stages():
    """Each stage of the Dockerfile, as a list of instructions with their arguments."""
    found = []
    for line in (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", " ").splitlines():
        instruction, _, arguments = line.partition(" ")
        if instruction == "FROM":
            found.append([])
        elif found and instruction.isupper():
            found[-1].append((instruction, arguments))
    return found


def image():
    """The image, run with no arguments."""
    last = dict(stages()[-1])
    env = dict(pair.split("=", 1) for pair in shlex.split(last["ENV"]))
    return Container(json.loads(last["ENTRYPOINT"]) + json.loads(last["CMD"]), env)


def started(name, entrypoint, arguments, env):
    """Adds what a container takes from its image."""
    if name in SERVICES:
        return Container((entrypoint or image().command[:1]) + arguments, image().env | env)
    return Container((entrypoint or (["minio"] if name == "minio" else [])) + arguments, env)


def run_smoke_script(env):
    """As it is piped into a gateway's container."""
    script = (ROOT / "deploy/smoke.sh").read_text()
    done = subprocess.run(["sh"], input=script, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "both kinds of search work" in done.stdout
