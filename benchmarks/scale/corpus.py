"""Made-up notes of five passages each. Words, topics, folders and link targets all follow Zipf's law.

A note depends only on its number and on the size of the corpus, so any one can be made again by itself.
"""

from __future__ import annotations

import random
from datetime import date, timedelta
from itertools import accumulate

PASSAGES = 5

_WORDS = 50_000
_TOPICS = 1_000
_WORDS_OF_TOPIC = 40
# The head of the vocabulary. The first word after these is in about a fifth of all passages.
_COMMONEST = ("the", "of", "and", "to", "a", "in", "is", "that", "for", "it")
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class _Zipf:
    def __init__(self, size: int) -> None:
        self._ranks = range(size)
        self._weights = list(accumulate(1 / (rank + 1) for rank in self._ranks))

    def draw(self, chance: random.Random, count: int = 1) -> list[int]:
        return chance.choices(self._ranks, cum_weights=self._weights, k=count)


class Corpus:
    """Note 0 is the most linked, and topic 0 has the largest folder."""

    def __init__(self, size: int, seed: int = 0) -> None:
        self.size, self._seed = size, seed
        chance = random.Random(seed)
        words = dict.fromkeys(_COMMONEST)
        while len(words) < _WORDS:
            words["".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4)))] = None
        self._words = list(words)
        rare = self._words[1000:]
        self._topics = [chance.sample(rare, _WORDS_OF_TOPIC) for _ in range(_TOPICS)]
        self._any_word, self._any_topic, self._any_note = _Zipf(_WORDS), _Zipf(_TOPICS), _Zipf(size)

    def title(self, number: int) -> str:
        turn, place = divmod(number, _WORDS - 1000)
        return f"{self._words[1000 + place]} {self._words[100 + (turn + 7 * place) % 900]}".title()

    def folder(self, number: int) -> str:
        topic = self._start(number)[1]
        return f"area {topic % 20}/topic {topic}"

    def path(self, number: int) -> str:
        return f"{self.folder(number)}/{self.title(number)}.md"

    def text(self, number: int) -> str:
        """Four paragraphs with a link in each, and a fact. One note in ten has a date."""
        chance, topic = self._start(number)
        dated = "" if number % 10 else f"date: {date(2020, 1, 1) + timedelta(chance.randrange(2000))}\n"
        paragraphs = [
            f"{self._say(chance, topic, chance.randint(25, 55))} [[{self.title(target)}]]."
            for target in self._any_note.draw(chance, PASSAGES - 1)
        ]
        head = f"---\ntags: [topic-{topic}]\n{dated}---"
        return "\n\n".join([head, *paragraphs, f"- [fact] {self._say(chance, topic, 12)}\n"])

    def question(self, number: int) -> str:
        """Three to seven words in a row from the note, however common they are."""
        chance = random.Random(f"{self._seed} question {number}")
        words = chance.choice(self.text(number).split("\n\n")[1:PASSAGES]).split()
        start = chance.randrange(18)
        return " ".join(words[start : start + chance.randint(3, 7)])

    def _start(self, number: int) -> tuple[random.Random, int]:
        chance = random.Random(f"{self._seed} {number}")
        return chance, self._any_topic.draw(chance)[0]

    def _say(self, chance: random.Random, topic: int, length: int) -> str:
        words = chance.choices(self._topics[topic], k=length // 4)
        words += [self._words[rank] for rank in self._any_word.draw(chance, length - len(words))]
        chance.shuffle(words)
        return " ".join(words)
