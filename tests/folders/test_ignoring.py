from tests.folders.helpers import has_paths, heads, held, notes
from tests.support.project import read_files, write_files


def test_ignore_defaults(bound, tmp_path):
    skipped = [".obsidian/a.md", ".trash/a.md", ".git/a.md", "x/node_modules/a.md", "#Plan.md#", "Plan.md~"]
    project = bound(write_files(tmp_path / ".notes/vault", dict.fromkeys([*skipped, "Plan.md"], "one\n")))
    assert list(heads(project)) == ["Plan.md"]
    write_files(project.folder, dict.fromkeys([*skipped, "x/New.md"], "two\n"))
    has_paths(project, ["Plan.md", "x/New.md"])


def test_ignore_syntax(vault):
    def files(folder):
        names = ["drafts/a.md", "drafts/keep.tmp.md", "a.tmp.md", "#scratch.md", "keep.tmp.md", "a.md"]
        return {folder + name: folder + name for name in names}

    rules = b"\xef\xbb\xbfdrafts/\r\n*.tmp.md\r\n!keep.tmp.md\r\n\\#scratch.md\r\n"
    project = vault({".gitignore": rules} | files("scanned/"))
    kept = ["scanned/a.md", "scanned/keep.tmp.md"]
    assert sorted(heads(project)) == kept
    write_files(project.folder, files(""))
    has_paths(project, [*kept, "a.md", "keep.tmp.md"])


def test_ignore_added_later(vault):
    private = notes(12, "a/private/") | {"a/private/Secret.md": "The key is under the gnome. [[Open]]\n"}
    project = vault(private | {"Open.md": "Welcome.\n"})
    write_files(project.folder, {"a/.scrubjayignore": "private/\n"})
    has_paths(project, ["Open.md"])
    assert not held(project)
    assert project.found("gnome") == []
    assert project.paths() == ["Open.md"]
    assert project.call("context", identifier="Open.md")["results"][0]["backlinks"] == []
    project.refused("NOT_FOUND", "read", identifier="a/private/Secret.md")
    assert private.keys() <= read_files(project.folder).keys()

    (project.folder / "a/.scrubjayignore").unlink()
    has_paths(project, [*private, "Open.md"])
    project.wait_for_keywords()
    assert project.found("gnome") == ["a/private/Secret.md"]


def test_a_tool_cannot_write_where_the_note_would_vanish(vault):
    project = vault({".bmignore": "drafts/\n", "a.md": "a\n", "old/b.md": "b\n"})
    project.refused("INVALID_ARGUMENT", "write", title="New", directory="drafts", content="x")
    project.refused("INVALID_ARGUMENT", "write", title="New", directory=".obsidian", content="x")
    project.refused("INVALID_ARGUMENT", "move", identifier="a.md", destination="drafts/")
    project.refused("INVALID_ARGUMENT", "move", path="old", destination="drafts")


def test_a_file_committed_to_an_ignored_path_is_neither_written_nor_lost(vault):
    project = vault({"a.md": "a\n"})
    project.put({".git/config": "from the server\n"})
    assert [problem.file_path for problem in project.settle().folder.problems] == [".git/config"]
    assert list(read_files(project.folder)) == ["a.md"]
    assert ".git/config" in heads(project)
    project.call("delete", path=".git/config")
    assert project.settle().folder.problems == []


def test_a_move_is_judged_by_its_final_paths(vault):
    project = vault({".gitignore": "*.draft.md\nout/**/*.md\n", "solo.md": "s\n", "d/a.md": "a\n"})
    project.refused("INVALID_ARGUMENT", "move", identifier="solo.md", destination="solo.draft")
    project.refused("INVALID_ARGUMENT", "move", path="d", destination="out")
