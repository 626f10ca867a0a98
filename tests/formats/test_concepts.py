"""A note as a bundle has it: its name, its frontmatter and its links."""

import pytest

from scrubjay.notes.head import read_head
from scrubjay.notes.standard_links import with_standard_links
from scrubjay.transfer.okf.concepts import bundle_paths, concept_text

FILES = {"Leeks": "beds/Winter leeks.md", "Leeks.md": "beds/Winter leeks.md", "map.png": "map.png"}
LEEKS = "/beds/Winter%20leeks.md"


def resolve(link):
    return FILES.get(link.target)


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("é [[Leeks]]", f"é [Leeks]({LEEKS})"),
        ("[[Leeks#When to sow?|then]]", f"[then]({LEEKS}#when-to-sow)"),
        ("[[#Top part]]", "[Top part](#top-part)"),
        ("![[Leeks]]", f"[Leeks]({LEEKS})"),
        ("![[map.png|200]]", "![map.png](/map.png)"),
        ("- needs [[Leeks]] (soon)", f'- needs [Leeks]({LEEKS} "relation: needs") (soon)'),
        ("|a|\n|-|\n|[[Leeks\\|them]]|", f"|a|\n|-|\n|[them]({LEEKS})|"),
        ("[a](Leeks.md#When%20to) [b](https://x.example)", f"[a]({LEEKS}#when-to) [b](https://x.example)"),
        ("[a][r]\n\n[r]: Leeks.md", f"[a][r]\n\n[r]: {LEEKS}"),
        ("[[Not yet]] [a](Nor.md)", "[Not yet](/Not%20yet.md) [a](Nor.md)"),
        ("`[[Leeks]]`\n\n```\n[[Leeks]]\n```", "`[[Leeks]]`\n\n```\n[[Leeks]]\n```"),
        (
            "---\nnear: [[Leeks]]\n---\nText",
            f'---\nnear: "/beds/Winter leeks.md"\n---\nText\n\n## Relations\n\n'
            f'- near: [Leeks]({LEEKS} "relation: near")\n',
        ),
    ],
)
def test_links_become_standard(written, standard):
    assert with_standard_links("Plan.md", written, resolve) == standard


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        ("", {}),
        ("---\n---\n", {}),
        ("---\ntype:\nmine: 1\n...\n", {"mine": 1}),
        ("---\n{type: Metric}\n---\n", {"type": "Metric"}),
        ("---\ntype: [a, b]\n---\n", {"type": "a", "original_type": ["a", "b"]}),
    ],
)
def test_a_concept_has_a_type_and_a_title_and_keeps_its_keys(text, properties):
    concept, problem = concept_text("Plan.md", text, resolve)
    assert (read_head("x.md", concept).properties, problem) == (
        {"title": "Plan", "type": "note"} | properties,
        None,
    )


def test_unreadable_frontmatter_is_kept_in_the_body():
    text = "---\ntitle: [unclosed\n---\nBody\n"
    concept, problem = concept_text("Plan.md", text, resolve)
    assert (concept.endswith(text), read_head("x.md", concept).problem, bool(problem)) == (True, None, True)


def test_no_concept_has_a_reserved_name_or_another_files():
    paths = ["index.md", "index-note.md", "a/LOG.md", "A/b.markdown", "a/b.md", "c.MD", "index.txt"]
    assert bundle_paths(paths) == {
        "index.md": "index-note-2.md",
        "index-note.md": "index-note.md",
        "a/LOG.md": "A/LOG-note.md",
        "A/b.markdown": "A/b-note.md",
        "a/b.md": "A/b.md",
        "c.MD": "c.md",
        "index.txt": "index.txt",
    }
