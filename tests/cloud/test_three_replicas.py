"""Whatever three replicas do, they converge and no line is lost."""

import os
import random
import signal
import subprocess
import threading
from collections import Counter

import pytest

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.sync import team
from scrubjay.client.sync.inbox import Inbox
from scrubjay.client.sync.records import Base
from scrubjay.client.sync.store import Store
from scrubjay.client.sync.writer import Writer
from tests.cloud.helpers import one_profile, relayed
from tests.cloud.replicas import Story

SEEDS = range(int(os.environ.get("SCRUBJAY_TEST_SEEDS", "2")))


class Killed(BaseException):
    pass


class Fuse:
    """Ends a sync just before or after a request or a change to the folder. A dead one saves nothing."""

    def __init__(self, monkeypatch, seed):
        self.random, self.left, self.error = random.Random(seed), None, None
        monkeypatch.setattr(team, "FINE_TICK_SECONDS", 0)
        for name in ("write", "remove", "rename"):
            monkeypatch.setattr(Writer, name, self.around(getattr(Writer, name), only_kills=True))
        save = Store.save
        monkeypatch.setattr(Store, "save", lambda *given, **rows: self.is_dead() or save(*given, **rows))

    def is_dead(self):
        return self.left is not None and self.left <= 0 and isinstance(self.error, Killed)

    def around(self, function, only_kills=False):
        def burn():
            if self.left is not None and (isinstance(self.error, Killed) or not only_kills):
                self.left -= 1
                if self.left <= 0:
                    raise self.error

        def fused(*arguments):
            burn()
            result = function(*arguments)
            burn()
            return result

        return fused

    def sync(self, laptop, fate):
        target = laptop.target()
        assert target.account
        laptop.client.call = self.around(laptop.client.call)
        self.error = Killed() if fate == "killed" else Refusal(Code.UNAVAILABLE, "Offline.")
        self.left = None if fate == "whole" else self.random.randint(1, 14)
        try:
            report = target.sync(lambda _: True)
        except (Killed, Refusal) as error:
            if error is not self.error:
                raise
            return False
        finally:
            self.left = None
            del laptop.client.call
        assert (report.held, report.failed) == (None, [])
        return True


def in_process(seed, shared, laptop, monkeypatch):
    return Story(seed, shared, [laptop(shared) for _ in range(3)], Fuse(monkeypatch, seed).sync)


@one_profile
@pytest.mark.parametrize("seed", SEEDS)
def test_replicas_converge_and_lose_no_line(seed, shared, laptop, monkeypatch):
    story = in_process(seed, shared, laptop, monkeypatch)
    story.tell(30)
    assert set(story.fates) == {"whole", "killed", "offline"}


def overwrite_the_folder(inbox, key, local, head):
    inbox.fetch(key, head, local.path, local)
    return local.path


def download_without_writing(inbox, key, head, path, local, fetch=Inbox.fetch):
    if local:
        inbox._replica.state.agree(key, Base.of(head, local.found))
    else:
        fetch(inbox, key, head, path, local)


@one_profile
@pytest.mark.parametrize(
    ("method", "fault", "second_edit", "complaint"),
    [
        ("keep_both", overwrite_the_folder, (0, 1), "lost from the notes and their history"),
        ("fetch", download_without_writing, (4, 4), "have not converged"),
        ("_merged", lambda _inbox, _before, local, _theirs: local.content, (4, 4), "nobody deleted these"),
    ],
    ids=["a clash keeps one side", "an edit is not downloaded", "a merge keeps one side"],
)
def test_the_checks_notice_a_faulty_sync(method, fault, second_edit, complaint, shared, laptop, monkeypatch):
    story = in_process(0, shared, laptop, monkeypatch)
    first, second, _ = story.laptops
    story.create(first)
    story.converge()
    story.edit(first, (0, 1))
    story.edit(second, second_edit)
    monkeypatch.setattr(Inbox, method, fault)
    with pytest.raises(AssertionError, match=complaint):
        story.converge()


@pytest.mark.full
def test_replicas_that_are_really_killed(shared, laptop):
    chance = random.Random(1)
    with relayed(shared.product.url) as line:

        def sync(laptop, fate):
            # The first two answers say which project it is, and what the key may do.
            answers, is_cut = iter(range(chance.randint(2, 6), -1, -1)), threading.Event()
            delay = chance.uniform(0, 0.01)

            def on_answer():
                if fate != "whole" and next(answers, None) == 0:
                    is_cut.set()
                    line.is_up = fate != "offline"
                    if fate == "killed":
                        threading.Timer(delay, process.kill).start()

            line.is_up, line.on_answer = True, on_answer
            command = ["cloud", "sync", "-p", shared.id, laptop.folder, "--confirm-deletions"]
            process = laptop.start(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            said = process.communicate(timeout=120)[0]
            allowed = {0, -signal.SIGKILL if fate == "killed" else 1} if is_cut.is_set() else {0}
            assert (process.returncode in allowed, "Traceback" in said) == (True, False), said
            return process.returncode == 0

        story = Story(7, shared, [laptop(shared, line.url) for _ in range(3)], sync)
        story.tell(24)
    fates = Counter(story.fates)
    assert fates["killed"] >= 4, fates
    assert fates["offline"] >= 1, fates
