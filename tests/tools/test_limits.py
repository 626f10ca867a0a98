"""Each limit, at it and past it."""

import itertools
from contextlib import closing

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.journal import COMMIT
from scrubjay.client.sdk import Client
from scrubjay.client.sockets import socket_to
from tests.conftest import PROFILES
from tests.support.product import Product
from tests.support.waiting import wait_until

MB = 1024 * 1024


def nested(levels):
    return {"k": nested(levels - 1)} if levels else "leaf"


def upload(project, path, chunks):
    with Client(project.product.url, project.product.key) as client:
        blob = client.upload(project.id, chunks)
    change = {"action": "put", "path": path, "checksum": blob.checksum}
    return project.product.rest(COMMIT, project=project.id, changes=[change]).outcomes[0]


def test_limit_arguments(project):
    project.put({"A.md": "line\n" * 12})
    for tool, arguments, valid in [
        ("context", {"identifier": "A", "depth": 99}, "1 to 5"),
        ("context", {"identifier": "A", "depth": 6}, "1 to 5"),
        ("context", {"identifier": "A", "max_related": 101}, "0 to 100"),
        ("list", {"page_size": 0}, "1 to 100"),
        ("list", {"page_size": 101}, "1 to 100"),
        ("list", {"page": 0}, "from 1"),
        ("project", {"command": "recent", "page_size": -1}, "1 to 100"),
        ("read", {"identifier": "A", "start_line": 900}, "1 to 12"),
    ]:
        assert valid in project.refused("INVALID_ARGUMENT", tool, **arguments).message
    assert project.context("A", depth=5, page_size=100, max_related=100)["related"] == []


@pytest.mark.parametrize(
    ("files", "backlinks"),
    [(130, 130), pytest.param(10_000, 3_000, marks=[pytest.mark.full, pytest.mark.timeout(900)])],
)
def test_limit_output(project, files, backlinks):
    project.put({"Hub.md": "", **{f"many/{n}.md": "[[Hub]]" * (n < backlinks) for n in range(files)}})
    reply = project.call("context", identifier="Hub")
    [hub] = reply["results"]
    assert (len(hub["backlinks"]), len(hub["related"]), reply["has_more"]) == (100, 10, True)
    assert "partial" in reply["warnings"][-1]
    assert "next page" in reply["warnings"][-1]
    last = project.context("Hub", page=-(-backlinks // 100))
    assert (len(last["backlinks"]), last["partial"]) == (backlinks % 100 or 100, ["related"])
    listing = project.text("list", path="many").splitlines()
    assert (len(listing), listing[-1]) == (51, "More results: ask for page=2.")


@pytest.fixture(params=PROFILES)
def without_encoder(request, new_home, tmp_path_factory):
    """A server of the test's own. Encoding would take most of the time, and no test here waits for it."""
    from devtools.cluster import Cluster

    settings = {"SCRUBJAY_MODEL": str(tmp_path_factory.mktemp("no-model"))}
    if request.param == "embedded":
        yield new_home(env=settings)
        return
    with (
        Cluster(tmp_path_factory.mktemp("cluster"), settings) as servers,
        closing(Product(tmp_path_factory.mktemp("home"), servers.client_env)) as product,
    ):
        yield product


@pytest.mark.full
@pytest.mark.timeout(1800)
def test_limit_bulk(without_encoder):
    project = without_encoder.new_project()
    project.put({f"all/{n // 100}/{n}.md": f"word{n}\n" for n in range(40_000)})
    project.wait_for_keywords(1200)
    assert project.found("word39999") == ["all/399/39999.md"]
    assert len(project.call("delete", path="all", recursive=True)["deleted"]) == 40_000
    wait_until(lambda: not project.status().pending["parse"], 500)
    assert (project.found("word39999"), project.paths()) == ([], [])
    project.remove()


def test_limit_pathological_note(project):
    aliases = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 11))
    odd = {"Bomb.md": f"---\na0: &a0 x\n{aliases}---\n", "Open.md": "[" * 100_000, "Long.md": "x" * 80_000}
    project.put({**odd, "Fine.md": "celeriac\n"})
    project.wait_for_keywords()
    assert project.found("celeriac") == ["Fine.md"]
    assert [problem.file_path for problem in project.status().problems] == ["Bomb.md"]
    for path, text in odd.items():
        assert project.call("read", identifier=path)["content"] == text
    project.refused("TOO_LARGE", "write", title="Again", content=odd["Bomb.md"])


