"""The worked example of docs/memory.md, as it is printed there."""

import re
import shlex
from pathlib import Path

from scrubjay.notes.days import today

PAGE = (Path(__file__).parents[2] / "docs/memory.md").read_text()
FACT = re.compile(r"(?<=\^)[a-z0-9]{8}\b")


def test_the_commands_print_what_the_page_shows(project):
    assert str(today()) >= "2026-09-01", "The example's second fact has to have begun."
    ids = {}

    def as_run(text):
        return FACT.sub(lambda found: ids.get(found[0], found[0]), text.replace("team/", f"{project.name}/"))

    def unnamed(text):
        return re.sub(r"memory-\w{8}", "memory", text.strip())

    consoles = "".join(re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL))
    steps = [step.split("\n", 1) for step in consoles.split("$ scrubjay ")[1:]]
    assert len(steps) == 6
    for command, shown in steps:
        project.settle()
        printed = project.product.cli(*shlex.split(as_run(command)), "--project", project.name)
        ids = dict(zip(FACT.findall(shown), FACT.findall(printed), strict=True)) | ids
        assert unnamed(printed) == unnamed(as_run(shown))
    [ending] = re.findall(r"```markdown\n(.*?)```", PAGE, re.DOTALL)
    assert project.stored("Orders.md").decode().endswith(as_run(ending))
