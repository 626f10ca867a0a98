import os
from contextlib import ExitStack, closing

import pytest

from scrubjay.client.sdk import Client
from scrubjay.client.sync.disk import Disk
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.replica import Policy
from tests.support.product import Product
from tests.support.project import write_files

# Root ignores permissions, unless it gives up these two capabilities.
CAPABILITIES = "-dac_override,-dac_read_search"
AS_A_USER = ["setpriv", f"--bounding-set={CAPABILITIES}", f"--inh-caps={CAPABILITIES}"]


@pytest.fixture
def vault(bound, tmp_path):
    """Binds a folder that holds the given files."""
    return lambda files: bound(write_files(tmp_path / "vault", files))


@pytest.fixture(scope="session")
def restricted(tmp_path_factory):
    """A server that permissions apply to, with a limit of 1 MB on files."""
    wrapper = AS_A_USER if os.name == "posix" and os.geteuid() == 0 else []
    limits = {"SCRUBJAY_MAX_FILE_BYTES": "1000000", "SCRUBJAY_MAX_NOTE_BYTES": "1000000"}
    with closing(Product(tmp_path_factory.mktemp("home"), limits, wrapper)) as product:
        yield product


class Recording:
    """The real client, keeping a list of what it was asked."""

    def __init__(self, client):
        self.client, self.calls = client, []

    def call(self, operation, arguments):
        self.calls.append(operation.name)
        return self.client.call(operation, arguments)

    def upload(self, project, chunks):
        self.calls.append("upload")
        return self.client.upload(project, chunks)

    def download(self, project, checksum):
        self.calls.append("download")
        return self.client.download(project, checksum)


@pytest.fixture
def remote(embedded):
    with Client(embedded.url, embedded.key) as client:
        yield Recording(client)


@pytest.fixture
def unbound(embedded):
    project = embedded.new_project()
    yield project
    project.remove()


@pytest.fixture
def new_engine(remote, unbound, tmp_path):
    """Runs the engine in the test's own process, a step at a time, against the real server."""
    with ExitStack() as cleanup:

        def start(files=None, state="state"):
            (tmp_path / "vault").mkdir(exist_ok=True)
            disk = Disk(write_files(tmp_path / "vault", files or {}))
            engine = Engine(remote, unbound.id, disk, tmp_path / f"{state}.sqlite", Policy())
            return cleanup.enter_context(closing(engine))

        yield start
