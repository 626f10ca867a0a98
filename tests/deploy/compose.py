"""A copy of the Compose files, with the real Compose and no Docker engine."""

import json
import os
import shutil
import subprocess

from devtools.programs import program
from devtools.project import ROOT
from tests.deploy.containers import started

# Stands in for the `docker` command: `up` resolves the file as usual, and starts nothing.
_DOCKER = """#!/bin/sh
case "$2" in
  up) exec "{compose}" config --quiet ;;
  port) echo 127.0.0.1:8000 ;;
  *) shift; exec "{compose}" "$@" ;;
esac
"""


class Compose:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(ROOT / "deploy", folder / "deploy")
        shutil.copytree(ROOT / "charts", folder / "charts")
        shutil.copy(ROOT / "docker-compose.yml", folder)
        (folder / "docker").write_text(_DOCKER.format(compose=program("docker-compose")))
        (folder / "docker").chmod(0o755)

    def run(self, *command, **env):
        env |= {"PATH": f"{self.folder}:{os.defpath}", "HOME": str(self.folder)}
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)

    def up(self):
        done = self.run("deploy/up.sh")
        assert done.returncode == 0, done.stderr
        return dict(line.split("=", 1) for line in (self.folder / ".env").read_text().splitlines())

    def services(self, **env):
        done = self.run("docker", "compose", "config", "--format", "json", **env)
        assert (done.returncode, done.stderr) == (0, "")
        # Its output is a Compose file again, so dollar signs are still doubled.
        return json.loads(done.stdout.replace("$$", "$"))["services"]

    def containers(self, **env):
        containers = {}
        for name, spec in self.services(**env).items():
            container = started(name, spec["entrypoint"], spec["command"] or [], spec.get("environment", {}))
            match spec.get("healthcheck", {}).get("test"):
                case ["CMD", "curl" | "wget", *_, url]:
                    container.probes = [url]
                case ["CMD", "mc", "ready", "local"]:  # which asks this, and is only in the image
                    container.probes = ["http://127.0.0.1:9000/minio/health/cluster"]
                case ["CMD", *command]:
                    container.probes = [command]
            containers[name] = container
        return containers
