"""What the report keeps of each note's words: its three-word runs, and its most telling words."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice

from sqlalchemy import Connection

from scrubjay.search.stop_words import STOP_WORDS
from scrubjay.search.tidying.minhash import Hashes, shingles
from scrubjay.search.tidying.texts import PLAIN, texts_of
from scrubjay.search.tokens import tokenize

_FREQUENT = 40
_TELLING = 12
_CATEGORY = re.compile(r"\A\[[^\[\]]{1,100}\]")


class NoteWords:
    def __init__(self, connection: Connection, file_ids: Collection[str]) -> None:
        self.shingles: dict[str, Hashes] = {}
        self._frequent: dict[str, list[tuple[str, int]]] = {}
        self._notes_with: Counter[str] = Counter()
        for file_id, texts in texts_of(connection, file_ids, PLAIN):
            words = tokenize("\n".join(_CATEGORY.sub("", text) for text in texts))
            self.shingles[file_id] = shingles(words)
            counts = Counter(words)
            self._notes_with.update(counts.keys())
            telling = (each for each in counts.most_common() if _tells(each[0]))
            self._frequent[file_id] = list(islice(telling, _FREQUENT))

    def telling_words(self, file_id: str) -> list[str]:
        """Frequent in the note and rare in the project, the most telling first."""

        def weight(counted: tuple[str, int]) -> float:
            word, count = counted
            return (1 + math.log(count)) * math.log(1 + len(self.shingles) / self._notes_with[word])

        shareable = (each for each in self._frequent.get(file_id, []) if self._notes_with[each[0]] > 1)
        return [word for word, _ in sorted(shareable, key=weight, reverse=True)[:_TELLING]]


def _tells(word: str) -> bool:
    return len(word) > 1 and word not in STOP_WORDS and not word.isdigit()
