import pytest

from scrubjay.notes.head import Head
from scrubjay.notes.links import Link
from scrubjay.notes.names import LinkKeys, Rank, link_keys, name_key, names_of, spellings


def test_name_keys_are_bounded_and_stay_distinct():
    assert name_key(" /Beds/PURE\u0301E ") == "beds/purée"
    keys = {name_key("园" * 5000 + ending) for ending in "ab"}
    assert [len(key.encode()) <= 1200 for key in keys] == [True, True]


def test_names_of_a_note():
    assert names_of("plot", "beds/North Bed.md", Head("Leek Plot", "note", aliases=["Top"])) == {
        ("beds/north bed.md", Rank.PATH),
        ("beds/north bed", Rank.PATH),
        ("north bed.md", Rank.FILE_NAME),
        ("north bed", Rank.FILE_NAME),
        ("plot/beds/north-bed", Rank.PERMALINK),
        ("beds/north-bed", Rank.PERMALINK),
        ("leek plot", Rank.TITLE),
        ("top", Rank.ALIAS),
        ("beds/north-bed", Rank.SLUG),
    }


def test_another_file_is_never_named_without_its_extension():
    names = names_of("plot", "rain.csv", Head("rain.csv", "file"))
    assert {key for key, _ in names} == {"rain.csv", "plot/rain.csv"}


@pytest.mark.parametrize("declared", ["Runs/QxT7", "plot/Runs/QxT7", "/Runs/QxT7"])
def test_a_declared_permalink_works_with_and_without_the_project(declared):
    names = names_of("plot", "a.md", Head("a", "note", permalink=declared))
    assert {key for key, rank in names if rank is Rank.PERMALINK} == {"runs/qxt7", "plot/runs/qxt7"}


@pytest.mark.parametrize(
    ("target", "keys"),
    [
        ("Two", LinkKeys("two", "a/two")),
        ("./Two.md", LinkKeys(None, "a/two.md")),
        ("../b/Two.md", LinkKeys(None, "b/two.md")),
        ("/b/Two", LinkKeys("b/two", None)),
        ("../../Out.md", None),
        ("/../Out.md", None),
    ],
)
def test_link_keys(target, keys):
    assert link_keys("A/One.md", Link(target, "links_to", False)) == keys


@pytest.mark.parametrize(
    ("old", "markdown", "path", "best"),
    [
        ("Pond", False, "x/y/Bog.md", ["Bog", "y/Bog", "x/y/Bog", "../x/y/Bog", "Bog.md"]),
        ("Pond.md", False, "a/Bog.md", ["Bog.md", "a/Bog.md", "./Bog.md"]),
        ("w/Pond", False, "x/Bog.md", ["x/Bog", "../x/Bog"]),
        ("./Pond", False, "a/Bog.md", ["./Bog"]),
        ("plot.png", False, "x/plot.png", ["plot.png", "x/plot.png"]),
        ("Two.md", True, "Two.md", ["../Two.md"]),
        ("Two", True, "a/b/Two.md", ["b/Two"]),
        ("./Two.md", True, "a/b/Two.md", ["./b/Two.md"]),
        ("/Two.md", True, "b/Two.md", ["/b/Two.md"]),
    ],
)
def test_spellings_keep_the_links_style(old, markdown, path, best):
    assert spellings("a/One.md", path, Link(old, "links_to", markdown))[: len(best)] == best
