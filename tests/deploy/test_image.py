"""The Dockerfile's build stage, run in a folder, and a server from what it made."""

import os
import re
import shutil
import subprocess
import sys
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pathspec
import pytest
from packaging.utils import canonicalize_name

from devtools.processes import LOOPBACK, Launch, Process, answers, free_ports, inherited, start_all
from devtools.project import LOCK, ROOT
from tests.deploy.containers import image, run_smoke_script, stages

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

PREFIX = "/opt/scrubjay"
# With its patterns anchored, as they are, .dockerignore reads as a .gitignore does.
IGNORED = pathspec.GitIgnoreSpec.from_lines(
    re.sub(r"^(!?)(?=[\w*])", r"\1/", line) for line in (ROOT / ".dockerignore").read_text().splitlines()
)


def left_out_of_the_context(folder, names):
    def is_ignored(path):
        return IGNORED.match_file(path.relative_to(ROOT).as_posix() + ("/" if path.is_dir() else ""))

    return [name for name in names if is_ignored(ROOT / folder / name)]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    context = shutil.copytree(
        ROOT, tmp_path_factory.mktemp("docker") / "context", ignore=left_out_of_the_context
    )
    prefix, source = tmp_path_factory.mktemp("opt") / "scrubjay", tmp_path_factory.mktemp("src")
    env = inherited("SCRUBJAY_", "PYTHONPATH") | {"SCRUBJAY_HOME": str(source / "home")}
    for instruction, arguments in stages()[0]:
        if instruction == "ARG":
            env.update([arguments.split("=")])
        elif instruction == "COPY":
            *names, target = arguments.split()
            for name in names:
                (shutil.copytree if (context / name).is_dir() else shutil.copy)(
                    context / name, source / target
                )
        elif instruction == "RUN":
            step = re.sub(r"^--mount=\S+ ", "", arguments).replace(PREFIX, str(prefix))
            step = re.sub(r"^python ", '"$0" ', step)
            subprocess.run(["sh", "-c", step, sys.executable], cwd=source, env=env, check=True)
        else:
            assert instruction == "WORKDIR"
    # The last stage copies only the prefix.
    shutil.rmtree(source)
    return prefix


@pytest.fixture
def proxy():
    """Notes what is asked of it, and passes nothing on."""

    class Note(StreamRequestHandler):
        def handle(self):
            server.asked.append(self.rfile.readline())

    with ThreadingTCPServer((LOOPBACK, 0), Note) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_passwords_stay_out_of_the_build():
    assert left_out_of_the_context(".", [".env", "settings.env", "pyproject.toml"]) == [
        ".env",
        "settings.env",
    ]


def test_it_holds_the_cluster_extra_at_the_locked_versions(prefix):
    def pins(text):
        return {
            (canonicalize_name(name), version)
            for name, version in re.findall(r"^([\w.-]+)==(\S+)", text, re.M)
        }

    frozen = pins(
        subprocess.check_output([prefix / "bin/pip", "freeze"], env=inherited("PYTHONPATH"), text=True)
    )
    assert frozen <= pins(LOCK.read_text())
    assert {"psycopg", "nats-py", "minio", "qdrant-client", "pypdfium2"} <= {name for name, _ in frozen}


def test_it_searches_by_meaning_with_no_download_and_no_write_to_itself(prefix, proxy, tmp_path):
    def files():
        return {path: path.lstat().st_mtime_ns for path in prefix.rglob("*")}

    before, container, port = files(), image(), free_ports(["http"])["http"]
    env = {name: value.replace(PREFIX, str(prefix)) for name, value in container.env.items()} | {
        "PATH": container.env["PATH"].replace(PREFIX, str(prefix)).replace("$PATH", os.defpath),
        "HOME": str(tmp_path / "tmp"),
        "SCRUBJAY_HOME": str(tmp_path / "data"),
        "SCRUBJAY_HOST": LOOPBACK,
        "SCRUBJAY_PORT": str(port),
        "SCRUBJAY_ADMIN_KEY": "for-this-test",
        "ALL_PROXY": f"http://{LOOPBACK}:{proxy.server_address[1]}",
    }
    url, server = f"http://{LOOPBACK}:{port}", Process("scrubjay", tmp_path)
    try:
        start_all({server: Launch(container.command, lambda: answers(f"{url}/readyz"), env)})
        run_smoke_script(env | {"NO_PROXY": LOOPBACK})
    finally:
        server.stop()
    assert (proxy.asked, server.exit_code) == ([], 0)
    assert files() == before
