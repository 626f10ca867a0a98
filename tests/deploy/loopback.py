"""Runs containers' commands as local processes, with their addresses and paths moved to this machine's."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import certifi
import grpc
import psycopg
from grpc_health.v1 import health_pb2, health_pb2_grpc
from psycopg.errors import DuplicateDatabase

from devtools import postgres
from devtools.processes import LOOPBACK, Launch, Process, answers, free_ports, inherited, start_all
from devtools.programs import program
from tests.deploy.containers import SERVICES, STORES

_PORTS = ("8000", "50051", "9464", "5432", "4222", "8222", "9000", "7700", "6333")
_PUBLIC_ROOTS = "/etc/ssl/certs/ca-certificates.crt"
_MOVED = re.compile(
    rf"(?P<host>[a-z][\w.-]*):(?P<its_port>\d+)\b(?!@)|\b(?P<port>{'|'.join(_PORTS)})\b"
    rf"|(?<![\w/])(?P<path>/(?:data|tmp|private-ca))\b|0\.0\.0\.0|{_PUBLIC_ROOTS}"
)


class Loopback:
    def __init__(self, folder, hosts):
        """`hosts` gives the container behind each host name. Any other name is an error."""
        self._folder, self._hosts = folder, hosts
        self._ports = free_ports((name, port) for name in (*SERVICES, *STORES) for port in _PORTS)
        self._processes, self._launches = {}, {}
        programs = [Path(sys.executable), *map(program, ("nats-server", "minio", "meilisearch", "postgres"))]
        self._path = os.pathsep.join([*(str(each.parent) for each in programs), os.defpath])

    def root(self, name):
        (self._folder / name / "tmp").mkdir(parents=True, exist_ok=True)
        return self._folder / name

    def moved(self, name, text):
        def move(found):
            if found["host"]:
                return f"{LOOPBACK}:{self._ports[self._hosts[found['host']], found['its_port']]}"
            if found["port"]:
                return str(self._ports[name, found["port"]])
            if found["path"]:
                return f"{self.root(name)}{found['path']}"
            return certifi.where() if found[0] == _PUBLIC_ROOTS else LOOPBACK

        return _MOVED.sub(move, text)

    def prepare(self, name, container):
        """Runs its init containers, and returns its environment."""
        for command in container.init_commands:
            subprocess.run([self.moved(name, word) for word in command], check=True)
        env = {key: self.moved(name, value) for key, value in container.env.items()}
        if name in SERVICES:
            # These point into the image. The model comes from this machine's cache.
            for key in ("PATH", "HOME", "SCRUBJAY_MODEL"):
                del env[key]
        return inherited("SCRUBJAY_", "PG") | {"PATH": self._path} | env

    def start(self, containers):
        """All at once, as Kubernetes would. Returns when every probe has passed."""
        for name, container in containers.items():
            self._processes[name] = process = Process(name, self.root(name))
            self._launches[process] = self._launch(name, container)
        start_all(self._launches, seconds=240)

    def restart(self, name):
        self._processes[name].stop()
        start_all(self._launches)

    def close(self):
        for process in self._processes.values():
            process.kill()
        postgres.remove_data(self._folder / "postgres")

    def _launch(self, name, container):
        env = self.prepare(name, container)
        command = [self.moved(name, word) for word in container.command]

        def is_ready():
            return all(self._passes(name, probe, env) for probe in container.probes)

        if name == "postgres":
            return self._postgres(command, env, is_ready)
        return Launch(command, is_ready, env)

    def _postgres(self, command, env, is_ready):
        """Does what the image's entry point does with its variables."""
        port, password = self._ports["postgres", "5432"], env["POSTGRES_PASSWORD"]
        launch = postgres.launch(self.root("postgres"), port, password)

        def has_database():
            if not (launch.is_ready() and is_ready()):
                return False
            login = f"postgresql://{env['POSTGRES_USER']}:{password}@{LOOPBACK}:{port}/postgres"
            with psycopg.connect(login, autocommit=True) as connection, suppress(DuplicateDatabase):
                connection.execute(f"CREATE DATABASE {env['POSTGRES_DB']}")
            return True

        return replace(launch, command=[*launch.command, *command[1:]], is_ready=has_database)

    def _passes(self, name, probe, env):
        if isinstance(probe, list):
            command = [self.moved(name, word) for word in probe]
            return subprocess.run(command, env=env, capture_output=True).returncode == 0
        address = self.moved(name, probe)
        if not address.startswith("grpc://"):
            return answers(address)
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        with grpc.insecure_channel(address[len("grpc://") :], options) as channel, suppress(grpc.RpcError):
            reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=2)
            return reply.status == health_pb2.HealthCheckResponse.SERVING
        return False
