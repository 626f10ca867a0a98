"""Draws how many times quicker than the peer each job was, from the figures that `benchmarks.peer` saved."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

from benchmarks.peer.figures import CLUSTER, EMBEDDED, JOBS, PEER, SAVED_AT, Figures, rounded

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 720, 190, 660, 64, 34
_TICKS = [step * 10.0**power for power in range(-3, 6) for step in (1, 3)]
# It has a background of its own, since a page's theme need not be the browser's.
_STYLE = """
svg { --page: #fff; --ink: #1f2328; --grid: #d8dee4; --embedded: #1f6fd0; --cluster: #c9791a }
@media (prefers-color-scheme: dark) {
  svg { --page: #0d1117; --ink: #e6edf3; --grid: #30363d; --embedded: #58a6ff; --cluster: #e3a04a }
}
text { font: 13px system-ui, sans-serif; fill: var(--ink) }
.title { font-size: 15px; font-weight: 600 }
.value { font-size: 12px; stroke: var(--page); stroke-width: 3px; paint-order: stroke }
.page { fill: var(--page) } .embedded { fill: var(--embedded) } .cluster { fill: var(--cluster) }
.grid { stroke: var(--grid) } .even { stroke: var(--ink) } .target { stroke: var(--ink); stroke-width: 2.5 }
"""


@dataclass(frozen=True)
class _Axis:
    least: float
    most: float

    def x(self, ratio: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * math.log(ratio / self.least, self.most / self.least))


def draw(figures: Figures) -> str:
    names = [name for name in (EMBEDDED, CLUSTER) if name in figures.columns]
    shown = [ratio for name in names for job in JOBS if (ratio := figures.times_quicker(name, job))]
    shown += [1, *(job.target for job in JOBS.values() if job.target)]
    axis = _Axis(max(t for t in _TICKS if t <= min(shown)), min(t for t in _TICKS if t >= max(shown)))
    bottom = _TOP + _ROW * len(JOBS)
    peer, notes = figures.workload.get("peer", PEER), figures.workload["notes"]
    title = escape(f"Times quicker than {peer}, on {notes} notes")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" viewBox="0 0 {_WIDTH} {bottom + 30}">',
        f"<title>{title}</title><style>{_STYLE}</style>",
        '<rect class="page" width="100%" height="100%" rx="6"/>',
        f'<text class="title" x="16" y="26">{title}</text>',
        *_legend(names),
    ]
    for tick in (tick for tick in _TICKS if axis.least <= tick <= axis.most):
        parts.append(f'<path class="{"even" if tick == 1 else "grid"}" d="M{axis.x(tick)} {_TOP}V{bottom}"/>')
        parts.append(f'<text x="{axis.x(tick)}" y="{bottom + 18}" text-anchor="middle">{tick:g}×</text>')
    for number, job in enumerate(JOBS):
        parts += _row(figures, names, job, axis, _TOP + _ROW * number + _ROW // 2)
    return "\n".join([*parts, "</svg>\n"])


def _legend(names: list[str]) -> Iterator[str]:
    x = _LEFT
    for name in names:
        yield f'<rect class="{name.lower()}" x="{x}" y="41" width="14" height="11"/>'
        yield f'<text x="{x + 20}" y="51">{name}</text>'
        x += 110
    yield f'<path class="target" d="M{x} 39v15"/><text x="{x + 10}" y="51">Target, for embedded</text>'


def _row(figures: Figures, names: list[str], job: str, axis: _Axis, middle: int) -> Iterator[str]:
    label, target = JOBS[job]
    yield f'<text x="{_LEFT - 10}" y="{middle + 4}" text-anchor="end">{label}</text>'
    top = middle - 13 * len(names) // 2
    for name, y in zip(names, (top, top + 14), strict=False):
        if not (ratio := figures.times_quicker(name, job)):
            continue
        # A bar starts where the two are even, so a slower job points left.
        start, end = sorted((axis.x(1), axis.x(ratio)))
        yield f'<rect class="{name.lower()}" x="{start}" y="{y}" width="{end - start}" height="12"/>'
        if target and name == EMBEDDED:
            yield f'<path class="target" d="M{axis.x(target)} {y - 3}v16"/>'
            if end <= axis.x(target) < end + 44:  # where the number would be
                end = axis.x(target)
        yield f'<text class="value" x="{end + 6}" y="{y + 10}">{rounded(ratio)}×</text>'


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.chart", description=__doc__)
    parser.add_argument("figures", type=Path, nargs="?", default=SAVED_AT)
    parser.add_argument("--save", type=Path, default=Path(__file__).parents[1] / "docs/performance.svg")
    given = parser.parse_args()
    try:
        figures = Figures.model_validate_json(given.figures.read_bytes())
    except (OSError, ValueError):
        parser.error(f"{given.figures} holds no figures. `make bench ARGS=peer` saves them.")
    given.save.write_text(draw(figures), encoding="utf-8")
    print(f"Drew {given.save}")


if __name__ == "__main__":
    main()
