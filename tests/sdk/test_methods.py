"""The methods come from `api`, and a type checker sees them."""

import inspect
import re
import runpy
import subprocess
import sys

import pytest

import scrubjay
from devtools.project import ROOT
from devtools.sdk_methods import generated
from scrubjay import AsyncClient, Client
from scrubjay.api.operations import TOOLS
from scrubjay.api.schemas import input_schema

REGENERATE = "Run `python -m devtools.sdk_methods`."


def test_the_generated_methods_are_current():
    for path, text in generated().items():
        assert path.read_text(encoding="utf-8") == text, REGENERATE


@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_each_tool_is_a_method_with_all_its_arguments(kind):
    for tool in TOOLS:
        assert hasattr(kind, tool.name), REGENERATE
        method = getattr(kind, tool.name)
        assert set(inspect.signature(method).parameters) == {"self", *input_schema(tool)["properties"]}
        assert inspect.iscoroutinefunction(method) == (kind is AsyncClient)


def test_the_package_imports_its_names_only_when_they_are_used():
    code = "import sys, scrubjay; from scrubjay import Refusal; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pydantic", "asyncio", "scrubjay.client"}.isdisjoint(loaded)
    declared = runpy.run_path(f"{scrubjay.__file__}i")
    assert scrubjay.__all__ == declared["__all__"]
    assert all(getattr(scrubjay, name) is declared[name] for name in scrubjay.__all__)
    assert not hasattr(scrubjay, "Clients")


PROGRAM = """\
from typing import assert_type
from scrubjay import AsyncClient, Client
from scrubjay import Clients  # attr-defined
from scrubjay.api.search import Hit, Hits

memory = Client(project="main")
assert_type(memory.search("q", tags=["a"], mode="text"), Hits)
assert_type(next(memory.each(memory.search, "q")), Hit)
assert_type(next(memory.pages(memory.search, "q")), Hits)
memory.search("q", projekt="main")  # call-arg
memory.search("q", page="2")  # arg-type
memory.search("q", mode="fuzzy")  # arg-type
memory.read()  # call-arg
memory.read("Note").results  # attr-defined
memory.each(memory.list, glob=3)  # arg-type
memory.each(memory.read, "Note")  # arg-type

async def main(memory: AsyncClient) -> None:
    assert_type(await memory.search("q"), Hits)
    async for hit in memory.each(memory.search, "q"):
        assert_type(hit, Hit)
    await memory.remember("x", trust="high")  # arg-type
    memory.delete("Note")  # unused-coroutine
"""


@pytest.mark.full
def test_mypy_catches_each_wrong_call_and_no_right_one(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    # On the path and not in the folder, it is an installed package, which needs its py.typed.
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "program.py"],
        cwd=tmp_path,
        env={"PYTHONPATH": str(ROOT / "services")},
        capture_output=True,
        text=True,
    )
    wanted = [
        (str(number), line.partition("  # ")[2])
        for number, line in enumerate(PROGRAM.splitlines(), 1)
        if "  # " in line
    ]
    assert re.findall(r":(\d+): error: .*\[([a-z-]+)\]$", checked.stdout, re.M) == wanted, checked.stdout
