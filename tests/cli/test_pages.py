"""The pages about the command line are true."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from devtools.reference import GENERATED, ROOT
from tests.support.product import COMMAND


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_file_is_up_to_date(name):
    assert (ROOT / name).read_bytes().decode() == GENERATED[name](), "run `python -m devtools.reference`"


def test_the_examples_run(new_home, tmp_path):
    page = (ROOT / "docs/command-line.md").read_text()
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    # With pages this small, the verbs must find a size that the server takes.
    product = new_home(env={"SCRUBJAY_MAX_PAGE_SIZE": "60"})
    env = product.env | {"PATH": os.pathsep.join([str(Path(COMMAND).parent), os.defpath])}
    done = subprocess.run(["bash", "-exc", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    printed = done.stdout.splitlines()
    assert "beds/Kale.md:6:Net it against pigeons. See [[Leek Plot]]." in printed
    assert "beds/Kale.md  rows=4" in printed
    assert (tmp_path / "allotment/beds/Leek Plot.md").read_text().rstrip().endswith("- [todo] mulch")
