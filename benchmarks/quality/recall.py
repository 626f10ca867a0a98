"""What bm_recall finds of LoCoMo's evidence within a budget, and what each form of its reply costs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import TypeVar

from tokenizers import Tokenizer

from benchmarks.server import Project

_BUDGETS = (500, 1500, 4000)
_COUNTER = "openai-community/gpt2"

T = TypeVar("T")


class RecallScores:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_pretrained(_COUNTER)
        self._rows: defaultdict[int, list[tuple[float, ...]]] = defaultdict(list)

    def ask(
        self, project: Project, question: str, wanted: set[T], turn_at: Mapping[tuple[str, int], T]
    ) -> None:
        for budget in _BUDGETS:
            reply = project.recall(question, max_tokens=budget)
            found = wanted & {turn_at.get((item.file_path, item.start_line)) for item in reply.items}
            # The same items in each form.
            forms = [
                reply.as_text(),
                reply.model_copy(update={"format": "toon"}).as_text(),
                reply.model_dump_json(),
            ]
            costs = [len(each.ids) for each in self._tokenizer.encode_batch(forms)]
            self._rows[budget].append(
                (len(found) / len(wanted), not reply.items, len(reply.items), costs[0] > budget, *costs)
            )

    def report(self) -> Iterator[str]:
        names = ("recall", "empty", "items", "over", "text", "TOON", "JSON")
        yield f"{'bm_recall':14}" + "".join(f"{name:>8}" for name in names)
        for budget, rows in self._rows.items():
            recall, empty, items, over, *costs = map(fmean, zip(*rows, strict=True))
            tokens = "".join(f"{cost:8.0f}" for cost in costs)
            yield f"{budget:<14}{recall:8.3f}{empty:8.3f}{items:8.1f}{over:8.3f}{tokens}"
