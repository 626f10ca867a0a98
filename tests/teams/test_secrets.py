"""A note's secrets stay in its file, and reach nothing that is derived from it."""

import json
from contextlib import closing

import pytest
from sqlalchemy import select

from scrubjay.catalog import tables
from scrubjay.catalog.database import Catalog
from scrubjay.notes.paths import slugify
from scrubjay.notes.secrets import MASK
from tests.support.agent import Refused
from tests.support.product import Product
from tests.support.project import Project, write_files
from tests.support.secrets import KEY_LINES, SAMPLES, key_block, noise
from tests.support.waiting import wait_until
from tests.support.web import serving

NAMED = {
    place: "gh" + f"p_{noise(36)}" for place in ("title", "permalink", "property", "link", "heading", "item")
}
LINES = [
    "---",
    f"permalink: ops/{NAMED['permalink']}",
    f"deploy: {NAMED['property']}",
    "---",
    f"# Access {NAMED['heading']}",
    *(text for _, line, secret in SAMPLES for text in (line.format(secret), "")),
    *key_block(),
    "",
    f"- [fact] The heron job signs in with {NAMED['item']} #{NAMED['item']} ({NAMED['item']})",
    f"- [ ] Rotate {NAMED['item']} for the heron job",
    f"- uses [[{NAMED['link']}]]",
    f"- uses [[Heron {NAMED['title']}]]",
    "",
    "Marmalade is kept in the cellar.",
]
NOTE = "\r\n".join(LINES)
SECRETS = [*(secret for *_, secret in SAMPLES), *KEY_LINES, *NAMED.values()]
DERIVED = (tables.properties, tables.passages, tables.observations, tables.tasks, tables.vocabulary)


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    """A cluster of this module's own, to read its catalog and its fullest logs."""
    from devtools.cluster import Cluster

    with Cluster(tmp_path_factory.mktemp("cluster"), {"SCRUBJAY_LOG_LEVEL": "DEBUG"}) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, servers):
    with closing(Product(tmp_path_factory.mktemp("home"), servers.client_env)) as product:
        yield product


def leaked(*texts):
    """A part of a secret counts, and so does one in lower case or as a slug."""
    said = str(texts).lower()
    return [each for each in SECRETS if each[-10:].lower() in said or slugify(each)[-14:] in said]


def planted(project):
    project.put({"Access.md": NOTE})
    project.call(
        "write", title=f"Heron {NAMED['title']}", directory="ops", content="The heron job. [[Access]]"
    )
    assert project.settle().problems == []
    return project


def test_a_note_is_stored_whole_and_found_by_its_other_words_only(project):
    planted(project)
    assert project.stored("Access.md") == NOTE.encode()
    assert all(secret in project.text("read", identifier="Access.md") for secret in KEY_LINES)
    for arguments in ({}, {"lines": 0}):
        [hit] = project.call("search", query="marmalade", mode="text", **arguments)["results"]
        assert (hit["start_line"], hit["text"]) == (len(LINES), LINES[-1])

    assert [secret for secret in SECRETS if project.found(secret) or project.found(f'"{secret[-10:]}"')] == []
    reply = project.call("search", query=NAMED["item"])
    assert (reply["results"], reply["confidence"]) == ([], "none")
    assert "holds a secret" in reply["warnings"][0]
    assert "Access.md" in project.found(f"marmalade {NAMED['item']}")


def test_no_reply_holds_a_secret(product, project):
    planted(project)
    searches = [
        *({"query": "heron", "mode": mode} for mode in ("hybrid", "text", "semantic", "title")),
        *(
            {"query": "heron uses", "items": each}
            for each in ("passages", "observations", "tasks", "relations")
        ),
        {"query": "*", "mode": "permalink"},
        {"query": "", "items": "passages", "page_size": 100},
        {"query": f"heron {NAMED['item']}", "lines": 20},
        {"query": "use private key", "lines": 20},
    ]
    calls = [
        *(("search", {"explain": True, **arguments}) for arguments in searches),
        ("context", {"identifier": "*"}),
        ("find", {"fields": ["title", "permalink", "deploy"]}),
    ]
    for tool, arguments in calls:
        reply = project.text(tool, output_format="text", **arguments), project.call(tool, **arguments)
        assert MASK in str(reply), arguments
        assert leaked(reply) == [], arguments

    [hit] = project.call("search", query="heron", mode="title")["results"]
    assert (hit["file_path"], hit["permalink"]) == (f"ops/Heron {MASK}.md", MASK)
    for identifier in ("Access.md", hit["id"]):
        chunks = product.cli("inspect", "chunks", identifier, "--project", project.name, "--json")
        assert "heron job" in chunks
        assert leaked(chunks) == []
    with pytest.raises(Refused, match="Near names") as refused:
        project.call("context", identifier=f"Heron {NAMED['title'][:24]}")
    assert leaked(refused.value.body) == []

    titles = (f"Heron {number}" for number in range(1000))
    twin = {"content": "The heron job. [[Access]]", "directory": "twins"}

    def similar_to_a_twin():
        """A write does not wait for a slow lookup."""
        written = project.call("write", title=next(titles), **twin)
        project.call("delete", identifier=written["id"])
        return [note for note in written["similar_notes"] if note["id"] == hit["id"]]

    assert leaked(wait_until(similar_to_a_twin)) == []


