"""What the web app's graph costs in Chromium without a GPU: to load, to settle, for a frame, and at rest."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.server import indexed, scratch_home
from benchmarks.tidying import generate, use_hashing_encoder
from devtools.programs import program
from scrubjay.client.home import Home

_FRAMES = 60
_PAN = """async (frames) => {
  for (let frame = 0; frame < frames; frame++) {
    const key = frame % 2 ? "ArrowLeft" : "ArrowRight";
    document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
}"""


def _page_seconds() -> float:
    """The CPU time of Chromium's renderers, which run the page and its worker, and paint its canvas."""
    children = psutil.Process().children(recursive=True)
    return float(
        sum(sum(each.cpu_times()[:2]) for each in children if "=renderer" in " ".join(each.cmdline()))
    )


@contextmanager
def _timed(name: str) -> Iterator[None]:
    started, spent = time.monotonic(), _page_seconds()
    yield
    print(f"{name}: {_page_seconds() - spent:.2f} s of CPU, in {time.monotonic() - started:.2f} s")


def measure(page: Page, address: str) -> None:
    state = page.locator("#graph-state")
    with _timed("load"):
        page.goto(address)
        state.filter(has_not_text="Loading").wait_for()
    with _timed("settle"):
        state.filter(has_text="links").wait_for()
    with _timed(f"{_FRAMES} frames of panning"):
        page.evaluate(_PAN, _FRAMES)
    with _timed("rest"):
        page.wait_for_timeout(3000)
    print(state.text_content())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.web_graph", description=__doc__)
    parser.add_argument("--notes", type=int, default=2000, help="how many to generate")
    given = parser.parse_args()
    use_hashing_encoder()
    with scratch_home() as scratch, indexed(generate(scratch / "notes", given.notes)) as project:
        home = Home(scratch / "home", scratch / "home")
        record = home.last_server()
        assert record, "indexing started the server"
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=program("chromium"), args=["--disable-gpu", "--disable-background-networking"]
            )
            page = browser.new_page(
                viewport={"width": 1360, "height": 860},
                extra_http_headers={"Authorization": f"Bearer {home.local_key()}"},
            )
            measure(page, f"{record.url}/p/{project.name}/graph?max_notes={given.notes}")


if __name__ == "__main__":
    main()
