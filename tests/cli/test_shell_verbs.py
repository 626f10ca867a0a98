"""cat, head, tail, grep, ls, find, tree and `project info`."""

import json
import re

import pytest

from scrubjay.api.finding import CHUNKS
from scrubjay.api.keys import CREATE_KEY
from scrubjay.cli.predicates import filters_of
from scrubjay.search.property_filter import compile_filters
from tests.conftest import PROFILES

LEEKS = """\
---
type: bed
rows: 4
tags: [veg]
---
# Leeks

Lift in November.

## Pests

- [risk] Rust in wet years #wet
- near [[Kale]]
- feeds [[Nobody]]
"""
MANY = [f"seeds/{number:03}.md" for number in range(105)]
FILES = {
    "beds/Leeks.md": LEEKS,
    "beds/north/Kale.md": "\ufeff---\r\ntype: bed\r\nrows: 12\r\n---\r\nNet it.\r\n- [ ] Buy a net",
    "Loud.md": '---\ntype: "[red]x\\e[2J\\nforged"\n---\n[bold]Quince[/bold] :smile: \x1b[2J\n',
    "plan.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "Empty.md": "",
    **dict.fromkeys(MANY, "Sow thinly.\n"),
}


@pytest.fixture(scope="module", params=PROFILES)
def garden(request):
    project = request.getfixturevalue(request.param).new_project()
    project.put(FILES)
    project.settle()
    yield project
    project.remove()


@pytest.fixture
def run(garden, scrubjay, monkeypatch):
    monkeypatch.setenv("SCRUBJAY_URL", garden.product.url)
    monkeypatch.setenv("SCRUBJAY_API_KEY", garden.product.key)
    return lambda *words, **options: scrubjay(*words, "-p", garden.name, **options)


def lines(first, last):
    return "".join(LEEKS.splitlines(keepends=True)[first - 1 : last])


def test_cat_head_and_tail_print_just_the_text(run):
    expected = {
        "cat Leeks --plain": LEEKS,
        "cat Leeks --lines 6-8": lines(6, 8),
        "cat Leeks --lines 8": lines(8, 8),
        "cat Leeks --lines 13-": lines(13, 14),
        "cat Leeks --section Pests": lines(10, 14),
        "cat Kale": "---\ntype: bed\nrows: 12\n---\nNet it.\n- [ ] Buy a net\n",
        "cat Empty": "",
        "head Leeks": lines(1, 10),
        "head Leeks -n 3 --no-frontmatter": lines(6, 8),
        "tail Leeks -n 2": lines(13, 14),
        "tail Leeks -n 99": LEEKS,
    }
    assert {command: run(*command.split()).stdout for command in expected} == expected
    cut = run("cat", "Leeks", "--max-tokens", 12)
    assert (LEEKS.startswith(cut.stdout), "Cut short" in cut.stderr) == (True, True)


def test_grep_prints_as_grep_does(run):
    assert run("grep", "november").stdout == "beds/Leeks.md:8:Lift in November.\n"
    assert run("grep", "rust", "-C", 1).stdout == (
        "beds/Leeks.md-11-\n"
        "beds/Leeks.md:12:- [risk] Rust in wet years #wet\n"
        "beds/Leeks.md-13-- near [[Kale]]\n"
    )
    either = run("grep", "november OR buy").stdout.splitlines()
    assert sorted(line.split(":")[0] for line in either) == ["beds/Leeks.md", "beds/north/Kale.md"]
    assert run("grep", "-rin", "thinly", MANY[3]).stdout == f"{MANY[3]}:1:Sow thinly.\n"
    assert run("grep", "november", "--path", "seeds").stdout == run("grep", "novembr").stdout == ""
    assert run("grep", "--semantic", "autumn harvest", "beds").stdout.startswith("beds/Leeks.md:8:")


def test_ls_find_and_tree(run):
    assert run("ls", "/beds").stdout == "beds/north/\nbeds/Leeks.md\n"
    assert run("find", "--name", "*.png").stdout == "plan.png\n"
    found = run("find", "beds", "--meta", "rows>4", "--meta", "type=bed", "--fields", "rows")
    assert found.stdout == "beds/north/Kale.md  rows=12\n"
    assert run("tree", "beds").stdout == "beds/\n├── north/\n│   └── Kale.md\n└── Leeks.md\n"
    assert run("tree", "beds", "--depth", 1).stdout == "beds/\n├── north/\n└── Leeks.md\n"
    shallow = json.loads(run("tree", "beds", "--depth", 1, "--json").stdout)["results"]
    assert [each["file_path"] for each in shallow] == ["beds/Leeks.md"]


