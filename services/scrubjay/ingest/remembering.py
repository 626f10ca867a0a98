"""bm_remember: one commit that states, reinforces or corrects a fact, and ends the one that it supersedes."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File, file_at
from scrubjay.catalog.supersessions import in_loops, supersessions
from scrubjay.ingest import facts, saving, targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.facts import Placed, fact_id
from scrubjay.ingest.store import Store
from scrubjay.ingest.targets import Site
from scrubjay.notes import fact_changes
from scrubjay.notes.claims import claims_of_note
from scrubjay.notes.days import Days, today
from scrubjay.notes.encoding import decode
from scrubjay.notes.fact_changes import Said, read_statement
from scrubjay.notes.facts import (
    Fact,
    facts_in,
    rewritten,
    split_fact_id,
    statement_of,
    with_fact,
)
from scrubjay.notes.head import read_head
from scrubjay.notes.masked import mask_note
from scrubjay.notes.observations import Parts
from scrubjay.notes.paths import fold, parent_of
from scrubjay.notes.times import days_named, end_after
from scrubjay.rpc.v1 import ingest_pb2 as pb

_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
_ID_LENGTH = 8


def remember(store: Store, request: pb.RememberRequest) -> pb.RememberResponse:
    def apply(changes: Changeset) -> pb.RememberResponse:
        return _Remembering(changes, request, _said(request), today()).run()

    return store.commit(request, pb.RememberResponse, apply)


def paths_touched(site: Site, request: pb.RememberRequest) -> list[str]:
    """Where a fact may go when no note is named."""
    notes = facts.notes_that_may_say(site, _statement(_said(request).fact))
    return [*(note.path for note in notes), _inbox(site, today())]


@dataclass
class _Remembering:
    changes: Changeset
    request: pb.RememberRequest
    said: Said
    today: date

    def run(self) -> pb.RememberResponse:
        request, read = self.request, self.changes.read
        old = facts.find_fact(self.changes.site, read, request.supersedes) if request.supersedes else None
        if split_fact_id(request.identifier)[1]:
            known, action = facts.find_fact(self.changes.site, read, request.identifier), "corrected"
            parts = fact_changes.corrected(known.fact, self.said)
        elif repeated := self._repeated(old):
            known, action = repeated, "reinforced"
            # Settling a conflict takes a second call, which is no second witness.
            parts = fact_changes.reinforced(
                known.fact, self.said, self.today, _id_of(known.fact), counts=not old
            )
        else:
            known, action = None, "created"
            parts = fact_changes.stated(self.said, self.today, _new_id())
            if old and not self.said.category:
                # It is the next value of the same field.
                parts = replace(parts, category=old.fact.parts.category or parts.category)
        ended = self._ended(old, known, parts) if old else None
        target = known.file if known else self._target(old)
        rewrites = [(each, new) for each, new in ((known, parts), (old, ended)) if each and new]

        def change(file: File | str, text: str) -> str:
            # From the end, so that no rewrite moves the next.
            for each, new in sorted(rewrites, key=lambda pair: -pair[0].fact.start):
                text = rewritten(text, each.fact, new) if each.file == file else text
            if known or file != target:
                return text
            if not old or old.file != file:
                return with_fact(text, parts)
            return with_fact(
                text, parts, next(each for each in facts_in(text) if each.start == old.fact.start)
            )

        if old and old.file != target:
            self._apply(old.file, change)
        file = self._apply(target, change)
        if request.identifier and isinstance(target, File) and not self._stands(target):
            self.changes.warnings.append(
                f"{file.path} is superseded or out of date, and a fact holds only while its note does."
            )
        if action == "reinforced" and not any(each.overlaps(Days.only(self.today)) for each in parts.periods):
            self.changes.warnings.append(f"It does not hold today, but for {parts.periods[0]}.")
        return pb.RememberResponse(
            note=file.keys(self.changes.project),
            fact=fact_id(file, parts.block_id),
            action="superseded" if ended and action != "corrected" else action,
            superseded=fact_id(old.file, ended.block_id) if old and ended else "",
            days=str(parts.periods[0]),
            warnings=self.changes.warnings,
        )

    def _repeated(self, old: Placed | None) -> Placed | None:
        """In the named note or, with none named, anywhere. `Owner: Dana` may be news in each of two notes."""
        if self.request.identifier:
            notes = list(filter(None, [targets.find(self.changes.site, self.request.identifier)]))
        else:
            notes = facts.notes_that_may_say(self.changes.site, _statement(self.said.fact))
            if old:
                # `Uses Postgres` in a note on something else cannot take over from this note's fact.
                inbox = fold(parent_of(_inbox(self.changes.site, self.today)))
                notes = [old.file, *(each for each in notes if fold(parent_of(each.path)) == inbox)]
            notes = [each for each in notes if not each.locked]
        for note in notes:
            said = facts.facts_of(self.changes.read, note)
            repeated = next((each for each in said if self.said.is_repeat_of(each.fact, self.today)), None)
            if repeated and (self.request.identifier or self._stands(note)):
                return repeated
        return None

    def _target(self, old: Placed | None) -> File | str:
        if self.request.identifier:
            return targets.existing_or_new(self.changes.site, self.request.identifier)
        if old and self._stands(old.file):
            return old.file
        inbox = _inbox(self.changes.site, self.today)
        return file_at(self.changes.connection, self.changes.project, inbox) or inbox

    def _stands(self, note: File) -> bool:
        """Whether it has no successor, and holds today or on the later day that the fact begins."""
        head = read_head(note.path, decode(self.changes.read(note.checksum)).text)
        day = Days.only(max(self.today, self.said.days.start or self.today))
        if not all(time.days.overlaps(day) for time in claims_of_note(head.properties).times):
            return False
        project = self.changes.project
        successor = dict(supersessions(self.changes.connection, project.reach, [project.id]))
        return note.id not in successor or note.id in in_loops(successor)

    def _ended(self, old: Placed, known: Placed | None, new: Parts) -> Parts | None:
        if known and (known.file, known.fact.start) == (old.file, old.fact.start):
            self.changes.warnings.append(
                "That is the very fact that it was to supersede, so nothing was ended."
            )
            return None
        successor = old.fact.claims.superseded_by
        if successor and successor != new.block_id:
            message = (
                f"That fact is already superseded by ^{successor}. Supersede that one, or forget it first."
            )
            if self._exists(successor):
                raise Refusal(Code.REVISION_CONFLICT, message, current_checksum=old.file.checksum)
        if known and known.fact.claims.superseded_by:
            raise Refusal(Code.INVALID_ARGUMENT, "This fact is itself superseded, so it cannot end another.")
        start, old_start = new.periods[0].start, old.fact.periods[0].start
        # A fact that was known before the other began does not undo the other's past.
        day = self.said.days.start or (start if start and start > (old_start or date.min) else self.today)
        return fact_changes.ended(old.fact, day, new.block_id or "", _id_of(old.fact))

    def _exists(self, block_id: str) -> bool:
        notes = facts.notes_for(self.changes.site, block_id)
        found = (placed for note in notes for placed in facts.facts_of(self.changes.read, note))
        return any(each.fact.observation.block_id == block_id for each in found)

    def _apply(self, target: File | str, change: Callable[[File | str, str], str]) -> File:
        if isinstance(target, str):
            return saving.create(self.changes, target, change(target, ""))
        targets.require_changeable(target)
        return saving.revise(self.changes, target, partial(change, target))


def _said(request: pb.RememberRequest) -> Said:
    fact, category = read_statement(request.text, request.category or None)
    start, end = fact.periods[0]
    start = days_named(request.valid_from, "valid_from").start if request.valid_from else start
    end = end_after(request.ttl, start) if request.ttl else end
    if end and end <= (start or today()):
        raise Refusal(
            Code.INVALID_ARGUMENT, f"It would end on {end}, before it holds. Give an earlier valid_from."
        )
    trust = request.trust if request.HasField("trust") else None
    return Said(fact, category, request.tags, Days(start, end), request.source or None, trust)


def _statement(fact: Fact) -> str:
    """As parse stores it, which is with its secrets masked."""
    masked = facts_in(mask_note("fact.md", f"- {fact.parts}").text)
    return statement_of((masked or [fact])[0].observation)


def _inbox(site: Site, day: date) -> str:
    return "/".join([*site.project.reach.folders[:1], "inbox", f"{day}.md"])


def _id_of(fact: Fact) -> str:
    return fact.claims.block_id or _new_id()


def _new_id() -> str:
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(_ID_LENGTH))
