"""What remembering does to a fact's line: stating, reinforcing, correcting and ending it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from scrubjay.notes.days import Days
from scrubjay.notes.errors import NoteError
from scrubjay.notes.facts import Fact, facts_in, statement_of, with_fields, with_periods
from scrubjay.notes.observations import Parts, categories_agree, context_start
from scrubjay.notes.times import KINDS

_DEFAULT_CATEGORY = "fact"
_BULLET = re.compile(r"\A[-*+] +")
_QUALIFIER = re.compile(rf"@(?:{'|'.join(KINDS)})[:\[(]\S*")
# The later of two sources outranks the earlier.
_AUTHORITY = (None, "external", "agent", "system", "user")


@dataclass(frozen=True)
class Said:
    """What a caller has said. None, here and in `days`, is what they left out."""

    fact: Fact
    category: str | None
    tags: Sequence[str]
    days: Days
    source: str | None
    trust: float | None

    @cached_property
    def _statement(self) -> str:
        return statement_of(self.fact.observation)

    def is_repeat_of(self, other: Fact, today: date) -> bool:
        """`Orders use #redis` and `Orders use #postgres` are not one fact."""
        own, theirs = set(self.fact.observation.tags), set(other.observation.tags)
        return (
            statement_of(other.observation) == self._statement
            and categories_agree(self.category, other.observation.category)
            and not other.claims.is_ended_by_hand
            and (own <= theirs or theirs <= own)
            and any(each.overlaps(self.period(today)) for each in other.periods)
        )

    def period(self, today: date) -> Days:
        return Days(self.days.start or today, self.days.end)


def read_statement(text: str, category: str | None) -> tuple[Fact, str | None]:
    """The text as a fact, and its category if either names one. It may be typed as an observation is."""
    words = _BULLET.sub("", " ".join(text.split()))
    typed = next((each for each in facts_in(f"- {words} text") if each.parts.category), None)
    if typed and typed.parts.category:
        words = words[words.index("]") + 1 :].lstrip()
    category = " ".join((category or "").split()) or (typed.parts.category if typed else None)
    facts = facts_in(f"- [{category or _DEFAULT_CATEGORY}] {words}")
    if category and [each.parts.category for each in facts_in(f"- [{category}] text")] != [category]:
        raise NoteError(f"category is {category[:80]!r}. Give a word or two, such as decision.")
    if not facts or not any(map(str.isalnum, facts[0].observation.text)):
        raise NoteError("The text is empty. Give the statement to remember.")
    if own := facts[0].parts.own_fields:
        raise NoteError(
            f"The text holds the field {next(iter(own))}. Leave it out; source and trust are arguments."
        )
    parts = facts[0].parts
    if typed_time := _QUALIFIER.match(parts.words):
        raise NoteError(
            f"{typed_time[0][:80]!r} names no time. Write it as @due:2026-03-04 or @effective[2026-03-04,)."
        )
    if parts.block_id:
        # Ours goes after it, and leaves it as text.
        return facts_in(f"- {parts} ^id")[0], category
    return facts[0], category


def stated(said: Said, today: date, block_id: str) -> Parts:
    parts = with_periods(said.fact.parts, [said.period(today), *said.fact.periods[1:]])
    return replace(_described(parts, said.tags, said.source, said.trust), block_id=block_id)


def reinforced(fact: Fact, said: Said, today: date, block_id: str, counts: bool = True) -> Parts:
    """A repeat can lengthen a fact's time and raise its source and trust, and never the reverse."""
    claims, periods = fact.claims, fact.periods
    index = next(index for index, each in enumerate(periods) if each.overlaps(said.period(today)))
    start, end = periods[index]
    start = start and min(start, said.days.start or start)
    periods[index] = Days(start, end and (end if claims.superseded_by else max(end, said.days.end or end)))
    source = said.source if _AUTHORITY.index(said.source) > _AUTHORITY.index(claims.source) else None
    trust = said.trust if claims.trust is None or (said.trust or 0) > claims.trust else None
    tags = [*said.fact.observation.tags, *said.tags]
    parts = _described(with_periods(fact.parts, periods), tags, source, trust)
    return replace(
        with_fields(parts, {"confirmed": (claims.confirmed or 1) + 1 if counts else None}), block_id=block_id
    )


def corrected(fact: Fact, said: Said) -> Parts:
    """The id stays, and so does whatever the correction does not name."""
    first, *others = fact.periods
    days = Days(said.days.start or first.start, said.days.end or first.end)
    if days.start and days.end and days.end < days.start:
        raise NoteError(f"That fact ends on {days.end}, before {days.start}. Give a ttl too.")
    new = said.fact.parts
    parts = replace(fact.parts, category=said.category or fact.parts.category or new.category)
    parts = with_periods(replace(parts, words=new.words, masked=new.masked), [days, *others])
    tags = said.tags or ([] if said.fact.observation.tags else fact.observation.tags)
    return _described(parts, tags, said.source, said.trust)


def ended(fact: Fact, day: date, successor: str, block_id: str) -> Parts:
    parts = with_periods(fact.parts, [each.until(day) for each in fact.periods])
    return replace(with_fields(parts, {"superseded_by": f"^{successor}"}), block_id=block_id)


def _described(parts: Parts, tags: Sequence[str], source: str | None, trust: float | None) -> Parts:
    fields = {"source": source, "trust": None if trust is None else f"{trust:g}"}
    return with_fields(_tagged(parts, tags), fields)


def _tagged(parts: Parts, tags: Sequence[str]) -> Parts:
    """Before the context, which has to come last."""
    held = {tag.casefold() for fact in facts_in(f"- [tags] {parts.words}") for tag in fact.observation.tags}
    names = dict.fromkeys("-".join(tag.strip().lstrip("#").split()) for tag in tags)
    added = "".join(f" #{name}" for name in names if name.casefold() not in held)
    for name in names:
        if [each.observation.tags for each in facts_in(f"- [tags] a #{name}")] != [[name]]:
            raise NoteError(f"{name[:80]!r} cannot be a tag. Use letters, digits, `-`, `_` and `/`.")
    at = (context_start(parts.masked) or len(parts.words) + 1) - 1
    words, masked = (f"{each[:at]}{added}{each[at:]}" for each in (parts.words, parts.masked))
    return replace(parts, words=words, masked=masked)
