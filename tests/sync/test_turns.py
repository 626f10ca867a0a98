import threading

from scrubjay.client.sync.turns import Turns


def test_a_busy_thread_cannot_take_two_turns_while_another_waits():
    turns, order = Turns(), []

    def write():
        with turns:
            order.append("write")

    writer = threading.Thread(target=write)
    with turns:
        writer.start()
        while len(turns._line) < 2:
            writer.join(0.001)
    with turns:
        order.append("next batch")
    writer.join()
    assert order == ["write", "next batch"]
