"""What a sync reads and asks for."""

import sys
import threading

import pytest

from scrubjay.api.errors import Refusal
from tests.cloud.helpers import on_server, one_profile, relayed
from tests.folders.helpers import notes

_listeners = []
sys.addaudithook(lambda event, given: event == "open" and [each.append(str(given[0])) for each in _listeners])


def opened_by(work, laptop):
    """The folder's files that Python opened, by whatever call."""
    _listeners.append(opened := [])
    try:
        work()
    finally:
        _listeners.remove(opened)
    return {path for path in opened if path.startswith(str(laptop.folder)) and path.endswith(".md")}


@one_profile
@pytest.mark.parametrize("count", [30, pytest.param(10_000, marks=pytest.mark.full)])
def test_unchanged_files_cost_no_read_and_three_requests(count, shared, laptop):
    with relayed(shared.product.url) as line:
        ann = laptop(shared, line.url)
        assert len(ann.synced(notes(count // 2, "a/") | notes(count // 2, "b/"))) == count
        line.requests.clear()
        assert opened_by(ann.synced, ann) == set()
        assert line.requests == ["project", "whoami", "changes"]

        ann.write({"a/note 1.md": "edited\n"})
        assert opened_by(ann.synced, ann) == {str(ann.folder / "a/note 1.md")}
        assert line.requests.count("commit") == 1


@one_profile
def test_files_come_down_together_and_only_when_they_changed(ann, shared, laptop):
    ann.synced(notes(16))
    with relayed(shared.product.url) as line:
        bob, together = laptop(shared, line.url), threading.Barrier(8)
        # No download is answered until seven others have been asked for.
        line.on_answer = lambda: line.requests[-1].startswith("blobs") and together.wait(60)
        bob.synced()
        assert sum(request.startswith("blobs") for request in line.requests) == 16
        assert bob.files() == on_server(shared)

        line.on_answer, line.requests = lambda: None, []
        assert opened_by(bob.synced, bob) == set()
        (ann.folder / "note 1.md").rename(ann.folder / "first.md")
        (ann.folder / "note 2.md").rename(ann.folder / "second.md")
        ann.synced()
        assert len(bob.synced()) == 2
        assert set(line.requests) == {"project", "whoami", "changes"}


@one_profile
def test_a_sync_that_was_cut_off_does_not_start_again(ann, shared, laptop):
    ann.synced({f"{number}.bin": f"\0{number}" for number in range(120)})
    with relayed(shared.product.url) as line:
        bob = laptop(shared, line.url)
        line.on_answer = lambda: setattr(line, "is_up", not any(bob.folder.iterdir()))
        with pytest.raises(Refusal, match="cannot be reached"):
            bob.sync()
        line.is_up, line.on_answer, line.requests = True, lambda: None, []
        assert len(bob.synced()) == sum(request.startswith("blobs") for request in line.requests) == 20
