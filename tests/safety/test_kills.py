"""`kill -9` in the middle of a stream of writes. Run with -s to see the counts."""

import re

import pytest

from tests.safety.stream import Stream

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]


def answered(stream):
    return len(stream.acknowledged) + len(stream.refused) + len(stream.unknown)


def stored_words(project):
    notes = [path.removesuffix(".md") for path in project.paths() if path != "Log.md"]
    return sorted(notes + re.findall(r"line\d+x", project.stored("Log.md").decode()))


def check(project, stream, victim):
    landed = stored_words(project)
    assert [word for word in landed if word not in stream.unknown] == sorted(stream.acknowledged)
    for word, request_id in stream.unknown.items():
        stream.send(word, request_id=request_id)
    words = sorted([*stream.acknowledged, *stream.unknown])
    assert stored_words(project) == words
    assert len(project.revisions()) == len(words) + 1

    assert project.settle(300).problems == []
    for word in words:
        [hit] = project.call("search", query=word, mode="text")["results"]
        assert word in hit["text"]
    by_meaning, page, reply = set(), 0, {"has_more": True}
    while reply["has_more"]:
        page += 1
        everything = {"items": "passages", "min_similarity": 0, "page_size": 100}
        reply = project.call("search", query="log of each seed lot", mode="semantic", page=page, **everything)
        assert (reply["fresh"], reply["warnings"]) == (True, [])
        by_meaning |= {word for hit in reply["results"] for word in re.findall(r"\w+\d+x", hit["text"])}
    assert by_meaning == set(words)
    print(
        f"\n{victim}: {len(stream.acknowledged)} acknowledged, {len(stream.refused)} refused, "
        f"{len(stream.unknown)} unknown, of which {len(landed) - len(stream.acknowledged)} had landed"
    )


@pytest.mark.cluster
@pytest.mark.parametrize("victim", ["gateway", "ingest", "parse", "embed", "search", "postgres"])
def test_killing_one_part_of_the_cluster_loses_nothing(team_project, without, victim):
    team_project.put({"Log.md": "# Log\n"})
    with Stream(team_project) as stream:
        stream.wait_for_more(20)
        with without(victim):
            stream.wait_for_more(8, answered)
        stream.wait_for_more(20)
    check(team_project, stream, victim)


def test_killing_the_embedded_server_loses_nothing(embedded, bound):
    project = bound()
    project.put({"Log.md": "# Log\n"})
    with Stream(project) as stream:
        for _ in range(3):
            stream.wait_for_more(20)
            embedded.kill()
        stream.wait_for_more(20)
    check(project, stream, "embedded")
    assert sorted(file.name for file in project.folder.iterdir()) == project.paths()
