"""The pages about the command line are true."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import typer
from huggingface_hub.constants import HF_HOME

from devtools.reference import GENERATED, ROOT
from scrubjay.cli.commands import app
from tests.support.product import COMMAND
from tests.support.project import read_files, write_files


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_file_is_up_to_date(name):
    assert (ROOT / name).read_bytes().decode() == GENERATED[name](), "run `python -m devtools.reference`"


def run_examples(page, product, folder, then=""):
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)) + then
    env = product.env | {"PATH": os.pathsep.join([str(Path(COMMAND).parent), os.defpath])}
    done = subprocess.run(
        ["bash", "-exc", script], cwd=folder, env=env, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_the_examples_run(new_home, tmp_path):
    # With pages this small, the verbs must find a size that the server takes.
    product = new_home(env={"SCRUBJAY_MAX_PAGE_SIZE": "60"})
    printed = run_examples("command-line.md", product, tmp_path)
    assert "beds/Kale.md:6:Net it against pigeons. See [[Leek Plot]]." in printed
    assert "beds/Kale.md  rows=4" in printed
    assert (tmp_path / "allotment/beds/Leek Plot.md").read_text().rstrip().endswith("- [todo] mulch")


@pytest.mark.full
def test_the_settings_examples_run(new_home, tmp_path):
    product = new_home()
    printed = run_examples("settings.md", product, tmp_path, then="scrubjay config get model")
    assert ("200" in printed, printed[-1]) == (True, str(tmp_path / "minilm"))
    assert (tmp_path / "minilm/onnx/model_quantized.onnx").is_file()
    assert product.cli("config", "get", "log_level") == "DEBUG\n"


@pytest.mark.full
def test_the_steps_of_a_move_run(new_home, tmp_path):
    notes = {"Leeks.md": b"---\npermalink: main/leeks\n---\nLift them.\n"}
    folder = write_files(tmp_path / "basic-memory", notes)
    write_files(tmp_path, {".basic-memory/config.json": json.dumps({"projects": {"main": str(folder)}})})
    (tmp_path / "repository").mkdir()
    product = new_home(env={"HOME": str(tmp_path), "CLAUDE_CONFIG_DIR": "", "HF_HOME": HF_HOME})
    printed = run_examples(
        "moving-from-basic-memory.md",
        product,
        tmp_path / "repository",
        then="scrubjay cat memory://main/leeks",
    )
    assert (printed[-1], read_files(folder)) == ("Lift them.", notes)
    assert "scrubjay" in (tmp_path / ".claude.json").read_text()


def test_the_table_of_moved_commands_names_real_ones():
    page = (ROOT / "docs/moving-from-basic-memory.md").read_text()
    table = page.partition("\n## Commands\n")[2].partition("\n## ")[0]
    root, checked = typer.main.get_command(app), 0
    for line in re.findall(r"^\| .*? \| `([a-z][^`]*)`", table, re.MULTILINE):
        command, words = root, line.split()
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for each in command.params for flag in each.opts}
        assert {word for word in words if word.startswith("-")} <= flags, line
        checked += 1
    assert checked > 30
