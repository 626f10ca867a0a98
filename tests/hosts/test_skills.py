"""The skills say only what is true of the tools, and reach a host's folder without harm to what is there."""

import json
import re
import shlex

import pytest
import yaml
from typer.testing import CliRunner

from scrubjay.api.errors import Refusal
from scrubjay.api.operations import TOOLS
from scrubjay.cli.commands import app
from scrubjay.cli.skills import shipped
from tests.support.project import read_files

SKILLS = {name: file.read_text() for name, file in shipped().items()}
NAMES = ["scrubjay-notes", "scrubjay-reflect", "scrubjay-resume", "scrubjay-tidy"]


def follow(skill, project):
    """Runs each example of a skill, in order. Returns the tools' replies."""
    replies = []
    for line in SKILLS[skill].splitlines():
        if example := re.fullmatch(r"bm_(\w+) (.*)", line):
            replies.append((example[1], project.call(example[1], **json.loads(example[2]))))
        elif line.startswith("scrubjay "):
            project.product.cli(*shlex.split(line)[1:], "--project", project.name)
    return replies


@pytest.mark.parametrize("name", NAMES)
def test_a_skill_has_the_frontmatter_that_hosts_require(name):
    frontmatter = next(yaml.safe_load_all(SKILLS[name]))
    assert set(frontmatter) == {"name", "description"}
    assert frontmatter["name"] == name
    assert 0 < len(frontmatter["description"]) <= 1024


@pytest.mark.parametrize("name", NAMES)
def test_the_prose_names_only_real_tools_arguments_and_reply_keys(name):
    known = {f"bm_{tool.name}" for tool in TOOLS}
    for tool in TOOLS:
        known |= {*tool.arguments.model_fields, *tool.reply.model_fields}
    values = {"user", "agent", "external"}
    assert set(re.findall(r"`([a-z_]+)[`:]", SKILLS[name])) - known - values == set()


def test_the_examples_work_one_after_another(project):
    follow("scrubjay-notes", project)
    project.call("edit", identifier="Orders cache", command="append", content="- [ ] Measure the hit rate")
    project.call("write", title="Stopped", directory="checkpoints", note_type="checkpoint", content="Caching")
    project.call("write", title="Caching orders", directory="inbox", content="The orders cache holds 2 GB.")
    project.settle()

    for tool, reply in follow("scrubjay-resume", project):
        assert reply.get("results") or reply.get("items") or reply.get("content"), tool

    follow("scrubjay-reflect", project)
    follow("scrubjay-tidy", project)
    project.settle()
    note = project.stored("decisions/Orders cache.md").decode()
    assert all(text in note for text in ["[risk]", "ten minutes", "[lesson]", "- [x] Measure"])
    assert "archive/Caching orders.md" in project.links("Orders cache")
    recalled = {item["title"] for item in project.call("recall", query="orders cache holds 2 GB")["items"]}
    assert "Orders cache" in recalled
    assert "Caching orders" not in recalled


@pytest.fixture
def skills(tmp_path, monkeypatch):
    """`scrubjay skills`, in the folder `work` of a user whose home is `home`."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)

    def run(*arguments):
        done = CliRunner().invoke(app, ["skills", *arguments, "--json"], catch_exceptions=False)
        return json.loads(done.stdout)["results"]

    return run


def test_list(skills):
    assert [skill["name"] for skill in skills("list")] == NAMES


@pytest.mark.parametrize(
    ("arguments", "folder"),
    [
        (["claude-code"], "home/.claude/skills"),
        (["claude-code", "--scope", "project"], "work/.claude/skills"),
        (["codex"], "home/.agents/skills"),
        (["pi", "--scope", "project"], "work/.agents/skills"),
        (["--to", "~/elsewhere"], "home/elsewhere"),
    ],
)
def test_install_copies_each_skill_once(skills, tmp_path, arguments, folder):
    assert {each["action"] for each in skills("install", *arguments, "--dry-run")} == {"add"}
    assert read_files(tmp_path) == {}
    skills("install", *arguments)
    assert read_files(tmp_path) == {f"{folder}/{name}/SKILL.md": SKILLS[name].encode() for name in NAMES}
    assert {each["action"] for each in skills("install", *arguments)} == {"keep"}


def test_install_follows_claude_codes_own_setting(skills, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    skills("install", "claude-code")
    assert sorted(read_files(tmp_path)) == [f"claude/skills/{name}/SKILL.md" for name in NAMES]


def test_an_edited_skill_is_replaced_only_by_consent(skills, tmp_path):
    skills("install", "codex")
    edited = tmp_path / "home/.agents/skills/scrubjay-tidy/SKILL.md"
    edited.write_text("Mine")
    with pytest.raises(Refusal, match=r"scrubjay-tidy.*--yes"):
        skills("install", "codex")
    assert edited.read_text() == "Mine"
    skills("install", "codex", "--yes")
    assert edited.read_text() == SKILLS["scrubjay-tidy"]


def test_a_linked_skill_stays_a_link_and_other_line_endings_are_no_edit(skills, tmp_path):
    skills("install", "codex")
    link, kept = tmp_path / "home/.agents/skills/scrubjay-tidy/SKILL.md", tmp_path / "dotfile.md"
    link.unlink()
    link.symlink_to(kept)
    kept.write_text(SKILLS["scrubjay-tidy"], newline="\r\n")
    assert {each["action"] for each in skills("install", "codex")} == {"keep"}
    kept.write_text("An older release's")
    skills("install", "codex", "--yes")
    assert (link.is_symlink(), kept.read_text()) == (True, SKILLS["scrubjay-tidy"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "either a host"), (["pi", "--to", "x"], "either a host"), (["--to", "file"], "cannot be used")],
)
def test_install_refuses_a_destination_that_is_none(skills, tmp_path, arguments, cause):
    (tmp_path / "work/file").write_text("Mine")
    with pytest.raises(Refusal, match=cause):
        skills("install", *arguments)
    assert read_files(tmp_path) == {"work/file": b"Mine"}
