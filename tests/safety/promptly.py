"""Tells an answer from a hang."""

from concurrent.futures import ThreadPoolExecutor, wait

from tests.support.agent import Refused

# Several times what any outage takes to notice, and less than every call's deadline.
HANG_SECONDS = 28


def answers(*calls):
    """Makes the calls together, and returns each one's result or refusal."""
    pool = ThreadPoolExecutor(len(calls))
    running = [pool.submit(call) for call in calls]
    pool.shutdown(wait=False)
    assert not wait(running, HANG_SECONDS).not_done, "a call hangs"
    return [each.exception() if isinstance(each.exception(), Refused) else each.result() for each in running]


def succeeds(call):
    """For waiting until a service has recovered."""
    [answer] = answers(call)
    assert not isinstance(answer, Refused) or answer.code == "UNAVAILABLE", answer
    return not isinstance(answer, Refused)
