"""The calls that every contender gets, drawn from the folder's own notes by a seed."""

from __future__ import annotations

import itertools
import random
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benchmarks.peer.contenders import Call
from devtools.programs import Failure

AT_ONCE = 16

_FOLDER = "benchmark"
_FRONTMATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_KEYWORD = 5


@dataclass(frozen=True)
class Workload:
    notes: int
    # By job. Each call is timed alone, and in this order, since the appends go to the notes just written.
    single: dict[str, list[Call]]
    # By the path that each writes.
    burst: dict[str, Call]
    # A text that each written note must hold in the end, by its path.
    written: dict[str, str]


def draw(folder: Path, seed: int, calls: int) -> Workload:
    chance = random.Random(seed)
    paths = sorted(PurePosixPath(file.relative_to(folder).as_posix()) for file in folder.rglob("*.md"))
    paths = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    words = {path: _words(folder / path) for path in paths}
    usable = [path for path in paths if _keywords(words[path])]
    if not usable:
        raise Failure(f"{folder} holds no Markdown note with words in it")

    def notes(count: int = calls) -> list[PurePosixPath]:
        return list(itertools.islice(itertools.cycle(chance.sample(usable, len(usable))), count))

    def run_of(choices: list[str], length: int) -> str:
        start = chance.randrange(max(1, len(choices) - length + 1))
        return " ".join(choices[start : start + length])

    def write(title: str, source: PurePosixPath) -> Call:
        prose, fact = run_of(words[source], 20), run_of(words[source], 8)
        content = f"{title}: {prose}.\n\n- [finding] {fact} #benchmark\n- follows [[{source.stem}]]\n"
        return "bm_write", {"title": title, "directory": _FOLDER, "content": content}

    titles, burst_titles = [f"Single {n}" for n in range(calls)], [f"Burst {n}" for n in range(4 * calls)]
    appended = {
        f"{_FOLDER}/{title}.md": f"- [update] {run_of(words[source], 6)}"
        for title, source in zip(titles, notes(), strict=True)
    }
    single: dict[str, list[Call]] = {
        "read": [("bm_read", {"identifier": str(path)}) for path in notes()],
        "keyword": [
            ("bm_search", {"query": run_of(_keywords(words[path]), chance.randint(1, 2)), "mode": "text"})
            for path in notes()
        ],
        "hybrid": [("bm_search", {"query": run_of(words[path], 6), "mode": "hybrid"}) for path in notes()],
        "context": [("bm_context", {"identifier": str(path), "depth": 2}) for path in notes()],
        "list": [("bm_list", {"path": str("/" / path.parent)}) for path in notes()],
        "write": list(map(write, titles, notes())),
        "append": [
            ("bm_edit", {"identifier": path, "command": "append", "content": line})
            for path, line in appended.items()
        ],
    }
    burst = {
        f"{_FOLDER}/{title}.md": write(title, source)
        for title, source in zip(burst_titles, notes(len(burst_titles)), strict=True)
    }
    written = appended | {f"{_FOLDER}/{title}.md": f"{title}: " for title in burst_titles}
    return Workload(len(paths), single, burst, written)


def _words(file: Path) -> list[str]:
    """In lower case, since AND, OR and NOT would be operators."""
    return _WORD.findall(_FRONTMATTER.sub("", file.read_text("utf-8", "replace")).lower())


def _keywords(words: list[str]) -> list[str]:
    return [word for word in words if len(word) >= _SHORTEST_KEYWORD]
