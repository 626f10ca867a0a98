import os
import random
import subprocess

import pytest

from scrubjay.client.sync.ignore import IgnoreRules

FOLDERS = ["", "a/", "b/", "drafts/", "a/a/", "a/b/", "a/drafts/", "a/b/a/", "b/x.md/"]
NAMES = [
    "n.md",
    "n1.md",
    "n.tmp.md",
    "keep.tmp.md",
    "#scratch.md",
    "!bang.md",
    "two words.md",
    "b.log",
    "é.md",
]
PATHS = [folder + name for folder in FOLDERS for name in NAMES] + ["a/b/drafts", "a/a/b"]
PATTERNS = [
    *("*", "**", "*/", "**/", "/*", "/*/", "*/*", "/", "*.md", "*.tmp.md", "/n.md", "n?.md", "n[0-9].md"),
    *("a", "a/", "/a", "/a/", "a/*", "a/*/", "a/**", "a/**/", "a/b", "a/b/", "a/**/a", "**/a", "**/b/"),
    *("drafts", "drafts/", "**/drafts/*.md", "a/**/n.md", "*/n.md", "b*", "keep.tmp.md", "x.md/", "é.md"),
    *("\\#scratch.md", "#scratch.md", "\\!bang.md", "two words.md", "two\\ words.md", "n.md  ", " n.md"),
    *("n[!1].md", "n[[:digit:]].md", "[", "n.md\\", "drafts/ ", "a**", "**.log", "**/*", "**/**/n.md"),
]


@pytest.fixture
def repository(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for path in PATHS:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    return tmp_path


def ignored_by_git(root):
    settings = ["-c", f"core.excludesFile={os.devnull}", "-c", "core.ignoreCase=false"]
    command = ["git", *settings, "check-ignore", "-z", "--stdin"]
    done = subprocess.run(command, cwd=root, input="\0".join(PATHS).encode(), capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return set(done.stdout.decode().split("\0")) - {""}


def ignored(root, paths=PATHS):
    rules = IgnoreRules(str(root))
    return {path for path in paths if rules.ignores(path)}


def test_byte_order_mark_and_crlf(repository):
    (repository / ".gitignore").write_bytes(
        b"\xef\xbb\xbfdrafts/\r\n*.tmp.md\r\n!keep.tmp.md\r\n\\#scratch.md\r\n"
    )
    assert ignored(repository) == ignored_by_git(repository)
    assert {"drafts/keep.tmp.md", "n.tmp.md", "#scratch.md"} <= ignored(repository)


def test_each_pattern_matches_what_git_matches(repository):
    for pattern in PATTERNS:
        (repository / ".gitignore").write_bytes(f"{pattern}\n".encode())
        assert ignored(repository) == ignored_by_git(repository), pattern


def test_nested_files_and_negations_match_what_git_matches(repository):
    rng = random.Random(11)
    for _ in range(250):
        files = {
            folder: [rng.choice(["", "", "!"]) + rng.choice(PATTERNS) for _ in range(rng.randint(0, 4))]
            for folder in ("", "a", "a/b")
        }
        for folder, lines in files.items():
            (repository / folder / ".gitignore").write_bytes("\n".join(lines).encode())
        assert ignored(repository) == ignored_by_git(repository), files


def test_defaults(tmp_path):
    skipped = {".obsidian/app.json", "a/.DS_Store", "node_modules/x/README.md", "a/__pycache__/x.pyc"}
    skipped |= {"#Plan.md#", "Plan.md~", ".Plan.md.swp", "Plan.md.tmp", "Plan.md.tmp.412.9", "~$Plan.docx"}
    kept = {"Plan.md", "#1 idea.md", "a.tmp.md", "tmp/Plan.md", "rain.csv", "node_modules.md"}
    assert ignored(tmp_path, skipped | kept) == skipped


def test_our_files_outrank_gitignore(tmp_path):
    (tmp_path / ".gitignore").write_text("*.md\n")
    (tmp_path / ".bmignore").write_text("!b.md\n!c.md\n")
    (tmp_path / ".scrubjayignore").write_text("c.md\n")
    assert ignored(tmp_path, {"a.md", "b.md", "c.md"}) == {"a.md", "c.md"}


def test_only_our_files_lift_a_default_and_none_lets_git_in(tmp_path):
    paths = {".github/a.md", ".obsidian/a.md", ".git/a.md", ".GIT/a.md"}
    (tmp_path / ".gitignore").write_text("*\n!*/\n!*.md\n")
    assert ignored(tmp_path, paths) == paths
    (tmp_path / ".scrubjayignore").write_text("!.github/\n!.git/\n!.GIT/\n")
    assert ignored(tmp_path, paths) == paths - {".github/a.md"}
