import threading

import pytest

from scrubjay.embed.cores import Cores


def test_a_short_job_overtakes_a_long_one_and_each_keeps_its_order():
    begun, may_go_on, order = threading.Event(), threading.Event(), []

    def encode(text):
        begun.set()
        may_go_on.wait()
        order.append(text)
        return text.upper()

    cores = Cores(1, encode)
    long = cores.encode("abcd")
    begun.wait()
    short = cores.encode("yx")
    may_go_on.set()
    assert (list(long), list(short)) == (list("ABCD"), list("YX"))
    assert order == list("ayxbcd")


def test_a_failure_reaches_its_own_job_only():
    cores = Cores(2, int)
    bad, good = cores.encode(["1", "x"]), cores.encode(["2", "3", "4"])
    with pytest.raises(ValueError, match="'x'"):
        list(bad)
    assert list(good) == [2, 3, 4]
