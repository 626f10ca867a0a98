"""Times Scrubjay beside Basic Memory, which the first run installs. Keep the machine quiet."""

from __future__ import annotations

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.peer import contenders, install, jobs, machine
from benchmarks.peer.figures import CLUSTER, EMBEDDED, PEER, SAVED_AT, Figures
from benchmarks.peer.workload import AT_ONCE, draw
from devtools.programs import Failure

_TEAM_NOTES = Path(__file__).parents[1] / "data/team-notes"
_CONTENDERS = {EMBEDDED: contenders.embedded, CLUSTER: contenders.cluster, PEER: contenders.basic_memory}


def compare(vault: Path, names: list[str], seed: int, calls: int, starts: int) -> Figures:
    workload = draw(vault, seed, calls)
    install.installed()  # first, so that a failure wastes no timing
    with tempfile.TemporaryDirectory(prefix="scrubjay-bench-") as temporary:
        scratch = Path(temporary).resolve()
        figures = Figures(
            hardware=machine.describe(scratch),
            workload={
                "peer": f"{PEER} {install.VERSION}",
                "folder": vault.name,
                "notes": workload.notes,
                "seed": seed,
                "calls": calls,
                "starts": starts,
                "concurrent writes": f"{len(workload.burst)}, {AT_ONCE} at once",
            },
            fsync_floor=machine.fsync_floor(scratch),
        )
        for number, name in enumerate(names):
            print(f"Timing {name}", file=sys.stderr)
            own = scratch / str(number)
            notes = shutil.copytree(vault, own / "notes", copy_function=shutil.copyfile)
            for folder in (notes, *filter(Path.is_dir, notes.rglob("*"))):
                folder.chmod(0o700)  # the original may be read-only
            with _CONTENDERS[name](own) as contender:
                figures.columns[name] = asyncio.run(jobs.measure(contender, notes, workload, starts))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peer", description=__doc__)
    parser.add_argument("--vault", type=Path, default=_TEAM_NOTES, help="a folder of notes, which is copied")
    parser.add_argument("--cluster", action="store_true", help="time the cluster profile too")
    parser.add_argument("--seed", type=int, default=1, help="picks the notes and the queries")
    parser.add_argument("--calls", type=int, default=20, help="of each kind, for a median")
    parser.add_argument("--starts", type=int, default=3, help="connections and cold starts, for a median")
    parser.add_argument("--save", type=Path, default=SAVED_AT, help="where the figures go, as JSON")
    given = parser.parse_args()
    vault = given.vault.expanduser().resolve()
    if not vault.is_dir():
        parser.error(f"{given.vault} is no folder")
    if min(given.calls, given.starts) < 1:
        parser.error("--calls and --starts must be at least 1")
    names = [name for name in _CONTENDERS if given.cluster or name != CLUSTER]
    figures = compare(vault, names, given.seed, given.calls, given.starts)
    print(*figures.table(), "", *figures.remarks(), sep="\n")
    given.save.parent.mkdir(parents=True, exist_ok=True)
    given.save.write_text(figures.model_dump_json(indent=1) + "\n")
    print(f"Saved in {given.save}. `python -m benchmarks.chart` draws them.")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
