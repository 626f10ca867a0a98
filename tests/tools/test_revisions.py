"""Checksums, request ids and the record of each change."""

import uuid
from concurrent.futures import ThreadPoolExecutor

from scrubjay.api.writing import EDIT

CHANGES = [
    ("write", {"content": "new", "overwrite": True}),
    ("edit", {"command": "append", "content": "more"}),
    ("move", {"destination": "old/"}),
    ("delete", {}),
]


def test_race_create(project, product):
    with product.connect() as rival, ThreadPoolExecutor(2) as pool:
        for title in "ABCDE":
            calls = [
                pool.submit(agent.call, "write", project=project.name, title=title, content=f"by {number}")
                for number, agent in enumerate([product.agent, rival])
            ]
            [winner] = [number for number, call in enumerate(calls) if not call.exception()]
            assert calls[1 - winner].exception().code == "ALREADY_EXISTS"
            assert project.stored(f"{title}.md").endswith(f"by {winner}\n".encode())


def test_race_stale_revision(project, product):
    stale = project.call("write", title="Plan", content="first")["checksum"]
    theirs = product.rest(EDIT, project=project.id, identifier="Plan", command="append", content="theirs")
    current = theirs.checksum
    for tool, arguments in CHANGES:
        refusal = project.refused(
            "REVISION_CONFLICT", tool, identifier="Plan", expected_checksum=stale, **arguments
        )
        assert refusal.body["current_checksum"] == current
        current = project.call(tool, identifier="Plan", expected_checksum=current, **arguments).get(
            "checksum"
        )


def test_a_repeated_request_is_applied_once_and_every_revision_has_its_author(project):
    project.call("write", title="Plan", content="first")
    for tool, arguments in CHANGES:
        call = {"identifier": "Plan", "request_id": uuid.uuid4().hex, **arguments}
        assert project.call(tool, **call) == project.call(tool, **call)
    assert [(each.version, each.action, each.author) for each in project.revisions()] == [
        (version, action, "admin")
        for version, action in enumerate(["created", "updated", "updated", "moved", "deleted"], 1)
    ]


def test_a_repeat_gets_the_first_reply_whatever_has_happened_since(project):
    project.put({"a/Plan.md": ""})
    call = {"identifier": "Plan", "command": "append", "content": "x", "request_id": "once"}
    first = project.call("edit", **call, metadata={"a": 1, "b": 2})
    project.put({"b/Plan.md": ""})
    assert project.call("edit", **call, metadata={"b": 2, "a": 1}) == first


def test_a_request_id_belongs_to_one_change_and_a_refusal_does_not_use_it_up(project):
    project.refused("NOT_FOUND", "delete", identifier="A", request_id="mine")
    project.call("write", title="A", content="x", request_id="mine")
    assert (
        "mine"
        in project.refused("INVALID_ARGUMENT", "write", title="B", content="x", request_id="mine").message
    )
    project.refused("INVALID_ARGUMENT", "delete", identifier="A", request_id="mine")
