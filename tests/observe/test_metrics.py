import pytest

from scrubjay.api.keys import CREATE_KEY
from scrubjay.api.shares import CREATE_SHARE
from tests.support.waiting import wait_until

CALLS = "scrubjay_operations_total"


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [({"identifier": "Beds"}, "OK"), ({"identifier": "Shed"}, "NOT_FOUND"), ({}, "INVALID_ARGUMENT")],
)
def test_a_call_is_counted_and_timed_once_under_its_face_and_outcome(garden, http, port, arguments, outcome):
    arguments = {"project": garden.name, **arguments}
    for face, call in {
        "mcp": lambda: garden.product.agent.result("read", **arguments),
        "rest": lambda: http.post("/api/v1/read", json=arguments),
    }.items():
        counted = port.watch(CALLS, face=face, operation="read", outcome=outcome)
        timed = port.watch("scrubjay_operation_seconds_count", face=face, operation="read")
        in_all = port.watch(CALLS)
        call()
        assert (counted(), timed(), in_all()) == (1, 1, 1)


def test_a_refusal_between_services_is_counted_under_its_code(garden, port):
    refused = port.watch("scrubjay_grpc_calls_total", method="IngestService/Read", outcome="NOT_FOUND")
    assert garden.product.agent.result("read", project=garden.name, identifier="Shed")["isError"]
    assert refused() == 1


@pytest.mark.parametrize(
    ("path", "headers", "face", "status", "outcome"),
    [
        ("/mcp", {"authorization": ""}, "mcp", 401, "UNAUTHENTICATED"),
        ("/api/v1/list", {"authorization": "Bearer wrong"}, "rest", 401, "UNAUTHENTICATED"),
        ("/api/v1/list", {"origin": "https://elsewhere.example"}, "rest", 403, "FORBIDDEN"),
        ("/projects", {"authorization": ""}, "web", 401, "UNAUTHENTICATED"),
        ("/api/v1/nothing", {}, "rest", 404, "NOT_FOUND"),
    ],
)
def test_a_call_that_reaches_no_operation_is_counted(http, port, path, headers, face, status, outcome):
    refused = port.watch(CALLS, face=face, operation="none", outcome=outcome)
    assert (http.post(path, headers=headers).status_code, refused()) == (status, 1)


def test_a_call_over_its_limit_is_counted(embedded, http, port):
    key = {"authorization": f"Bearer {embedded.rest(CREATE_KEY, name='slow', rate_limit=1).key}"}
    limited = port.watch(CALLS, face="rest", outcome="RATE_LIMITED")
    statuses = [http.post("/api/v1/whoami", headers=key).status_code for _ in range(3)]
    assert limited() == statuses.count(429) > 0


def test_a_write_is_timed_until_each_index_has_it(garden, port):
    name = "scrubjay_searchable_seconds"
    indexed = [port.watch(f"{name}_count", way=way, lane="single") for way in ("keyword", "meaning")]
    delay, encoded = port.watch(f"{name}_sum"), port.watch("scrubjay_encoded_texts_total", kind="passage")
    garden.call("write", title="Compost", content="Turn it every fortnight.")
    garden.settle()
    wait_until(lambda: [each() for each in indexed] == [1, 1])
    assert delay() > 0
    assert encoded() >= 1
    wait_until(lambda: port.total("scrubjay_backlog_files") == 0)


def test_a_search_is_counted_and_each_stage_that_it_explains_is_timed(garden, port):
    searches = port.watch("scrubjay_searches_total", mode="hybrid")
    timed = port.watch("scrubjay_search_stage_seconds_count")
    queries = port.watch("scrubjay_encoded_texts_total", kind="query")
    stages = garden.call("search", query="herons", explain=True)["explain"]
    assert (searches(), queries(), timed()) == (1, 1, len(stages))
    assert port.total("scrubjay_degraded_searches_total") == 0


def test_no_label_holds_what_a_caller_named(embedded, http, port):
    word = "mangelwurzel"
    embedded.agent.call("project", command="create", name=word)
    embedded.agent.call("write", project=word, title=word, content=word)
    embedded.agent.call("search", project=word, query=word)
    assert embedded.agent.result("search", project=word, query=word, mode=word)["isError"]
    assert embedded.agent.result(word)["isError"]
    link = embedded.rest(CREATE_SHARE, project=word, identifier=word).url
    views = [port.watch(CALLS, face="share", outcome=outcome) for outcome in ("OK", "NOT_FOUND")]
    paths = [link, f"/s/{word}", f"/{word}", f"/api/v1/blobs/{word}?project={word}"]
    assert [http.get(path).is_success for path in paths] == [True, False, False, False]
    assert [each() for each in views] == [1, 1]
    text = port.probe("/metrics")[1]
    assert (word in text, link.rpartition("/")[2] in text) == (False, False)


def test_the_public_port_has_no_metrics(http):
    assert http.get("/metrics").status_code == 404
