"""Breaks a cluster on loopback while it is written to and searched, and checks that nothing was lost."""

from __future__ import annotations

import argparse
import secrets
import shutil
import signal
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from devtools.chaos.run import Run, new_cluster
from devtools.programs import Failure

_MOST_SHOWN = 40


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m devtools.chaos", description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a new one")
    parser.add_argument("--faults", type=int, default=200, help="default: 200")
    arguments = parser.parse_args()
    if arguments.faults < 1:
        parser.error(f"--faults is {arguments.faults}; give 1 or more")
    # The servers are in sessions of their own, and stop only if this process unwinds.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)

    folder = Path(tempfile.mkdtemp(prefix="scrubjay-chaos-"))
    print(f"Seed {arguments.seed}, {arguments.faults} faults. The logs are in {folder}.", flush=True)
    with new_cluster(folder) as cluster, closing(Run(cluster, arguments.seed)) as run:
        violations = run.complete(arguments.faults, lambda progress: print(progress, flush=True))
        print("", *run.summary(), f"Violations: {len(violations)}", *violations[:_MOST_SHOWN], sep="\n")
    if violations:
        raise Failure(f"The logs stay in {folder}, and faults.log there says what was done when.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The cluster is stopped.")
