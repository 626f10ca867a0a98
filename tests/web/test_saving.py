"""What the editor asks of the server."""

import httpx
import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.writing import REWRITE

SCHEMA = "---\ntype: schema\nentity: person\nschema: {role: string}\nsettings: {validation: strict}\n---\n"


def rewrite(project, path, base, content, **more):
    return project.product.rest(
        REWRITE, project=project.id, identifier=path, base=base, content=content, **more
    )


def test_a_repeated_save_that_was_merged_is_applied_once(project):
    project.put({"Log.md": "a\r\ntheirs\r\n"})
    first, again = (rewrite(project, "Log.md", "a\n", "a\nmine\n", request_id="save") for _ in range(2))
    assert first == again
    assert project.stored("Log.md") == b"a\r\ntheirs\r\nmine\r\n"


def test_a_save_is_refused_with_its_cause(project):
    person, locked = "---\ntype: person\n---\n- [role] cook\n", "---\nlocked: true\n---\n"
    project.put({"Person.md": SCHEMA, "Ann.md": person, "Locked.md": locked, "a.txt": "a"})
    before = project.revisions()
    for path, base, content, cause in [
        ("Ann.md", person, person.replace("role", "job"), "strict"),
        ("Ann.md", person.replace("cook", "old"), person.replace("cook", "new"), "same lines"),
        ("Ann.md", person, "x" * 11_000_000, "A note may have"),
        ("Locked.md", locked, "", "locked"),
        ("a.txt", "a", "b", "not a Markdown note"),
        ("new/Missing.md", "", "b", "Nothing in project"),
    ]:
        with pytest.raises(Refusal, match=cause):
            rewrite(project, path, base, content)
    assert project.revisions() == before


def test_a_hand_edit_that_sync_has_not_seen_is_merged(bound):
    project = bound()
    project.put({"Plan.md": "a\n\nb\n"})
    (project.folder / "Plan.md").write_text("by hand\n\nb\n")
    rewrite(project, "Plan.md", "a\n\nb\n", "a\n\ntyped\n")
    assert project.stored("Plan.md") == b"by hand\n\ntyped\n"


def test_each_completion_leads_to_its_own_file(site, project):
    paths = ["Plan.md", "a/Plan.md", "b/a/Plan.md", "b/Plan", "b/Plan.md", "C# plan [1].md", "x/Planet.md"]
    project.put(dict.fromkeys(paths, "text") | {"z/Other.md": "---\ntitle: The plan\n---\n", "Other.md": ""})
    project.settle()

    def offered(typed):
        return site.get(f"/p/{project.id}/completions", params={"path": "a/New.md", "typed": typed}).json()

    links = {each["path"]: each["link"] for each in offered("plan")}
    assert sorted(links) == sorted([*paths, "z/Other.md"])
    assert links["x/Planet.md"] == "[[Planet]]"
    project.put({"a/New.md": "\n\n".join(links.values())})
    assert project.links("a/New.md") == list(links)
    assert [each["path"] for each in offered("[1")] == ["C# plan [1].md"]
    assert offered("*") == []


@pytest.mark.parametrize("product", ["embedded"], indirect=True)
def test_the_editor_says_why_it_cannot_edit(site, project):
    files = {"Locked.md": "---\nlocked: true\n---\n", "a.txt": "a", "Binary.md": b"\x81\x00\x8d\xff\x90" * 9}
    project.put(files)
    for path, cause in zip(files, ["is locked", "Only Markdown", "cannot be read as text"], strict=True):
        page = site.get(f"/n/{project.call('read', identifier=path)['id']}/edit").text
        assert cause in page
        assert " readonly>" in page


def test_the_preview_reads_frontmatter_as_deep_as_the_server_allows(new_home):
    product = new_home(env={"SCRUBJAY_MAX_FRONTMATTER_DEPTH": "64"})
    text = f"---\nnested: {'[' * 40}{']' * 40}\n---\nLeeks\n"
    preview = httpx.post(
        f"{product.url}/p/{product.new_project().id}/preview",
        data={"text": text},
        headers={"Authorization": f"Bearer {product.key}"},
    ).text
    assert "Leeks" in preview
    assert "nested" not in preview
