import pytest

from tests.support.waiting import wait_until

STEPS = {
    ("scrubjay-ingest", "IngestService/Edit"),
    ("scrubjay-parse", "parse"),
    ("scrubjay-embed", "embed"),
    ("scrubjay-search", "lexical"),
    ("scrubjay-search", "vectors"),
}


@pytest.mark.cluster
def test_one_trace_follows_a_write_through_all_five_services(team_project, spans):
    def whole_trace():
        # An event that a busy machine delays is overtaken by the sweep, which has no trace. So write again.
        team_project.call("edit", identifier="Traced.md", command="append", content="A line.")
        team_project.settle()
        traces = {}
        for service, span in list(spans):
            traces.setdefault(span.trace_id, []).append((service, span))
        for trace in traces.values():
            steps = {(service, span.name) for service, span in trace}
            if steps >= STEPS and any(service == "scrubjay-gateway" for service, _ in steps):
                return trace
        return None

    trace = wait_until(whole_trace)
    known = {span.span_id for _, span in trace}
    assert {service for service, span in trace if span.parent_span_id not in known} == {"scrubjay-gateway"}


def test_logs_and_traces_hold_no_note_text_and_no_key(request, product, project, spans):
    word = "mangelwurzel"
    project.put({"Secret.md": f"---\nkey: [{word}\n---\n\n## {word}\n\n- [x] {word}\n"})
    project.call("edit", identifier="Secret", command="append", content=word)
    project.refused("INVALID_ARGUMENT", "edit", identifier="Secret", command=word, content=word)
    missing = {"command": "replace_section", "section": "Nowhere", "content": word}
    assert product.agent.result("edit", project=project.name, identifier="Secret", **missing)["isError"]
    project.settle()
    assert project.found(word, "hybrid") == ["Secret.md"]

    secrets, logs = [product.key], [product.home / "server.log"]
    if not product.is_embedded:
        servers = request.getfixturevalue("servers")
        secrets += [
            servers.env[f"SCRUBJAY_{name}"] for name in ("SERVICE_TOKEN", "BLOBS_SECRET_KEY", "LEXICAL_KEY")
        ]
        secrets += [
            servers.env[f"SCRUBJAY_{name}_URL"].split(":")[2].partition("@")[0] for name in ("BUS", "CATALOG")
        ]
        logs = [servers.logs[name] for name in ("gateway", "ingest", "parse", "embed", "search")]
        wait_until(lambda: any(span.name == "SearchService/Search" for _, span in list(spans)))
    written = "".join(log.read_text() for log in logs) + "".join(str(span) for _, span in list(spans))
    assert "listening" in written
    assert [secret for secret in [word, *secrets] if secret in written] == []