def test_a_note_cannot_be_made_to_pass_its_limit(project):
    project.put({"A.md": "a" * 10_000})
    over = "x" * (10 * MB + 1)
    multiply = {"command": "find_replace", "find_text": "a", "expected_replacements": 10_000}
    for tool, arguments in [
        ("write", {"title": "B", "content": over}),
        ("edit", {"identifier": "A", "content": over[:MB], **multiply}),
    ]:
        assert "10,485,760" in project.refused("TOO_LARGE", tool, **arguments).message


@pytest.mark.full
def test_a_note_may_be_as_large_as_its_limit(project):
    text = ("x".ljust(1022) + "\n\n") * (10 * 1024)
    assert upload(project, "Big.md", [text.encode()]).error is None
    assert project.call("read", identifier="Big")["content"] == text
    assert upload(project, "Over.md", [text.encode(), b"x"]).error == "TOO_LARGE"
    project.refused("TOO_LARGE", "edit", identifier="Big", command="append", content="x")
    project.refused("TOO_LARGE", "write", title="Huge", content=text * 2)


@pytest.mark.full
def test_a_file_is_streamed_up_to_its_limit(product):
    project, chunk = product.new_project(), bytes(range(256)) * 4096
    stored = upload(project, "big.bin", itertools.repeat(chunk, 200))
    with Client(product.url, product.key) as client:
        assert sum(map(len, client.download(project.id, stored.checksum))) == 200 * MB
    with pytest.raises(Refusal, match="209,715,200") as caught:
        upload(project, "over.bin", [*itertools.repeat(chunk, 200), b"x"])
    assert caught.value.code == "TOO_LARGE"
    project.remove()


def test_an_upload_that_declares_too_much_is_refused_unsent(project):
    headers = {"authorization": f"Bearer {project.product.key}", "content-length": str(200 * MB + 1)}
    with closing(socket_to(project.product.url)) as socket:
        socket.request("PUT", f"/api/v1/blobs?project={project.id}", headers=headers)
        socket.sock.settimeout(60)
        with socket.getresponse() as response:
            assert (response.status, b"209,715,200" in response.read()) == (413, True)


def test_frontmatter_is_limited_in_size_and_depth(project):
    fits = "k: " + "v" * (256 * 1024 - 4) + "\n"
    project.put({"Full.md": f"---\n{fits}---\n"})
    assert list(project.call("read", identifier="Full", include_content=False)["frontmatter"]) == ["k"]
    more = {"identifier": "Full", "command": "find_replace", "find_text": "k:", "content": "kk:"}
    assert "262,144" in project.refused("TOO_LARGE", "edit", **more).message
    project.refused("TOO_LARGE", "write", title="Wide", content="", metadata={"k": "é" * 200_000})
    project.call("write", title="Deep", content="", metadata=nested(32))
    assert (
        "32" in project.refused("TOO_LARGE", "write", title="Deeper", content="", metadata=nested(33)).message
    )


def test_a_query_is_limited(project):
    project.put({"A.md": "leek\n"})
    assert project.found("leek " * 800) == ["A.md"]
    assert "4,000" in project.refused("TOO_LARGE", "search", query="leek " * 800 + "x").message


def test_a_path_is_limited(project):
    # Varied letters, so that a database cannot fit the path into an index by compressing it.
    letters = (chr(0x4E00 + n * 7919 % 20_000) for n in itertools.count())
    folder = "/".join("".join(itertools.islice(letters, 83)) for _ in range(4))
    path = f"{folder}/{'n' * 21}.md"
    assert len(path.encode()) == 1024
    assert project.call("write", identifier=path, content=f"[[{path}]]")["file_path"] == path
    longer = path.replace(".md", "n.md")
    assert "1,024" in project.refused("TOO_LARGE", "write", identifier=longer, content="").message
    project.refused("TOO_LARGE", "move", identifier=path, destination=longer)
    assert "255" in project.refused("TOO_LARGE", "write", identifier=f"{'n' * 253}.md", content="").message
