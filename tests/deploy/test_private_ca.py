"""Every store's client over TLS, with the environment that the chart gives for a private authority."""

import json
import os
import ssl
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

import certifi
import pytest
import trustme

from devtools.processes import LOOPBACK
from scrubjay.catalog.database import Catalog
from scrubjay.runtime.blobs import open_blobs
from scrubjay.runtime.bus import Message, open_bus
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.settings import Settings
from scrubjay.search.lexical import open_lexical
from scrubjay.search.vectors import open_vectors
from tests.deploy.chart import Rendered
from tests.deploy.containers import STORES
from tests.deploy.loopback import Loopback
from tests.stores.samples import new_id
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.full, pytest.mark.cluster, pytest.mark.timeout(600)]

SHARED = {"existingSecret": "credentials"}
URLS = {
    "postgres": "postgresql://scrubjay@postgres:5432/scrubjay",
    "nats": "tls://scrubjay@nats:4222",
    "minio": "https://minio:9000/notes",
    "meilisearch": "https://meilisearch:7700",
    "qdrant": "https://qdrant:6333",
}
EXTERNAL = SHARED | {"stores": {name: {"mode": "external", "url": url} for name, url in URLS.items()}}
UNUSED = Path("unused")


class Qdrant(BaseHTTPRequestHandler):
    """There is no Qdrant server to fetch. This one agrees to any deletion."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.keys.append(self.headers["api-key"])
        body = json.dumps({"result": {"status": "completed"}, "status": "ok", "time": 0}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def write_certificate(folder, certificate, owner=-1):
    folder.mkdir(parents=True, exist_ok=True)
    certificate.cert_chain_pems[0].write_to_path(folder / "public.crt")
    certificate.private_key_pem.write_to_path(folder / "private.key")
    (folder / "private.key").chmod(0o600)
    os.chown(folder / "private.key", owner, owner)
    return folder / "public.crt", folder / "private.key"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def loopback(authority, tmp_path_factory):
    """The bundled stores with TLS turned on play the external ones."""
    # Meilisearch takes only an RSA key.
    certificate = authority.issue_cert(LOOPBACK, key_type=trustme.KeyType.RSA)
    bundled = Rendered(SHARED).containers()
    servers = {name: bundled[name] for name in STORES if name != "qdrant"}
    hosts = {name: name for name in STORES}
    with closing(Loopback(tmp_path_factory.mktemp("stores"), hosts)) as loopback:
        (loopback.root("search") / "private-ca").mkdir()
        authority.cert_pem.write_to_path(loopback.root("search") / "private-ca/ca.crt")
        for name in ("nats", "minio", "meilisearch"):
            write_certificate(loopback.root(name) / "tmp/certs", certificate)
        public, private = "/tmp/certs/public.crt", "/tmp/certs/private.key"
        servers["nats"].command[-1] += f" --tls --tlscert {public} --tlskey {private}"
        servers["meilisearch"].command += ["--ssl-cert-path", public, "--ssl-key-path", private]
        for name in ("minio", "meilisearch"):
            servers[name].probes = [probe.replace("http:", "https:") for probe in servers[name].probes]
        loopback.start(servers)

        data = loopback.root("postgres") / "postgres/data"
        public, private = write_certificate(data, certificate, data.stat().st_uid)
        with (data / "postgresql.conf").open("a") as settings:
            settings.write(f"ssl = on\nssl_cert_file = '{public.name}'\nssl_key_file = '{private.name}'\n")
        loopback.restart("postgres")
        yield loopback


@pytest.fixture
def qdrant(loopback, authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(LOOPBACK).configure_cert(context)
    with ThreadingHTTPServer((LOOPBACK, int(loopback.moved("qdrant", "6333"))), Qdrant) as server:
        server.socket, server.keys = context.wrap_socket(server.socket, server_side=True), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def search_pod(loopback, values):
    rendered = Rendered(EXTERNAL | values)
    container = rendered.containers()["search"]
    del container.env["SCRUBJAY_EMBED_ADDRESS"]
    with mock.patch.dict(os.environ, loopback.prepare("search", container), clear=True):
        yield Settings()


@pytest.fixture
def trusting(loopback):
    with search_pod(loopback, {"privateCA": {"secret": "authority"}}) as settings:
        yield settings


@pytest.fixture
def doubting(loopback):
    with search_pod(loopback, {}) as settings:
        yield settings


def use_postgres(settings):
    with closing(Catalog(settings.catalog_url, UNUSED)) as catalog, catalog.reading() as connection:
        assert connection.exec_driver_sql("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()").scalar()


def use_minio(settings):
    blobs = open_blobs(settings.blobs_url, UNUSED, settings.blobs_access_key, settings.blobs_secret_key)
    project = new_id()
    checksum, _ = blobs.put_stream(project, [b"A note"])
    assert blobs.get(project, checksum) == b"A note"


def use_meilisearch(settings):
    with closing(open_lexical(settings.lexical_url, UNUSED, settings.lexical_key)) as index:
        assert index.generation(new_id())


def use_qdrant(settings):
    with closing(open_vectors(settings.vectors_url, UNUSED, new_id(), 4, settings.vectors_key)) as index:
        index.remove_project(new_id(), new_id())


@pytest.mark.parametrize("use", [use_postgres, use_minio, use_meilisearch])
def test_a_store_is_trusted_with_the_authority(trusting, use):
    use(trusting)


def test_qdrant_is_trusted_with_the_authority(trusting, qdrant):
    use_qdrant(trusting)
    assert set(qdrant.keys) == {"credentials.qdrant-key"}


@pytest.mark.parametrize("use", [use_postgres, use_minio, use_meilisearch, use_qdrant])
def test_a_store_is_refused_without_it(doubting, qdrant, use):
    with pytest.raises(Unavailable, match="certificate"):
        use(doubting)


def test_nats_is_trusted_with_the_authority(trusting):
    with closing(open_bus(trusting.bus_url)) as bus:
        subscription = bus.subscribe("changed", "test")

        def echo():
            bus.publish("changed", Message(b"hello", {}))
            return subscription.receive(1)

        assert wait_until(echo)[0].data == b"hello"


def test_nats_is_refused_without_it(doubting, caplog):
    with closing(open_bus(doubting.bus_url)):
        wait_until(lambda: "NATS is unavailable" in caplog.text)
    assert "Cert" in caplog.text


@pytest.mark.usefixtures("trusting")
def test_public_authorities_are_still_trusted():
    public, both = (
        ssl.create_default_context(cafile=file) for file in (certifi.where(), os.environ["SSL_CERT_FILE"])
    )
    assert len(both.get_ca_certs()) == len(public.get_ca_certs()) + 1
