"""Search times tell a caller only of searches of what it may see."""

from scrubjay.gateway.search_times import MOST_SEARCHES, MOST_SERIES, SearchTimes
from scrubjay.rpc.v1.common_pb2 import Scope


def test_times_are_shared_only_by_those_who_see_the_same_files(team):
    team.project("notes", {"team/Plan.md": "Harvest early.\n"})
    team.project("board", {"Pay.md": "Harvest pay.\n"}, visibility="private")
    team.settle()
    viewer, limited = team.person("viewer", "viewer"), team.key(folders=["team"])
    for operation in ("search", "recall"):
        team.owner.call(operation, project="notes", query="harvest")
    team.owner.call("search", project="board", query="harvest")
    team.owner.call("search", all_projects=True, query="harvest")
    team.owner.call("search", project="notes")
    limited.call("search", project="notes", query="harvest")

    times = viewer.call("search_times", project="notes")["milliseconds"]
    assert len(times) == 2
    assert min(times) > 0
    assert len(limited.call("search_times", project="notes")["milliseconds"]) == 1
    assert viewer.post("search_times", project="board").status_code == 404


def test_only_the_latest_are_kept():
    times, scope = SearchTimes(), Scope()
    for project in ("busy", "quiet"):
        times.record(scope, [project], 0)
    for number in range(MOST_SERIES - 1):
        times.record(scope, ["busy"], number)
        times.record(scope, [str(number)], 0)
    assert times.latest(scope, "quiet") == []
    assert times.latest(scope, "busy") == [1000 * each for each in range(MOST_SERIES - 1)[-MOST_SEARCHES:]]
