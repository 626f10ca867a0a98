import json
import secrets
from contextlib import suppress

import pytest

from scrubjay.api.keys import CREATE_KEY
from scrubjay.api.shares import CREATE_SHARE
from tests.support.waiting import wait_until


class Caller:
    """A trace that began in the caller's own program."""

    def __init__(self, spans):
        self.trace_id, self.span_id, self._spans = secrets.token_hex(16), secrets.token_hex(8), spans
        self.context = {"traceparent": f"00-{self.trace_id}-{self.span_id}-01"}

    def spans(self):
        """The whole trace, once the span that continues ours has come. It ends after its children."""

        def received():
            found = [span for _, span in list(self._spans) if span.trace_id.hex() == self.trace_id]
            return any(span.parent_span_id.hex() == self.span_id for span in found) and found

        return wait_until(received)


def logged(product):
    # The last line may be half written.
    return [json.loads(line) for line in (product.home / "server.log").read_text().split("\n")[:-1]]


@pytest.mark.parametrize("carrier", ["REST header", "MCP header", "MCP _meta"])
def test_a_callers_trace_is_continued_through_the_stages_of_a_search(garden, http, spans, carrier):
    caller = Caller(spans)
    arguments = {"project": garden.name, "query": "herons", "explain": True}
    call = {"name": "bm_search", "arguments": arguments | {"output_format": "json"}}
    if carrier == "REST header":
        reply = http.post("/api/v1/search", json=arguments, headers=caller.context).json()
    elif carrier == "MCP header":
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        reply = http.post("/mcp", json=message, headers=caller.context).json()["result"]["structuredContent"]
    else:
        reply = garden.product.agent.request("tools/call", **call, _meta=caller.context)["structuredContent"]

    trace = caller.spans()
    [search] = [span for span in trace if span.name == "SearchService/Search"]
    inside = [span for span in trace if span.parent_span_id == search.span_id]
    stages = [span for span in inside if span.name != "EmbedService/EncodeQuery"]
    assert [span.name for span in stages] == [stage["name"] for stage in reply["explain"]]
    assert {"keyword index", "vector index", "cite"} <= {span.name for span in stages}
    assert len(inside) == len(stages) + 1
    assert any("search" in span.name for span in trace if span.span_id == search.parent_span_id)
    assert [span.end_time_unix_nano for span in stages[:-1]] == [
        span.start_time_unix_nano for span in stages[1:]
    ]
    lines = [line for line in logged(garden.product) if line.get("trace_id") == caller.trace_id]
    assert any(" search: OK" in line["message"] and line["service"] == "embedded" for line in lines)


def test_a_traceparent_that_cannot_be_read_is_ignored(garden, http):
    listing = {"project": garden.name}
    assert http.post("/api/v1/list", json=listing, headers={"traceparent": "00-nonsense"}).is_success
    for value in ("00-nonsense", 7, None):
        call = {"name": "bm_list", "arguments": listing, "_meta": {"traceparent": value}}
        assert not garden.product.agent.request("tools/call", **call).get("isError")


def test_probes_and_sweeps_leave_no_trace(garden, http, spans):
    assert http.get("/readyz").is_success
    last = Caller(spans)
    http.post("/api/v1/whoami", headers=last.context)
    last.spans()
    roots = {span.name for _, span in list(spans) if not span.parent_span_id}
    assert "POST /mcp" in roots
    assert [name for name in roots if "Service/" in name or name.endswith("z")] == []


def test_neither_logs_nor_spans_hold_text_a_query_a_key_or_a_share_link(garden, http, spans):
    product, word = garden.product, "skirretroot"
    garden.call("write", title=f"On {word}", content=f"## {word}\n\n- [ ] {word}", tags=[word])
    garden.settle()
    assert garden.found(f"{word} herons", "hybrid")
    assert product.agent.result("search", project=garden.name, query=word, mode=word)["isError"]
    assert product.agent.result("read", project=garden.name, identifier=f"{word} 2")["isError"]
    with suppress(RuntimeError):
        product.agent.request("resources/read", uri=f"memory://{garden.name}/{word}-2")
    for path in ("/mcp", "/api/v1/write"):
        for body in (f'{{"content": "{word}', f'{{"jsonrpc": "2.0", "id": 1, "params": "{word}"}}'):
            assert http.post(path, content=body, headers={"content-type": "application/json"}).is_client_error
    assert http.get(f"/{word}?q={word}").status_code == 404

    key = product.rest(CREATE_KEY, name="bot").key
    link = product.rest(CREATE_SHARE, project=garden.name, identifier=f"On {word}").url
    assert word in http.get(link).text
    # Cut short, as by a mail program, neither has the shape of a secret.
    assert http.get(link[:-3]).status_code == 404
    for bearer, status in ((key, 200), (key[:-3], 401)):
        assert (
            http.post("/api/v1/whoami", headers={"authorization": f"Bearer {bearer}"}).status_code == status
        )

    last = Caller(spans)
    http.post("/api/v1/whoami", headers=last.context)
    last.spans()
    lines = logged(product)
    assert {"DEBUG", "INFO"} <= {line["level"] for line in lines}
    written = json.dumps(lines) + "".join(str(span) for _, span in list(spans))
    assert "/s/{secret}" in written
    private = [word, "herons", product.key, key[3:20], link.rpartition("/")[2][:20]]
    assert [each for each in private if each in written] == []
