"""A running Scrubjay of either profile, reached through its command, MCP and the SDK."""

import json
import os
import shutil
import subprocess
import sys
import uuid
from functools import cached_property
from pathlib import Path

import psutil

from scrubjay.client.home import Home
from scrubjay.client.launcher import running_server
from scrubjay.client.sdk import Client
from tests.support.agent import Agent
from tests.support.project import Project
from tests.support.waiting import wait_until

COMMAND = shutil.which("scrubjay", path=Path(sys.executable).parent)


class Product:
    def __init__(self, home, env=None, wrapper=()):
        """`wrapper` goes before every command, and so also applies to a server that one of them starts."""
        self.home = Path(home)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("SCRUBJAY_")}
        self.env = {**inherited, "SCRUBJAY_HOME": str(home), **(env or {})}
        self.command = [*wrapper, COMMAND]
        self.is_embedded = "SCRUBJAY_URL" not in self.env

    def run(self, *arguments, stdin=b""):
        """A finished command, whatever its exit status, with its output as text."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.env, input=stdin, capture_output=True
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def cli(self, *arguments, stdin=b""):
        done = self.run(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.cli(*arguments, "--json"))

    def connect(self, *flags):
        return Agent([*self.command, "mcp", *flags], self.env)

    @cached_property
    def agent(self):
        """One connection for every test that needs no other. It restarts a stopped embedded server."""
        return self.connect()

    @property
    def server(self):
        """The embedded server's record. It is started if need be."""
        if not running_server(Home(self.home, self.home)):
            self.cli("status")
        return Home(self.home, self.home).last_server()

    @property
    def url(self):
        return self.server.url if self.is_embedded else self.env["SCRUBJAY_URL"]

    @property
    def key(self):
        if not self.is_embedded:
            return self.env["SCRUBJAY_API_KEY"]
        assert self.server
        return (self.home / "local.key").read_text().strip()

    def rest(self, operation, **arguments):
        with Client(self.url, self.key) as client:
            return client.call(operation, operation.arguments.parse(arguments))

    def new_project(self, folder=None):
        """An empty project or, given a folder, one that is bound to it and indexed."""
        name = f"p{uuid.uuid4().hex[:8]}"
        [created] = self.agent.call("project", command="create", name=name, path=folder and str(folder))[
            "results"
        ]
        project = Project(self, name, created["id"], folder)
        if folder:
            project.settle()
        return project

    def kill(self):
        """`kill -9` the embedded server. The next call starts another."""
        process = psutil.Process(self.server.pid)
        process.kill()
        wait_until(lambda: not process.is_running() or _is_zombie(process))

    def close(self):
        if "agent" in self.__dict__:
            self.__dict__.pop("agent").close()
        if self.is_embedded:
            self.cli("stop")


def _is_zombie(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
