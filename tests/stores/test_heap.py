import platform
import subprocess
import sys

import pytest

# The blocks are too small to be mapped one by one, and the last keeps the heap from shrinking at its end.
BURST = """
import psutil
from scrubjay.runtime import heap
from scrubjay.runtime.background import Background

heap._TRIM_SECONDS = 0.01
heap.share_heaps()
resident = lambda: psutil.Process().memory_info().rss
before, background = resident(), Background()
heap.keep_heaps_trimmed(background)
blocks = [b"x" * 50_000 for _ in range(2_000)]
del blocks[:-1]
assert resident() > before + 80e6
background.start()
while resident() > before + 20e6:
    background.stopping.wait(0.01)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc needs it")
def test_memory_that_a_burst_has_freed_goes_back_to_the_system():
    subprocess.run([sys.executable, "-c", BURST], check=True, timeout=60)
