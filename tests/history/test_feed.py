"""The live change feed."""

import json
from contextlib import contextmanager

from tests.history.helpers import save
from tests.teams.team import Holder


@contextmanager
def following(holder, headers=None, **query):
    """Yields an iterator of each event's kind, id and data."""

    def events(lines):
        fields = {}
        for line in lines:
            if line:
                name, _, value = line.partition(": ")
                fields[name] = value
            elif "event" in fields:
                yield fields["event"], fields.get("id"), json.loads(fields["data"])
                fields = {}

    with holder.http.stream("GET", "/api/v1/feed", params=query, headers=headers) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        yield events(reply.iter_lines())


def changes(events, count):
    taken = [next(events) for _ in range(count)]
    assert {kind for kind, _, _ in taken} == {"change"}
    return [(data["action"], data["file_path"]) for _, _, data in taken], [cursor for _, cursor, _ in taken]


def test_the_feed_starts_now_and_resumes_after_any_event(team):
    save(team.owner, "Old.md", "x")
    with following(team.owner) as events:
        assert next(events)[0] == "ready"
        team.put("notes", {"A.md": "a", "B.md": "b"})
        team.owner.call("delete", identifier="A")
        seen, cursors = changes(events, 3)
    assert seen == [("created", "A.md"), ("created", "B.md"), ("deleted", "A.md")]
    with following(team.owner, {"last-event-id": cursors[0]}, cursor="") as events:
        assert changes(events, 2) == (seen[1:], cursors[1:])
        assert next(events)[:2] == ("ready", cursors[2])
    with following(team.owner, cursor="another:7") as events:
        assert next(events)[0] == "restarted"
        assert changes(events, 1)[0] == [("created", "Old.md")]
    for query, status in [({"cursor": "nonsense"}, 400), ({"project": "none"}, 404)]:
        assert team.owner.http.get("/api/v1/feed", params=query).status_code == status


def test_the_feed_keeps_to_the_keys_folders_and_ends_with_the_key(team):
    with following(team.key(folders=["team"])) as events:
        next(events)
        note = save(team.owner, "hr/Plan.md", "x")
        team.owner.call("create_snapshot", name="outside")
        team.owner.call("move", identifier="Plan", destination="team/")
        team.owner.call("delete", identifier="Plan")
        team.owner.call("restore_snapshot", snapshot="outside")
        team.owner.call("move", identifier=note["id"], destination="team/Back.md")
        assert changes(events, 3)[0] == [
            ("created", "team/Plan.md"),
            ("deleted", "team/Plan.md"),
            ("created", "team/Back.md"),
        ]
        team.owner.call("revoke_key", key="agent")
        assert [(kind, data["error"]) for kind, _, data in events] == [("refused", "FORBIDDEN")]


def test_a_server_that_stops_ends_its_feeds_in_good_order(new_home):
    product = new_home()
    project = product.new_project()
    holder = Holder(product.url, product.key)
    with holder.http, following(holder, project=project.id) as events:
        next(events)
        product.cli("stop")
        assert list(events) == []
