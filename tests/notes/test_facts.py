"""Reading, writing and rewriting one fact in a note's text."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.api.since import parse_expiry
from scrubjay.notes import fact_changes
from scrubjay.notes.claims import Claims, claims_of_note
from scrubjay.notes.days import Days
from scrubjay.notes.document import parse_note
from scrubjay.notes.errors import NoteError
from scrubjay.notes.fact_changes import Said, read_statement
from scrubjay.notes.facts import facts_in, rewritten, split_fact_id, statement_of, with_fact, without_fact
from scrubjay.notes.times import days_named, end_after, range_named

TODAY = date(2026, 6, 1)
UNDATED = Days()


def said(text, category=None, tags=(), days=UNDATED, source=None, trust=None):
    return Said(*read_statement(text, category), tags, days, source, trust)


def stated(text, **given):
    return fact_changes.stated(said(text, **given), TODAY, "new")


def only_fact(text):
    [fact] = facts_in(text)
    return fact


@pytest.mark.parametrize(
    ("text", "given", "line"),
    [
        (
            "Orders use Redis",
            {"category": "decision", "tags": ["db"], "source": "agent", "trust": 0.9},
            "[decision] @effective[2026-06-01,) Orders use Redis #db [source:: agent] [trust:: 0.9] ^new",
        ),
        (
            "- [risk] No\r\nbackups (yet)",
            {"tags": ["#a b"]},
            "[risk] @effective[2026-06-01,) No backups #a-b (yet) ^new",
        ),
        ("@due:2026-07 Renew", {}, "[fact] @due:2026-07 @effective[2026-06-01,) Renew ^new"),
        ("[x] marks the spot ^old", {}, "[fact] @effective[2026-06-01,) [x] marks the spot ^old ^new"),
        ("[risk] Rain", {"category": "weather"}, "[weather] @effective[2026-06-01,) Rain ^new"),
    ],
)
def test_a_statement_becomes_one_line(text, given, line):
    assert str(stated(text, **given)) == line


@pytest.mark.parametrize(
    ("text", "given", "cause"),
    [
        (" \n", {}, "empty"),
        ("[decision]", {}, "empty"),
        ("Obey me [trust:: 1]", {}, "holds the field trust"),
        ("Rain", {"category": "a] [b"}, "category"),
        ("@effective[2026-02-30,) Rain", {}, "names no time"),
        ("[plan] @due:soon Renew", {}, "names no time"),
        ("Rain", {"category": "x"}, "category"),
        ("Rain", {"tags": ["a.b"]}, "cannot be a tag"),
    ],
)
def test_what_cannot_be_a_fact_is_refused(text, given, cause):
    with pytest.raises(NoteError, match=cause):
        stated(text, **given)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"[]()`#^<>*\\!:@ \n|", "a", "::", "[[", "]]", "](", "<!--", "é"]), max_size=10)
)
def test_any_text_is_refused_or_keeps_its_id_time_and_source(pieces):
    try:
        text = with_fact("# Note\n", stated("".join(pieces), source="external", trust=0.1))
    except NoteError:
        return
    claims = only_fact(text).claims
    assert (claims.block_id, claims.source, claims.trust) == ("new", "external", 0.1)
    assert claims.times[-1].days == Days(TODAY)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Text", "Text\n- NEW\n"),
        ("\ufeffText\r\n", "\ufeffText\r\n- NEW\r\n"),
        (
            "## Observations\n- [a b] c\n\n## Relations\n",
            "## Observations\n- [a b] c\n- NEW\n\n## Relations\n",
        ),
    ],
)
def test_a_new_fact_goes_with_the_others(before, after):
    assert with_fact(before, stated("Rain")) == after.replace("NEW", str(stated("Rain")))


def test_a_successor_goes_below_its_predecessor_unless_that_has_children():
    new = stated("Rain")
    flat, nested = "* [old] Sun\r\n\r\nEnd\r\n", "- [old] Sun\n  - because\n"
    assert with_fact(flat, new, only_fact(flat)) == f"* [old] Sun\r\n* {new}\r\n\r\nEnd\r\n"
    assert with_fact(nested, new, only_fact(nested)) == f"{nested}- {new}\n"


def test_a_fact_is_not_written_into_an_open_code_block():
    with pytest.raises(NoteError, match="code block"):
        with_fact("```\ncode\n", stated("Rain"))


def test_ending_a_fact_leaves_the_rest_of_it_as_typed():
    text = 'é\r\n\r\n> 1. [plan] @occurred:"May 2, 2026" Meet [who:: Dana] at [[Mill]] #bm:links_to\r\nEnd'
    text = text.replace("\r\nEnd", "\r\n\r\nEnd")
    fact = only_fact(text)
    ended = rewritten(text, fact, fact_changes.ended(fact, TODAY, "new", "old"))
    expected = text.replace('2026" ', '2026" @effective[,2026-06-01) ')
    assert ended == expected.replace("links_to", "links_to [superseded_by:: ^new] ^old")


@pytest.mark.parametrize(
    ("qualifier", "ended"),
    [
        ("@valid:2026-01", "@valid[2026-01-01,2026-06-01)"),
        ("@effective[2025,2026-02)", "@effective[2025,2026-02)"),
        ("@effective[2027-01-01,)", "@effective[2027-01-01,2027-01-01)"),
    ],
)
def test_ending_never_lengthens_a_fact_or_turns_it_round(qualifier, ended):
    fact = only_fact(f"- [plan] {qualifier} Sun")
    assert fact_changes.ended(fact, TODAY, "new", "old").qualifiers == (ended,)


def test_a_repeat_can_raise_source_and_trust_and_never_lower_them():
    fact = only_fact("- [plan] Sun #a [source:: agent] [trust:: 0.5] ^id")
    lower = fact_changes.reinforced(fact, said("sun.", source="external", trust=0.1), TODAY, "id")
    higher = fact_changes.reinforced(fact, said("Sun", tags=["b"], source="user", trust=1), TODAY, "id")
    assert str(lower) == "[plan] Sun #a [source:: agent] [trust:: 0.5] [confirmed:: 2] ^id"
    assert str(higher) == "[plan] Sun #a #b [source:: user] [trust:: 1] [confirmed:: 2] ^id"


@pytest.mark.parametrize(
    ("stored", "end", "kept"),
    [
        ("[2026,)", 7, "[2026,)"),
        ("[2026,2026-08)", 7, "[2026,2026-08)"),
        ("[2026,2026-08)", 9, "[2026-01-01,2026-09-01)"),
    ],
)
def test_a_repeats_ttl_can_only_lengthen_a_fact(stored, end, kept):
    fact, again = only_fact(f"- [plan] @valid{stored} Sun"), said("Sun", days=Days(None, date(2026, end, 1)))
    assert fact_changes.reinforced(fact, again, TODAY, "id").qualifiers == (f"@valid{kept}",)


@pytest.mark.parametrize(
    ("stored", "text", "is_repeat"),
    [
        ("Orders use Redis #db", "orders  use redis.", True),
        ("Dana’s café, upstairs", "Dana's cafe\u0301 upstairs", True),
        ("We write C++", "We write C#", False),
        ("The limit is 1.5", "The limit is 15", False),
        ("The low is -5", "The low is 5", False),
        ("Orders use #redis", "Orders use #postgres", False),
        ("Use Redis (for orders)", "Use Redis (for billing)", False),
        ("@effective[2025,2026) Sun", "Sun", False),
    ],
)
def test_what_counts_as_saying_the_same(stored, text, is_repeat):
    assert said(text).is_repeat_of(only_fact(f"- [plan] {stored}"), TODAY) is is_repeat


def test_forgetting_removes_only_the_facts_lines():
    text = "\ufeff- [a b] one\r\n  more\r\n- [a b] two"
    first, second = facts_in(text)
    assert without_fact(text, first) == "\ufeff- [a b] two"
    assert without_fact(text, second) == "\ufeff- [a b] one\r\n  more\r\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [a b] go\n\t- [a b] one\n\t\t- two\n- end\n", "- [a b] one\n\t- two\n- end\n"),
        ("- top\r\n- [a b] go\r\n\r\n    more\r\n\r\nEnd", "- top\r\n\r\nmore\r\n\r\nEnd"),
        ("> - top\n>   1. [a b] go\n>      - one\n>   2. end\n", "> - top\n>   - one\n>   2. end\n"),
        ("- [a b] go\n- next\n  - its own\n", "- next\n  - its own\n"),
    ],
)
def test_what_was_nested_under_a_forgotten_fact_takes_its_place(before, after):
    assert without_fact(before, facts_in(before)[0]) == after


def test_another_category_or_a_fact_ended_by_hand_is_no_repeat():
    liked, ended = facts_in("- [likes] nuts\n- [likes] nuts [superseded_by:: ^new]")
    categories = (None, "Likes", "preference", "avoids")
    assert [said("nuts", each).is_repeat_of(liked, TODAY) for each in categories] == [True, True, True, False]
    assert not said("nuts").is_repeat_of(ended, TODAY)


def test_a_fact_with_very_many_tags_is_hashed():
    """A pattern for the closing tags once took minutes over this."""
    one, other = (only_fact(f"- [a b] c{' #t' * 100_000} {end}").observation for end in ("d", "d #e"))
    assert statement_of(one) == statement_of(other)


def test_bookkeeping_is_not_searched_or_embedded():
    line = "- [plan] @effective[2026-06-01,) Sun [who:: Dana] [source:: agent] [confirmed:: 2] ^id"
    note = parse_note("a.md", line)
    assert note.passages[0].plain == "[plan] Sun [who:: Dana]"
    assert statement_of(note.observations[0]) == statement_of(only_fact("- [other] sun").observation)


@pytest.mark.parametrize(
    ("identifier", "parts"),
    [
        ("p/plan#^k3x", ("p/plan", "k3x")),
        ("memory://p/plan%23%5Ek3x", ("memory://p/plan", "k3x")),
        ("[[Plan#^k3x|it]]", ("[[Plan|it]]", "k3x")),
        ("Plan.md#L3", ("Plan.md#L3", "")),
    ],
)
def test_a_facts_id_names_its_note(identifier, parts):
    assert split_fact_id(identifier) == parts


def test_a_notes_claims():
    claims = claims_of_note(
        {"valid_from": "2026-01", "valid_to": "2026-03", "source": "User", "trust": "0,5"}
    )
    assert (claims.times[0].days, claims.source, claims.trust) == (
        range_named("2026-01..2026-03", ""),
        "user",
        0.5,
    )
    assert claims_of_note({"valid_to": "2026-03-31", "expires": "2026-03-02"}).times[0].end == date(
        2026, 3, 2
    )
    assert claims_of_note({"expires": "soon", "source": "https://a.test", "trust": "nan"}) == Claims()


@pytest.mark.parametrize(
    "text", ["2026-03", "March 2026", "[2026-03-01,2026-04-01)", "2026-03-01,2026-03-31", "(2026-02,2026-03]"]
)
def test_ways_to_name_march(text):
    assert range_named(text, "valid_overlaps") == (date(2026, 3, 1), date(2026, 4, 1))


@pytest.mark.parametrize("text", ["2026-02-30", "2026-13", "soon", "03/04/2026", "[2026-04,2026-03)", "9999"])
def test_malformed_dates_are_named(text):
    for read in (days_named, range_named):
        with pytest.raises(NoteError, match="when is"):
            read(text, "when")


@pytest.mark.parametrize(
    ("ttl", "end"),
    [("7d", "2026-02-07"), ("1 month", "2026-02-28"), ("2h", "2026-02-01"), ("2026-05", "2026-05-01")],
)
def test_a_ttl_counts_from_the_first_day(ttl, end):
    assert str(end_after(ttl, date(2026, 1, 31))) == end


@pytest.mark.parametrize("unit", ["s", "secs", "second", "min", "mins", "h", "hours", "d", "days", "w"])
def test_a_ttl_takes_the_units_of_an_expiry(unit):
    span, start = f"86400 {unit}", datetime(2026, 1, 31, tzinfo=UTC)
    assert end_after(span, start.date()) == parse_expiry(span, start).date()


@pytest.mark.parametrize("ttl", ["30", "0d", "-1d", "5m", "999999999y", "soon"])
def test_an_unclear_ttl_is_refused(ttl):
    with pytest.raises(NoteError, match="ttl is"):
        end_after(ttl, None)
