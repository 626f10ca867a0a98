"""The rules of conformance, on bundles from any producer."""

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.transfer.okf.checking import check_bundle
from tests.support.project import as_bytes, write_files

SOUND = {
    "index.md": '---\nokf_version: "0.2"\n---\n# Tables\n\n* [Orders](t/orders.md) - Sales\n* [More](t/)\n',
    "log.md": "# History\n\n## 2026-05-22\n* **Update**: Orders.\n\n## 2026-05-15\n* Began.\n",
    "t/orders.md": "---\ntype: Odd Type\nmine: {a: 1}\n---\n[Gone](/gone.md), [up](../log.md), [web](https://x.example)\n",
    "t/query.sql": b"\xff",
    ".git/notes.md": "no concept",
    ".github/pull_request_template.md": "nor this",
}


@pytest.mark.parametrize("save", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")])
def test_what_the_format_allows_conforms(tmp_path, save):
    checked = check_bundle(
        write_files(tmp_path, {path: save(as_bytes(text)) for path, text in SOUND.items()})
    )
    assert (checked.violations, checked.concepts, checked.links, checked.broken_links) == ([], 1, 2, 1)


@pytest.mark.parametrize(
    ("path", "text", "line", "cause"),
    [
        ("a.md", "# No frontmatter\n", 1, "must start with"),
        ("a.md", "---\ntitle: A\n---\n", 1, "no `type`"),
        ("a.md", "---\ntitle: A\ntype: ' '\n---\n", 3, "not empty"),
        ("a.md", "---\ntype: a\nb: c: d\n---\n", 3, "YAML"),
        ("a.md", "---\ntype: a\n...\n", 3, "must end with"),
        ("a.md", "---\ntype: a\n---\ncafé".encode("cp1252"), 4, "not UTF-8"),
        ("t/index.md", "---\ntype: a\n---\n# A\n", 1, "at the root"),
        ("index.md", "---\nokf_version: '0.2'\ntype: a\n---\n# A\n", 3, "only `okf_version`"),
        ("index.md", "* [A](a.md)\n", 1, "under headings"),
        ("index.md", "# A\n\n* [[A]]\n", 3, "Markdown link"),
        ("log.md", "## 2026-02-30\n", 1, "YYYY-MM-DD"),
        ("log.md", "## 2026-01-01\n## 2026-01-02\n", 2, "newest date"),
        ("log.md", "# Log\n\n* Began.\n", 3, "under a date"),
    ],
)
def test_a_violation_is_named_by_file_and_line(tmp_path, path, text, line, cause):
    checked = check_bundle(write_files(tmp_path, SOUND | {path: text}))
    [violation] = checked.violations
    assert (checked.conformant, violation.file_path, violation.line) == (False, path, line)
    assert cause in violation.message


@pytest.mark.parametrize(("name", "cause"), [("missing", "No such"), ("a.zip", "not a folder")])
def test_only_a_folder_is_checked(tmp_path, name, cause):
    with pytest.raises(Refusal, match=cause):
        check_bundle(write_files(tmp_path, {"a.zip": "PK"}) / name)


def test_the_command_fails_on_a_violation(embedded, tmp_path):
    done = embedded.run("okf", "check", write_files(tmp_path, {"a.md": "text"}))
    assert (done.returncode, done.stdout.startswith("a.md:1: ")) == (1, True)
