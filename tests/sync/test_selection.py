import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.projects import Projects
from scrubjay.client.sync.ignore import IgnoreRules, Selection

PATHS = ["a.md", "docs/a.md", "docs/x/b.txt", "src/docs/c.py", ".github/ci.md", ".env", "db.pem", ".git/a.md"]


@pytest.mark.parametrize(
    ("include", "exclude", "taken"),
    [
        ([], [], "a.md docs/a.md docs/x/b.txt src/docs/c.py"),
        (["*"], [], "a.md docs/a.md docs/x/b.txt src/docs/c.py"),
        (["*.md"], [], "a.md docs/a.md"),
        (["**/*.md"], ["docs/**"], "a.md"),
        (["docs"], [], "docs/a.md docs/x/b.txt src/docs/c.py"),
        (["./docs/"], ["x"], "docs/a.md"),
        (["docs/*.md"], [], "docs/a.md"),
        (["docs/**"], ["*.md"], "docs/x/b.txt"),
        (["docs/**/*.txt", "/a.md"], [], "a.md docs/x/b.txt"),
        ([".github/**", ".git/**", ".env", "*.pem"], [], ".github/ci.md"),
    ],
)
def test_globs_choose_as_an_ignore_file_would(tmp_path, include, exclude, taken):
    asked = Projects.parse({"command": "create", "include": include, "exclude": exclude})
    rules = IgnoreRules(str(tmp_path), selection=Selection(asked.include, asked.exclude))
    assert [path for path in PATHS if not rules.ignores(path)] == taken.split()


@pytest.mark.parametrize(
    "glob", ["", ".", "/", "!a", "#a", "*.{md,txt}", "../a", "a\\b", "a\nb", "[z-a]", "a["]
)
def test_a_glob_that_would_match_nothing_is_refused(glob):
    with pytest.raises(Refusal, match="exclude"):
        Projects.parse({"command": "create", "exclude": [glob]})
