"""What `tidy --apply` does to one note's bytes, and all that it leaves alone."""

import random

import pytest

from scrubjay.notes.document import parse_note
from scrubjay.notes.frontmatter import DEFAULT_LIMITS
from scrubjay.notes.tidying import Plan, tidied

PLAN = Plan(
    fold_repeats=True,
    repairs={("seed-list", False): "Seed List"},
    mentions={"Seed List": "Seed List", "Redis Cache": "db/cache", "Seed List Archive": "", "Karte": "Karte"},
)


def after(text):
    return tidied("Note.md", text.encode(), PLAN, DEFAULT_LIMITS)[0].decode()


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("- [is] x y\n- [of] z\n- [is] x y.\n", "- [of] z\n- [is] x y. [confirmed:: 2]\n"),
        ("- [is] x [confirmed:: 2] ^id\n- [is] x [confirmed:: 3]\n", "- [is] x [confirmed:: 5] ^id\n"),
        ("- [is] x ^id\n- [is] x ^id\n- [is] x ^two\n", "- [is] x [confirmed:: 2] ^id\n- [is] x ^two\n"),
        ("- [is] x\n  - why\n- [is] x\n", "- [is] x [confirmed:: 2]\n  - why\n"),
        ("- [of] y\n\n- [is] x\n\n- [is] x\n", "- [of] y\n\n- [is] x [confirmed:: 2]\n"),
        ("- [is] [[seed-list]]\n- [is] [[Seed List]]", "- [is] [[Seed List]] [confirmed:: 2]"),
        ("See the Seed List, and the Seed List.\n", "See the [[Seed List]], and the Seed List.\n"),
        ("Été, we use **Redis Cache**.\n", "Été, we use **[[db/cache|Redis Cache]]**.\n"),
        ("- [is] the Seed List\n\nSeed List's end\n", "- [is] the Seed List\n\n[[Seed List]]'s end\n"),
        ("[[seed-list#Top|seeds]] `[[seed-list]]`", "[[Seed List#Top|seeds]] `[[seed-list]]`"),
    ],
)
def test_what_changes(before, expected):
    assert after(before) == expected


@pytest.mark.parametrize(
    "text",
    [
        "## One\n- [status] done\n## Two\n- [status] done\n",
        "Auf der Karte steht es.\n",
        "Monday:\n- [is] x\n\nTuesday:\n- [is] x\n",
        "- one\n  - [is] x\n- two\n  - [is] x\n",
        "- [is] x\n\n* * *\n\n- [is] x\n",
        "1. [step] stir\n2. [step] stir\n",
        "- [is] x\n  - one\n- [is] x\n  - two\n",
        "- [is] x ^one\n- [is] x ^two\n",
        "- [is] x [source:: user]\n- [is] x [source:: agent]\n- [is] x #tag\n",
        "- [is] x\n- [of] x\n- [is] x (here)\n- [is] X\n",
        "- [is] @occurred:2026-01-01 x\n- [is] @occurred:2026-01-02 x\n",
        "- [is] x [confirmed:: often]\n- [is] x [confirmed:: often]\n",
        "```\n- [is] x\n- [is] x\nthe Seed List\n```\n",
        "---\nabout: the Seed List\n---\n# The Seed List\n\n> the Seed List\n",
        "| a |\n| - |\n| the Seed List |\n",
        "A `Seed List`, [a Seed List here](https://x.test), the seed list and the Seed List Archive.\n",
        "In a/Seed List, Seed List.md, Seed Lists, on Redis Cache-cli, #Redis Cache or [Seed List].\n",
        "%%\n\nthe Seed List\n\n%% and $a Seed List b$\n",
        "{{ the Seed List }}\n\n<b title='x'> Seed List </b>\n",
        "- uses Redis Cache\n- 'the Seed List' [[Other]]\n",
        "- [is] we use Redis Cache\n- owner:: the Seed List\n",
    ],
)
def test_what_would_lose_something_or_is_no_prose_stays(text):
    assert after(text) == text


@pytest.mark.parametrize(
    ("encoding", "mark", "newline"),
    [("utf-8", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\r\n"), ("cp1252", "", "\n"), ("utf-8", "", "\r")],
)
def test_a_file_keeps_its_encoding_and_line_ends(encoding, mark, newline):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode(encoding)

    text = "- [is] café\n- [is] café\n\nDéjà, we use Redis Cache and [[seed-list]]."
    data, changes = tidied("Note.md", saved(text), PLAN, DEFAULT_LIMITS)
    assert data == saved(
        "- [is] café [confirmed:: 2]\n\nDéjà, we use [[db/cache|Redis Cache]] and [[Seed List]]."
    )
    assert [change[:2] for change in changes] == [("repeats", 1), ("mentions", 4), ("broken-links", 4)]


def test_a_name_that_the_encoding_cannot_hold_changes_nothing():
    data = "Déjà vu: [[old]]\n".encode("cp1252")
    assert tidied("Note.md", data, Plan(repairs={("old", False): "Привет"}), DEFAULT_LIMITS) == (data, [])


def test_no_mix_of_lines_loses_a_fact_an_id_or_a_relation():
    starts = ["- ", "- ", "- ", "* ", "  - ", "    - ", "\t- ", "1. ", "", "  ", "> ", "# "]
    rests = ["[is] x", "[is] x", "[is] x ^id", "[is] x [confirmed:: 3]", "[of] y", "", "```", "---"]
    rests += ["we use Redis Cache", "uses Redis Cache", "the Seed List", "needs [[Other]]", "Seed List (x)"]

    def meaning(text):
        note = parse_note("Note.md", text)
        said = [
            (fact.category, fact.text, int(fact.fields.get("confirmed", 1))) for fact in note.observations
        ]
        return (
            sorted(each[:2] for each in said for _ in range(each[2])),
            {fact.block_id for fact in note.observations} - {None},
            {each for each in note.relations if each.type != "links_to" or each.target == "Other"},
        )

    chance, changed = random.Random(7), 0
    for _ in range(400):
        text = "".join(f"{chance.choice(starts)}{chance.choice(rests)}\n" for _ in range(7))
        result = after(text)
        changed += result != text
        assert meaning(result) == meaning(text), text
    assert changed > 100