def test_every_page_is_printed(run):
    for command in ("ls seeds", "find seeds", "tree seeds", "grep thinly", "tail -n 200"):
        assert len(re.findall(r"\d{3}\.md", run(*command.split()).stdout)) == len(MANY), command
        paths = [each["file_path"] for each in json.loads(run(*command.split(), "--json").stdout)["results"]]
        assert sorted(path for path in paths if path.startswith("seeds/")) == MANY, command
    second = run("ls", "seeds", "--page", 2, "--page-size", 3)
    assert (second.stdout.split(), "--page 3" in second.stderr) == (MANY[3:6], True)
    assert run("tail", "-n", 1).stdout.split()[2] == MANY[-1]


def test_a_notes_text_is_neither_markup_nor_escapes(run):
    for command in ("cat Loud", "grep quince"):
        assert run(*command.split()).stdout.endswith("[bold]Quince[/bold] :smile: \\x1b[2J\n")
    assert " [red]x\\x1b[2J forged\n" in run("project", "info").stdout


def test_a_mistake_is_named(run):
    causes = {
        ("cat", "Leeks", "--lines", "ten"): "20-40",
        ("cat", "Parsnips"): "NOT_FOUND",
        ("cat", "plan.png"): "scrubjay export",
        ("tree", "sheds"): "no folder sheds",
        ("find", "--meta", "rows"): "status=open",
        ("find", "--meta", "rows>="): "status=open",
        ("grep", " "): "empty",
    }
    for words, cause in causes.items():
        assert cause in run(*words, status=1).stderr, words


def test_project_info_draws_bars(run):
    printed = run("project", "info").stdout
    assert re.search(r"^Notes +109 \(107 unlinked\)\nOther files +1$", printed, re.MULTILINE)
    assert re.search(r"^Note types\n +106 █{24} note\n +2 █ +bed$", printed, re.MULTILINE)


def test_project_info_counts_only_what_a_key_may_see(run, garden, monkeypatch):
    limited = garden.product.rest(CREATE_KEY, name="beds", projects=[garden.name], folders=["beds"])
    monkeypatch.setenv("SCRUBJAY_API_KEY", limited.key)
    counted = json.loads(run("project", "info", "--json").stdout)["statistics"]
    tallies = {
        name: {each["name"]: each["count"] for each in counted.pop(name)}
        for name in list(counted)
        if isinstance(counted[name], list)
    }
    chunks = [garden.product.rest(CHUNKS, project=garden.id, identifier=name) for name in ("Leeks", "Kale")]
    assert counted == {
        "notes": 2,
        "other_files": 0,
        "bytes": len((LEEKS + FILES["beds/north/Kale.md"]).encode()),
        "passages": sum(len(each.results) for each in chunks),
        "observations": 1,
        "tasks": 1,
        "relations": 2,
        "unresolved_relations": 1,
        "orphans": 0,
    }
    assert tallies.pop("last_changed")["under a day"] == 2
    assert tallies == {
        "note_types": {"bed": 2},
        "tags": {"veg": 1, "wet": 1},
        "categories": {"risk": 1},
        "relation_types": {"feeds": 1, "near": 1},
        "most_linked": {"beds/north/Kale.md": 1},
    }


@pytest.mark.parametrize(
    ("predicates", "passes"),
    [
        (["rows=4", "done=false", "due date < 2026-05-02"], True),
        (["rows>3", "rows<=4", "rows!=5"], True),
        (["rows>3", "rows<4"], False),
        (["rows between 1, 5", "rows in 3,4"], True),
        (["tags has veg", "tags has wet"], True),
        (["tags has dry", "tags has veg"], False),
        (["owner=null", "motto='null'", "motto!=null"], True),
        (["saying=a=b in c"], True),
    ],
)
def test_meta_conditions(predicates, passes):
    note = {"rows": 4, "done": False, "due date": "2026-05-01", "tags": ["veg", "wet"], "motto": "null"}
    assert compile_filters(filters_of(predicates))(note | {"saying": "a=b in c"}) is passes
