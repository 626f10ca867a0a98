"""What of `make bench` needs no peer."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import benchmarks
from benchmarks.__main__ import PARTS, commands
from benchmarks.chart import draw
from benchmarks.peer import workload
from benchmarks.peer.figures import CLUSTER, EMBEDDED, JOBS, PEER, Column, Figures

FOLDER = Path(benchmarks.__file__).parent


def test_the_parts_are_the_modules_that_can_be_run():
    runnable = [file for file in FOLDER.rglob("*.py") if '__name__ == "__main__"' in file.read_text()]
    assert {file.relative_to(FOLDER).parts[0].removesuffix(".py") for file in runnable} == {
        *PARTS,
        "__main__",
    }


def test_each_part_gets_its_own_flags_and_data_sets():
    vault = ["--vault", str(FOLDER)]
    assert commands([*vault, "--locomo", __file__]) == {
        "quality": [*vault, "--locomo", __file__],
        "peer": vault,
    }
    assert commands([*vault, "sync", "peer"]) == {"sync": [], "peer": vault}
    assert commands(["peer", "--calls", "3", "--help"]) == {"peer": ["--calls", "3", "--help"]}


@pytest.mark.parametrize(
    "words", ["pear", "sync peer --calls 3", "--vault /no/such/folder", "--vault . sync"]
)
def test_a_mistake_runs_nothing(words):
    with pytest.raises(SystemExit, match="2"):
        commands(words.split())


def test_the_seed_alone_picks_the_calls():
    first, again, other = (workload.draw(FOLDER / "data/team-notes", seed, 5) for seed in (1, 1, 2))
    assert first == again != other


def test_the_chart_has_a_log_axis_on_which_a_slower_job_points_left():
    peer = dict.fromkeys(JOBS, 100.0)
    columns = {EMBEDDED: peer | {"read": 10, "list": 1}, CLUSTER: {"read": 1000}, PEER: peer}
    figures = Figures(
        hardware={},
        workload={"notes": 9},
        fsync_floor={},
        columns={name: Column(milliseconds=times) for name, times in columns.items()},
    )
    drawn = list(ElementTree.fromstring(draw(figures)))
    bars = [each for each in drawn if each.get("height") == "12" and each.get("width") != "0"]
    (even, tenfold), slower, hundredfold = ((int(bar.get("x")), int(bar.get("width"))) for bar in bars)
    assert hundredfold == pytest.approx((even, 2 * tenfold), abs=1)
    assert slower == pytest.approx((even - tenfold, tenfold), abs=1)
    targets = [each.get("d").split()[0] for each in drawn if each.get("class") == "target"]
    assert targets.count(f"M{even + tenfold}") == sum(job.target == 10 for job in JOBS.values())
