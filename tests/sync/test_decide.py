import itertools

import pytest

from scrubjay.client.sync.decide import Step, decide


@pytest.mark.parametrize(
    ("base", "local", "remote", "newer", "step"),
    [
        ("a", "a", "a", "", Step.AGREE),
        ("a", "b", "b", "b", Step.AGREE),
        ("a", None, None, "", Step.AGREE),
        (None, "a", "a", "a", Step.AGREE),
        (None, "a", None, "", Step.SEND),
        ("a", "b", "a", "", Step.SEND),
        ("a", None, "a", "", Step.SEND_DELETION),
        (None, None, "a", "a", Step.FETCH),
        ("a", "a", "b", "b", Step.FETCH),
        ("a", "a", None, "", Step.REMOVE),
        ("a", "b", "c", "c", Step.MERGE),
        (None, "b", "c", "c", Step.KEEP_BOTH),
        # An edit beats a delete.
        ("a", "b", None, "", Step.SEND),
        ("a", None, "b", "b", Step.FETCH),
        # A file that matches a newer revision is our own write.
        ("a", "b", "c", "bc", Step.FETCH),
        ("a", "b", "a", "ba", Step.FETCH),
        ("a", "b", None, "b", Step.REMOVE),
        (None, "b", "c", "bc", Step.FETCH),
        # With no base, no file is ever removed.
        (None, "b", None, "b", Step.SEND),
    ],
)
def test_decision_table(base, local, remote, newer, step):
    assert decide(base, local, remote, set(newer)) is step


def test_no_step_drops_bytes_that_only_one_side_has():
    for base, local, remote in itertools.product([None, "a", "b", "c"], repeat=3):
        step = decide(base, local, remote, {remote} - {None, base})
        if step in (Step.FETCH, Step.REMOVE):
            assert local in (None, base)
        if step in (Step.SEND, Step.SEND_DELETION):
            assert remote in (None, base)
