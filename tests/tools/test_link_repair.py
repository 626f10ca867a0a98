"""bm_move: every link stays on the file that it led to."""

import posixpath
import random

import pytest


def test_move_rewrites_links(project):
    others = {
        "A.md": "[[Pond#Edge|rim]]\n\n| x |\n| - |\n| [[Pond#Edge\\|rim]] |\n",
        "B.md": "![[Pond]]\n",
        "C.md": "[p](Pond.md)\n",
        "D.md": '---\nnear: "[[Pond]]"\n---\n',
    }
    project.call("write", title="Pond", content="## Edge")
    project.put({**others, "E.md": "`[[Pond]]`\n"})
    assert project.call("move", identifier="Pond", destination="Bog")["rewritten"] == list(others)
    for path, text in others.items():
        assert project.stored(path).decode() == text.replace("Pond", "Bog")
    assert project.stored("E.md") == b"`[[Pond]]`\n"


def test_move_own_links(project):
    project.put({"One.md": "[t](Two.md)\n", "Two.md": ""})
    note = project.call("move", identifier="One", destination="old/")
    assert project.stored("old/One.md") == b"[t](../Two.md)\n"
    assert note["checksum"] == project.call("read", identifier="One")["checksum"]


def test_a_link_that_the_new_name_would_capture_keeps_its_target(project):
    project.put({"deep/Plan.md": "", "Draft.md": "", "Index.md": "[[Plan]] [[Draft]]\n"})
    reply = project.text("move", identifier="Draft", destination="Plan.md")
    assert reply == "Moved to Plan.md.\nRepaired links in Index.md."
    assert project.stored("Index.md") == b"[[deep/Plan]] [[Plan]]\n"


def test_links_to_an_attachment_follow_it(project):
    project.put({"map.png": b"\x89PNG\x00", "A.md": "![[map.png|200]] ![m](map.png)\n\n[ref]: map.png\n"})
    project.call("move", path="map.png", destination="img/site plan.png")
    link = "img/site%20plan.png"
    assert project.stored("A.md").decode() == f"![[site plan.png|200]] ![m]({link})\n\n[ref]: {link}\n"


def test_a_folder_keeps_its_inner_links_and_has_its_outer_ones_repaired(project):
    project.put(
        {"a/One.md": "[2](Two.md) [o](../Out.md)\n", "a/Two.md": "[[One]]\n", "Out.md": "[[a/Two]]\n"}
    )
    assert project.call("move", path="a", destination="x/y")["rewritten"] == ["Out.md", "x/y/One.md"]
    assert project.stored("x/y/One.md") == b"[2](Two.md) [o](../../Out.md)\n"
    assert project.stored("Out.md") == b"[[x/y/Two]]\n"


def test_a_link_that_cannot_be_repaired_is_named(project):
    law = "---\nlocked: true\n---\n[[Pond]]\n"
    project.put({"Pond.md": "", "Law.md": law, "Wiki.md": "[[Pond]]\n"})
    reply = project.call("move", identifier="Pond", destination="C# pond")
    assert reply["rewritten"] == []
    assert [warning.split()[0] for warning in reply["warnings"]] == ["Law.md", "Wiki.md,"]
    assert project.stored("Law.md").decode() == law


FOLDERS = ["", "a", "b", "a/b", "b/a", "a/a b"]
NAMES = ["One", "Two", "Trois é", "a"]


def random_path(chance):
    return posixpath.join(chance.choice(FOLDERS), f"{chance.choice(NAMES)}.md")


def random_link(chance, source, target):
    relative = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(source)}")
    name = posixpath.basename(target)
    wiki = [name[:-3], name.upper(), target[:-3], f"/{target}", f"./{relative}", f"Title {target}"]
    markdown = [relative, target, name, f"/{target}"]
    return chance.choice([*(f"[[{form}]]" for form in wiki), *(f"[x](<{form}>)" for form in markdown)])


def random_note(chance, path, paths):
    near = posixpath.basename(chance.choice(paths))
    links = [random_link(chance, path, target) for target in chance.sample(paths, 5)]
    return "\n".join(["---", f"title: Title {path}", f'near: "[[{near}]]"', "---", *links])


def targets_by_id(project):
    notes = project.call("context", identifier="*", page_size=100, max_related=0)["results"]
    ids = {note["file_path"]: note["id"] for note in notes}
    # Two links may be repaired to one spelling, so each note's targets are listed once each.
    return {
        note["id"]: list(dict.fromkeys(ids.get(link["resolved"]) for link in note["relations"]))
        for note in notes
    }


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 12))])
def test_every_link_leads_to_the_same_file_after_any_move(project, seed):
    chance = random.Random(seed)
    paths = sorted({random_path(chance) for _ in range(16)})
    project.put({path: random_note(chance, path, paths) for path in paths})
    before = targets_by_id(project)
    assert all(all(targets) for targets in before.values())
    moves = 0
    while moves < 15:
        source, destination = chance.choice(project.paths()), random_path(chance)
        if "/" in source and chance.random() < 0.4:
            source, destination = posixpath.dirname(source), posixpath.dirname(destination) or "c"
        reply = project.product.agent.result(
            "move", project=project.name, path=source, destination=destination
        )
        text = reply["content"][0]["text"]
        if reply.get("isError"):
            assert "ALREADY_EXISTS" in text or "INVALID_ARGUMENT" in text
            continue
        moves += 1
        assert "Note:" not in text
        assert targets_by_id(project) == before, (source, destination)


@pytest.mark.parametrize(
    "encode",
    [
        lambda link: f"Привет мир, это заметка {link}\n".encode("cp1251"),
        lambda link: f"Café crème {link}\n".encode() + b"caf\xe9\n",
        lambda link: f"\ufeffCafé {link}\n".encode("utf-16-be"),
        lambda link: f"\ufeffCafé {link}\n".encode("utf-16-le"),
    ],
)
def test_repair_changes_only_the_bytes_of_the_link(project, encode):
    project.put({"Pond.md": "", "Theirs.md": encode("[[Pond]]")})
    assert project.call("move", identifier="Pond", destination="Bog")["rewritten"] == ["Theirs.md"]
    assert project.stored("Theirs.md") == encode("[[Bog]]")


def test_repair_skips_a_note_whose_encoding_lacks_the_new_name(project):
    project.put({"Pond.md": "", "Theirs.md": b"Caf\xe9 [[Pond]]\n"})
    [warning] = project.call("move", identifier="Pond", destination="池")["warnings"]
    assert "Theirs.md" in warning
    assert project.stored("Theirs.md") == b"Caf\xe9 [[Pond]]\n"
    [warning] = project.call("edit", identifier="Theirs.md", command="append", content="x")["warnings"]
    assert "Version 1 holds the original bytes" in warning
