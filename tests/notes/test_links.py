import pytest

from scrubjay.notes.document import Relation, parse_note
from scrubjay.notes.head import read_head
from scrubjay.notes.links import Link, find_links, retarget


def links_in(text):
    return find_links(text, read_head("a.md", text))


def moved(text, target):
    return retarget(text, read_head("a.md", text), lambda link: target)


def test_links_come_in_order_with_their_lines():
    text = '---\nnear: "[[A]]"\n---\n[[B]] [[B|again]]\n\n- feeds [[B]]\n- [c](C%20d.md#top)\n'
    assert links_in(text) == [
        Link("A", "near", False, 2),
        Link("B", "links_to", False, 4),
        Link("B", "feeds", False, 6),
        Link("C d.md", "links_to", True, 7),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![[plot.PNG|300]] ![[scan.pdf#page=2]]", [("plot.PNG", None), ("scan.pdf", None)]),
        ("[[scan.pdf]]", [("scan.pdf", "links_to")]),
        ("[a](rain.csv) ![b](<my plot.png>)", [("rain.csv", None), ("my plot.png", None)]),
        ("[a](Other) [b](docs/) [c](/about)", [("Other", "links_to"), ("docs/", None), ("/about", None)]),
        ("[![a](i.png)](N.md)", [("N.md", "links_to"), ("i.png", None)]),
        ("[a][r]\n\n[r]: N.md\n[unused]: U.md", [("N.md", "links_to"), ("U.md", None)]),
        ("[a](x%00.md)", [("x\ufffd.md", "links_to")]),
        ("[[two\nlines]] <a@b.md> [a]()", []),
        ("- [x] [[A]]\n- → [[B]]\n- see ![[C]]", [(name, "links_to") for name in "ABC"]),
        ("- up:: [[A]]\n- **Source:** [[B]]", [("A", "up"), ("B", "Source")]),
        ("- uses [[A]] (daily) ^k3", [("A", "uses")]),
        ("---\nup: [[A]]\nmeta:\n  by: '[[B]]'\n---\n", [("A", "up"), ("B", "by")]),
    ],
)
def test_link_types(text, expected):
    assert [(link.target, link.type) for link in links_in(text)] == expected


def test_a_link_that_leaves_the_project_makes_no_relation():
    note = parse_note("a/One.md", "[x](../b/Two.md) [y](../../Out.md)")
    assert note.relations == [Relation("links_to", "../b/Two.md")]


@pytest.mark.parametrize(
    ("before", "target", "after"),
    [
        ("é [[Pond#Edge|rim]] ![[ Pond ]] `[[Pond]]`", "Bog", "é [[Bog#Edge|rim]] ![[ Bog ]] `[[Pond]]`"),
        ("\ufeff\0中\r\n\r[[P]]\r\n😀[[P]]", "é", "\ufeff\0中\r\n\r[[é]]\r\n😀[[é]]"),
        ("|a|\n|-|\n|[[P\\|x]]|", "Bog", "|a|\n|-|\n|[[Bog\\|x]]|"),
        ("|a|\n|-|\n|[x](P.md)|", "a|b.md", "|a|\n|-|\n|[x](a%7Cb.md)|"),
        ('[p](Pond.md#edge "title")', "a b/(é)#%.md", '[p](a%20b/%28é%29%23%25.md#edge "title")'),
        ("[p](<My Pond.md#e>)", "My Bog.md", "[p](<My Bog.md#e>)"),
        ("[p](Pur%C3%A9e.md)", "é.md", "[p](%C3%A9.md)"),
        ("[`](`](P(1).md) [](P.md)", "B.md", "[`](`](B.md) [](B.md)"),
        ("[![a](i.png)](P.md)", "B", "[![a](B)](B)"),
        ("> [p](\n> P.md)", "B.md", "> [p](\n> B.md)"),
        ("[p][r] [r]\n\n[r]:  <P.md> 't'\n", "B.md", "[p][r] [r]\n\n[r]:  <B.md> 't'\n"),
    ],
)
def test_retarget_changes_only_the_target(before, target, after):
    assert moved(before, target) == after
    assert {link.target for link in links_in(after)} == {target}


@pytest.mark.parametrize(
    ("before", "target", "after"),
    [
        ('"[[Pond#Edge|rim]]" # why', 'The "Bog"', '"[[The \\"Bog\\"#Edge|rim]]" # why'),
        ("['[[Pond]]', x]", "Bog's", "['[[Bog''s]]', x]"),
        ("by [[Pond]]", "Bog", "by [[Bog]]"),
        ("by [[Pond]]", "Q: Bog", '"by [[Q: Bog]]"'),
        ("[[Pond]]", "Bog", "[[Bog]]"),
        ("[[Pond]]", "Bog, old", '"[[Bog, old]]"'),
        ("|\n  by [[Pond]]", "Q: Bog", "|\n  by [[Q: Bog]]"),
        ("'[[Long\n  Pond]]'", "Bog", "'[[Bog]]'"),
    ],
)
def test_retarget_keeps_the_yaml_valid(before, target, after):
    edited = moved(f"---\né: 😀\nnear: {before}\n---\n", target)
    assert edited == f"---\né: 😀\nnear: {after}\n---\n"
    assert links_in(edited) == [Link(target, "near", False, 3)]


@pytest.mark.parametrize("target", [None, "C#", "a|b", "a]]b", "a]", "a`b"])
def test_a_wikilink_stays_when_it_cannot_hold_the_target(target):
    text = '---\na: "[[Pond]]"\n---\n[[Pond]]'
    assert moved(text, target) == text


def test_every_occurrence_is_asked_about():
    text = '---\na: "[[P]]"\n---\n[[P]]\n[[P]] [[Q]]'
    edited = retarget(text, read_head("a.md", text), lambda link: f"{link.target}{link.line}")
    assert edited == '---\na: "[[P2]]"\n---\n[[P4]]\n[[P5]] [[Q5]]'
