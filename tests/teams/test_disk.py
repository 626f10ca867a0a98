"""A remote caller cannot turn the server on its own disk, or on the network."""

from contextlib import closing

import pytest

from tests.support.project import read_files, write_files
from tests.support.web import serving
from tests.teams.team import Team, encoded


@pytest.fixture
def vault(embedded, tmp_path):
    """A team's project that the server's own user has bound to a folder."""
    hidden = {".env": "quince", ".gitignore": "drafts/\n", "drafts/Secret.md": "quince"}
    folder = write_files(tmp_path / "vault", {"A.md": "leek"} | hidden)
    (folder / "out").symlink_to(write_files(tmp_path / "outside", {"Private.md": "quince"}))
    with closing(Team(embedded)) as team:
        embedded.cli("project", "add", f"{team.name}/notes", folder)
        yield team, folder


def test_no_key_binds_a_folder(team, tmp_path):
    team.project("notes")
    assert team.owner.refused("project", command="create", name="x", path=str(tmp_path)) == "FORBIDDEN"
    assert team.owner.refused("bind_folder", project="notes", path=str(tmp_path)) == "FORBIDDEN"


def test_no_write_brings_hidden_files_of_a_bound_folder_in(vault, tmp_path):
    team, folder = vault
    before = read_files(folder)
    rules = {".scrubjayignore": "!.env\n!drafts/\n", "drafts/.bmignore": "!*\n", ".gitignore": ""}
    puts = [{"action": "put", "path": path, "content": encoded(text)} for path, text in rules.items()]
    replies = [team.owner.post("commit", changes=puts), team.owner.post("rescan")]
    team.owner.call("write", identifier="Rules.md", content="!.env")
    replies.append(team.owner.post("move", identifier="Rules.md", destination=".bmignore"))
    for path in ("drafts/Secret.md", "out/Private.md", ".env", str(tmp_path / "outside/Private.md")):
        replies.append(team.owner.post("edit", identifier=path, command="append", content="x"))
        replies.append(team.owner.post("move", path=path, destination="Taken.md"))
    team.product.cli("status", "--wait")
    for entry in team.owner.call("list", glob="**")["results"]:
        replies.append(team.owner.post("read", identifier=entry["id"]))
    assert [reply.text for reply in replies if "quince" in reply.text] == []
    assert before.items() <= read_files(folder).items()


def test_no_reply_tells_where_the_folder_is(vault):
    team, folder = vault
    replies = [team.owner.post("status"), team.owner.post("project", command="list")]
    folder.rename(folder.with_name("unmounted"))
    replies.append(team.owner.post("write", title="B", content="x"))
    replies.append(team.owner.post("remove_project", project="notes", delete_notes=True))
    assert [reply.text for reply in replies if reply.is_error or str(folder.parent) in reply.text] == []


def test_no_url_in_an_argument_or_a_note_is_fetched(team):
    fetched = []
    with serving(lambda path, *_: fetched.append(path)) as url:
        team.project("notes", {"A.md": f"![a]({url}/a.png) [[{url}/b]] <img src='{url}/c'>\n"})
        assert team.owner.refused("read", identifier=f"{url}/d.md") == "NOT_FOUND"
        assert team.owner.refused("project", command="create", name="x", path=url) == "FORBIDDEN"
        assert team.owner.http.get(team.owner.call("create_share", identifier="A")["url"]).status_code == 200
        team.settle()
        assert fetched == []
