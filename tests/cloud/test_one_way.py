"""push, pull, upload, check and prune."""

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.client.sync import one_way
from scrubjay.client.sync.choices import OnConflict
from scrubjay.client.sync.files import checksum_of
from scrubjay.client.sync.names import conflict_copy
from tests.cloud.helpers import on_server, one_profile
from tests.support.laptop import actions

pytestmark = one_profile

OLD = ["clash.md", "mine.md", "theirs.md", "off here.md", "off there.md", "renamed.md"]
COPY = conflict_copy("clash.md", checksum_of(b"ann\n"))


@pytest.fixture
def apart(ann, bob, shared):
    """Ann's folder and the server have changed in every way since they were in step."""
    ann.synced({name: f"old {name}\n" for name in OLD})
    bob.synced()
    (bob.folder / "off there.md").unlink()
    bob.synced(dict.fromkeys(["clash.md", "theirs.md", "new there.md"], "bob\n"))
    (ann.folder / "off here.md").unlink()
    (ann.folder / "renamed.md").rename(ann.folder / "new name.md")
    ann.write(dict.fromkeys(["clash.md", "mine.md", "new here.md"], "ann\n"))
    return ann.files(), on_server(shared)


@pytest.mark.parametrize("command", [one_way.push, one_way.pull])
def test_a_conflict_stops_everything(command, apart, ann, shared):
    with pytest.raises(Refusal, match="--on-conflict") as caught:
        command(ann.target(), OnConflict.FAIL, dry_run=False)
    assert caught.value.details == {"conflicts": ["clash.md"]}
    assert (ann.files(), on_server(shared)) == apart


@pytest.mark.parametrize(
    ("choice", "outcome"),
    [("keep-local", {"clash.md": "ann\n"}), ("keep-cloud", {}), ("keep-both", {COPY: "ann\n"})],
)
def test_push(choice, outcome, apart, ann, shared):
    here, there = apart
    foretold = one_way.push(ann.target(), OnConflict(choice), dry_run=True)
    assert on_server(shared) == there
    assert actions(one_way.push(ann.target(), OnConflict(choice), dry_run=False)) == actions(foretold)
    sent = {name: here[name] for name in ("mine.md", "new here.md", "new name.md")}
    assert (ann.files(), on_server(shared)) == (here, there | sent | outcome)


@pytest.mark.parametrize(
    ("choice", "outcome"),
    [
        ("keep-local", {}),
        ("keep-cloud", {"clash.md": "bob\n"}),
        ("keep-both", {"clash.md": "bob\n", COPY: "ann\n"}),
    ],
)
def test_pull(choice, outcome, apart, ann, shared):
    here, there = apart
    foretold = one_way.pull(ann.target(), OnConflict(choice), dry_run=True)
    assert ann.files() == here
    assert actions(one_way.pull(ann.target(), OnConflict(choice), dry_run=False)) == actions(foretold)
    taken = {name: there[name] for name in ("theirs.md", "new there.md", "off here.md", "renamed.md")}
    assert (ann.files(), on_server(shared)) == (here | taken | outcome, there)
    ann.synced()
    assert ann.files() == on_server(shared)


def test_check_names_each_difference_and_changes_nothing(apart, ann, shared):
    assert {each.file_path: each.difference for each in one_way.check(ann.target()).differences} == {
        "clash.md": "both-changed",
        "mine.md": "newer-local",
        "theirs.md": "newer-cloud",
        **dict.fromkeys(["new here.md", "new name.md", "off there.md"], "only-local"),
        **dict.fromkeys(["new there.md", "off here.md", "renamed.md"], "only-cloud"),
    }
    assert (ann.files(), on_server(shared)) == apart
    ann.synced()
    assert one_way.check(ann.target()).differences == []


def test_upload_binds_nothing_and_takes_one_file(ann, shared):
    ann.write({"a.md": "a\n", "b.md": "b\n", "server.pem": "secret"})
    one_way.upload(ann.target(), "a.md", OnConflict.FAIL, dry_run=False)
    with pytest.raises(Refusal, match="is ignored"):
        one_way.upload(ann.target(), "server.pem", OnConflict.FAIL, dry_run=False)
    with pytest.raises(Refusal, match=r"both sides changed a\.md"):
        one_way.upload(ann.write({"a.md": "edited\n"}).target(), "", OnConflict.FAIL, dry_run=False)
    assert on_server(shared) == {"a.md": "a\n"}
    assert not (ann.place / "home").exists()


def test_prune_spares_a_file_that_changed_after_it_was_shown(ann, shared):
    ann.synced({"a.md": "a\n", "private/b.md": "b\n", "private/c.md": "c\n"})
    before = ann.write({".scrubjayignore": "private/\n"}).files()

    def confirm(paths):
        assert paths == ["private/b.md", "private/c.md"]
        return shared.call("edit", identifier="private/c.md", command="append", content="more")

    report = one_way.prune(ann.target(), confirm, dry_run=False)
    assert [problem.file_path for problem in report.failed] == ["private/c.md"]
    assert (set(on_server(shared)), ann.files()) == ({"a.md", "private/c.md"}, before)
    (ann.folder / ".scrubjayignore").unlink()
    assert ("upload", "private/b.md") in ann.synced()
