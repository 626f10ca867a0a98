"""Three people change their folders at random. The checks here say what sync may never do to them."""

import itertools
import random

from scrubjay.client.sdk import Client
from tests.cloud.helpers import on_server

NAMES = [f"{folder}{name}.md" for folder in ("", "beds/", "beds/north/") for name in ("Leek", "Pea", "Kale")]


def lines_of(files):
    return {line for text in files.values() for line in text.splitlines()}


class Story:
    """`sync(laptop, fate)` syncs "whole", "killed" or "offline", and says whether it ran to its end."""

    def __init__(self, seed, project, laptops, sync):
        self.random, self.project, self.laptops, self._sync = random.Random(seed), project, laptops, sync
        self._numbers = itertools.count()
        self.written, self.struck_out = set(), set()
        self._history, self._checksums = set(), set()
        self.fates = []

    def tell(self, steps):
        for _ in range(steps):
            laptop = self.random.choice(self.laptops)
            for _ in range(self.random.randint(1, 3)):
                self.random.choices([self.create, self.edit, self.rename, self.delete], [2, 6, 2, 1])[0](
                    laptop
                )
            self.sync(laptop, self.random.choices(["whole", "killed", "offline"], [4, 4, 2])[0])
        self.converge()

    def line(self):
        line = f"line {next(self._numbers)}"
        self.written.add(line)
        return line

    def create(self, laptop):
        if name := self._free_name(laptop):
            laptop.write({name: "".join(f"{self.line()}\n" for _ in range(4))})

    def edit(self, laptop, span=None):
        if name := self._some_file(laptop):
            lines = laptop.files()[name].splitlines()
            start = self.random.randint(0, len(lines))
            start, end = span or (start, start + self.random.choice([0, 0, 1]))
            self.struck_out.update(lines[start:end])
            lines[start:end] = [self.line()]
            laptop.write({name: "\n".join(lines) + "\n"})

    def rename(self, laptop):
        if (name := self._some_file(laptop)) and (new := self._free_name(laptop)):
            (laptop.folder / new).parent.mkdir(parents=True, exist_ok=True)
            (laptop.folder / name).rename(laptop.folder / new)

    def delete(self, laptop):
        if name := self._some_file(laptop):
            self.struck_out.update(laptop.files()[name].splitlines())
            (laptop.folder / name).unlink()

    def sync(self, laptop, fate):
        before = lines_of(self._notes(laptop))
        has_ended = self._sync(laptop, fate)
        self.fates.append("whole" if has_ended else fate)
        # A sync that was cut short may have left a line in the folder. One that ended has stored it.
        kept = self.history() | (set() if has_ended else lines_of(self._notes(laptop)))
        assert before <= kept, f"lost from the notes and their history: {sorted(before - kept)}"

    def converge(self):
        for laptop in [*self.laptops, *self.laptops]:
            self.sync(laptop, "whole")
        stored = on_server(self.project)
        for laptop in self.laptops:
            assert laptop.files() == stored, "the replicas have not converged"
        gone = self.written - self.struck_out - lines_of(stored)
        assert not gone, f"nobody deleted these, and yet no note has them: {sorted(gone)}"

    def history(self):
        product = self.project.product
        with Client(product.url, product.key) as client:
            for checksum in {revision.checksum for revision in self.project.revisions()} - self._checksums:
                self._history.update(
                    b"".join(client.download(self.project.id, checksum)).decode().splitlines()
                )
                self._checksums.add(checksum)
        return self._history

    def _notes(self, laptop):
        """Without the temporary files that a kill leaves until the next sync."""
        return {name: text for name, text in laptop.files().items() if name.endswith(".md")}

    def _some_file(self, laptop):
        return self.random.choice(sorted(self._notes(laptop)) or [None])

    def _free_name(self, laptop):
        return self.random.choice(sorted(set(NAMES) - set(laptop.files())) or [None])