def test_the_catalogs_derived_tables_and_the_logs_hold_no_secret(request, product, project):
    planted(project).found(f"heron {NAMED['item']}", "hybrid")
    url, logs = None, [product.home / "server.log"]
    if not product.is_embedded:
        servers = request.getfixturevalue("servers")
        url, logs = servers.env["SCRUBJAY_CATALOG_URL"], servers.logs.values()
    with (
        closing(Catalog(url, product.home / "data" / "catalog.db")) as catalog,
        catalog.reading() as connection,
    ):
        for table in DERIVED:
            rows = connection.execute(select(table).where(table.c.project_id == project.id)).all()
            assert rows, table.name
            assert leaked([tuple(row) for row in rows]) == [], table.name
    written = "".join(log.read_text() for log in logs)
    assert "listening" in written
    assert leaked(written) == []


def test_doctor_says_where_each_secret_is(product, project):
    project.put({"Access.md": NOTE, "Many.md": f"{NAMED['item']}\n" * 150, "Clean.md": "Nothing to hide."})
    project.settle()
    said = product.run("doctor", "--project", project.name).stdout
    assert leaked(said) == []
    findings = product.json("doctor", "--project", project.name)["findings"]
    reasons = {finding["file_path"]: finding["problem"] for finding in findings}
    assert [*reasons] == ["Access.md", "Many.md"]
    places = [(LINES.index(line.format(secret)) + 1, kind) for kind, line, secret in SAMPLES]
    for line, kind in [*places, (LINES.index(KEY_LINES[0]) + 1, "private-key")]:
        assert f"line {line} ({kind})" in reasons["Access.md"]
    assert reasons["Many.md"].count("github-token") == 100


def test_a_remote_encoder_is_sent_no_secret(new_home):
    sent = []

    def encode(_path, _headers, body):
        texts = json.loads(body)["input"]
        sent.extend(texts)
        data = [{"index": index, "embedding": [1, len(text)]} for index, text in enumerate(texts)]
        return 200, json.dumps({"data": data}).encode()

    with serving(encode) as url:
        product = new_home(env={"SCRUBJAY_ENCODER": "openai", "SCRUBJAY_ENCODER_URL": url})
        project = planted(product.new_project())
        project.found(f"egret AND {NAMED['item']} OR heron", "hybrid")
        project.found(f"egret {LINES[5]}", "hybrid")
        # The opening that is encoded to find similar notes would end inside this secret.
        project.call("write", title="Stork", content=f"{'a ' * 105}{NAMED['item']}")
        wait_until(lambda: sum(text.startswith("Stork: ") for text in sent) > 1)
        project.settle()
    assert f"egret Use {MASK} from now on." in sent
    assert any("Marmalade" in text for text in sent)
    assert leaked(sent) == []
    assert NAMED["item"][:12] not in str(sent)


def test_a_folders_credential_files_stay_behind_unless_asked_for(product, tmp_path):
    files = dict.fromkeys([".env", "id_rsa", "tls/server.pem", "secrets.yaml", "secrets.md", "Talk.key"], "x")
    rules = {".gitignore": "!id_rsa\n", ".scrubjayignore": "!Talk.key\n"}
    name = f"p{noise(8).lower()}"
    product.cli("project", "add", name, write_files(tmp_path / "folder", files | rules))
    project = Project(product, name, name, None)
    try:
        assert project.paths() == ["Talk.key", "secrets.md"]
    finally:
        project.remove()
