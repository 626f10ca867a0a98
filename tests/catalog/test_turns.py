from scrubjay.runtime.turns import Turns


def drain(turns, size):
    while turns:
        turn = turns.take(size)
        yield turn.workspace_id, "".join(turn.files)


def test_workspaces_take_turns_however_much_each_has_waiting():
    turns = Turns()
    turns.add("big", "abcdef", {})
    turns.add("small", "x", {})
    turns.add("middling", "pqr", {})
    assert list(drain(turns, 2)) == [
        ("big", "ab"),
        ("small", "x"),
        ("middling", "pq"),
        ("big", "cd"),
        ("middling", "r"),
        ("big", "ef"),
    ]


def test_a_workspace_that_keeps_adding_does_not_keep_its_place():
    turns = Turns()
    turns.add("busy", "ab", {})
    turns.add("quiet", "x", {})
    turns.take(1)
    turns.add("busy", "cd", {})
    assert turns.take(1).workspace_id == "quiet"


def test_a_file_named_twice_waits_once_with_its_first_trace():
    turns = Turns()
    turns.add("w", "a", {"traceparent": "first"})
    turns.add("w", "a", {"traceparent": "second"})
    assert turns.take(10).files == {"a": {"traceparent": "first"}}
    assert not turns


def test_an_empty_event_gives_no_turn():
    turns = Turns()
    turns.add("w", [], {})
    assert not turns
