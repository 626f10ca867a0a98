"""Search quality. With SCRUBJAY_URL and SCRUBJAY_API_KEY set, it measures that server."""

from __future__ import annotations

import argparse
from pathlib import Path

from benchmarks.quality import conflicts, locomo, notes
from benchmarks.server import scratch_home

_DATA = Path(__file__).parents[1] / "data"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("--locomo", type=Path, help="a LoCoMo JSON file")
    parser.add_argument("--vault", type=Path, help="the `en` folder of obsidianmd/obsidian-help")
    given = parser.parse_args()
    for path in filter(None, (given.locomo, given.vault)):
        if not path.expanduser().exists():
            parser.error(f"{path} does not exist")
    with scratch_home() as scratch:
        reports = [notes.report("Team notes", _DATA / "team-notes", _DATA / "team-questions.jsonl")]
        reports.append(conflicts.report(_DATA / "fact-pairs.tsv", scratch))
        if given.vault:
            reports.append(
                notes.report("Help vault", given.vault.expanduser(), _DATA / "help-vault-questions.jsonl")
            )
        if given.locomo:
            reports.append(locomo.report(given.locomo.expanduser(), scratch))
        for report in reports:
            print(*report, sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
