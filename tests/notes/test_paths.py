import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.notes import paths
from scrubjay.notes.errors import NoteError, OutsideProject, TooLarge
from scrubjay.notes.head import read_head
from scrubjay.notes.links import find_links


def test_fold_ignores_case_and_unicode_form():
    assert paths.fold("Beds/PURE\u0301E Straße") == paths.fold("beds/purée STRASSE") == "beds/purée strasse"


@pytest.mark.parametrize(
    ("path", "expected"),
    [("a.md", True), ("a/B.MD", True), ("a.markdown", True), ("a.mdx", False), ("a.md/b", False)],
)
def test_is_note(path, expected):
    assert paths.is_note(path) is expected


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("", ""),
        ("/", ""),
        (".", ""),
        ("/a//./b/", "a/b"),
        ("Q: why?.md", "Q: why?.md"),
        ("Pure\u0301e.md", "Pure\u0301e.md"),
        ("~draft/..a", "~draft/..a"),
    ],
)
def test_clean_path(raw, clean):
    assert paths.clean_path(raw, 1024) == clean


@pytest.mark.parametrize(
    ("raw", "error"),
    [
        *((raw, OutsideProject) for raw in ["../x", "a/../b", "..\\x", "C:\\x", "/c:/x", "~/x"]),
        *((raw, NoteError) for raw in ["a\0", "a\nb", "a\ud800"]),
        *((raw, TooLarge) for raw in ["é" * 128, "a/" * 600]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_clean_path_refuses(raw, error):
    with pytest.raises(error) as refusal:
        paths.clean_path(raw, 1024)
    assert refusal.type is error


@pytest.mark.parametrize(
    "path", ["a\\b", "a:b.md", "why?/x.md", "con", "a/NUL.txt", "a./b", "a /b", "COM1.md"]
)
def test_unportable_paths_are_refused(path):
    with pytest.raises(NoteError, match="Windows"):
        paths.require_portable(path)


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Seed List", "Seed List.md"),
        ("In/out: why?", "In-out- why.md"),
        ("CON", "CON_.md"),
        ("Console", "Console.md"),
        (".env notes", "env notes.md"),
        ("README.md", "README.md"),
        ("[draft] C#", "(draft) C＃.md"),
        ("菜园", "菜园.md"),
        ("🌱", "🌱.md"),
    ],
)
def test_file_name_for(title, name):
    assert paths.file_name_for(title) == name


def test_awkward_titles_get_their_own_files_and_permalinks():
    titles = ["菜园", "果园", "🌱", "🌿", "..", "?", "x" * 400, "x" * 401, "园" * 400, "园" * 401]
    assert len({paths.default_permalink("p", paths.file_name_for(title)) for title in titles}) == len(titles)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(max_size=300) | st.text("./\\ #[]|`^*_<&;aCON"))
def test_any_title_gives_one_portable_linkable_name(title):
    name = paths.file_name_for(title)
    paths.require_portable(name)
    assert paths.clean_path(name, 255) == name
    assert "/" not in name
    assert not name.startswith(".")
    text = f"[[{name[:-3]}]]"
    assert [link.target for link in find_links(text, read_head("a.md", text))] == [name[:-3]]


@pytest.mark.parametrize(
    ("text", "slug"),
    [
        ("My Note", "my-note"),
        ("myCamelCase", "my-camel-case"),
        ("snake_case", "snake-case"),
        ("What's new?", "whats-new"),
        ("What’s new?", "whats-new"),
        ("Cafe\u0301 Crème", "cafe-creme"),
        ("v1.2.3 release", "v1.2.3-release"),
        ("Привет мир", "privet-mir"),
        ("中文 and English", "中文-and-english"),
        ("/_old//Seed Tin.", "old/seed-tin"),
        ("", "untitled"),
    ],
)
def test_slugify(text, slug):
    assert paths.slugify(text) == slug


def test_default_permalink_drops_only_a_notes_extension():
    assert paths.default_permalink("plot", "Beds/North Bed.md") == "plot/beds/north-bed"
    assert paths.default_permalink("plot", "Rain.csv") == "plot/rain.csv"


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("seed-list.md", "Seed List.md", True),
        ("Purée_mix.md", "PureeMix.md", True),
        ("C++.md", "C#.md", False),
        ("2026-1-12.md", "2026-11-2.md", False),
        ("かき.md", "かぎ.md", False),
        ("a/b.md", "ab.md", False),
    ],
)
def test_are_twins(a, b, expected):
    assert paths.are_twins(a, b) is expected
