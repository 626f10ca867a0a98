"""bm_remember: one commit that states, reinforces or corrects a fact, and ends the one that it supersedes."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File, file_at
from scrubjay.ingest import facts, targets, writing
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.facts import Placed, fact_id
from scrubjay.ingest.store import Store
from scrubjay.ingest.targets import Site
from scrubjay.notes import fact_changes
from scrubjay.notes.days import Days, today
from scrubjay.notes.fact_changes import Said, read_statement
from scrubjay.notes.facts import Fact, facts_in, rewritten, split_fact_id, statement_of, with_fact
from scrubjay.notes.masked import mask_note
from scrubjay.notes.observations import Parts
from scrubjay.notes.times import days_named, end_after
from scrubjay.rpc.v1 import ingest_pb2 as pb

_ID_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
_ID_LENGTH = 8


def remember(store: Store, request: pb.RememberRequest) -> pb.RememberResponse:
    def apply(changes: Changeset) -> pb.RememberResponse:
        site = Site(changes.connection, changes.project, changes.settings, request.scope)
        return _Remembering(changes, site, request, _said(request), today()).run()

    return store.commit(request, pb.RememberResponse, apply)


def paths_touched(site: Site, request: pb.RememberRequest) -> list[str]:
    """Those besides the named note's, and perhaps more."""
    notes = [] if request.identifier else facts.notes_that_may_say(site, _statement(_said(request).fact))
    notes += facts.notes_for(site, request.supersedes) if request.supersedes else []
    return [*(note.path for note in notes), *([] if request.identifier else [_inbox(site, today())])]


@dataclass
class _Remembering:
    changes: Changeset
    site: Site
    request: pb.RememberRequest
    said: Said
    today: date
    warnings: list[str] = field(default_factory=list)

    def run(self) -> pb.RememberResponse:
        request, read = self.request, self.changes.read
        old = facts.find_fact(self.site, read, request.supersedes) if request.supersedes else None
        if split_fact_id(request.identifier)[1]:
            known, action = facts.find_fact(self.site, read, request.identifier), "corrected"
            parts = fact_changes.corrected(known.fact, self.said)
        elif repeated := self._repeated():
            known, action = repeated, "reinforced"
            parts = fact_changes.reinforced(known.fact, self.said, self.today, _id_of(known.fact))
        else:
            known, action = None, "superseded" if old else "created"
            parts = fact_changes.stated(self.said, self.today, _new_id())

        # Each step is a change to the text as the one before left it. A note gets one revision.
        steps: dict[File | str, list[tuple[int, Callable[[str], str]]]] = {}
        if known:
            target: File | str = known.file
            steps[target] = [(known.fact.start, lambda text: rewritten(text, known.fact, parts))]
        else:
            target = self._target(old)
            below = old.fact if old and old.file == target else None
            steps[target] = [(2**62, lambda text: with_fact(text, parts, below))]
        superseded = ""
        if old and (ended := self._ended(old, known, parts)):
            steps.setdefault(old.file, []).append(
                (old.fact.start, lambda text: _again(text, old.fact, ended))
            )
            superseded = fact_id(old.file, ended.block_id)
        file = {each: self._apply(each, changes) for each, changes in steps.items()}[target]
        [days, *_] = next(each for each in facts_in(f"- {parts}")).periods
        return pb.RememberResponse(
            note=file.keys(self.changes.project),
            fact=fact_id(file, parts.block_id),
            action=action,
            superseded=superseded,
            days=str(days),
            warnings=self.warnings,
        )

    def _repeated(self) -> Placed | None:
        """In the named note or, with none named, anywhere. `Owner: Dana` may be news in each of two notes."""
        if self.request.identifier:
            notes = list(filter(None, [targets.find(self.site, self.request.identifier)]))
        else:
            notes = [
                each
                for each in facts.notes_that_may_say(self.site, _statement(self.said.fact))
                if not each.locked
            ]
        found = (placed for note in notes for placed in facts.facts_of(self.changes.read, note))
        return next((each for each in found if self.said.is_repeat_of(each.fact, self.today)), None)

    def _target(self, old: Placed | None) -> File | str:
        if self.request.identifier:
            return writing.existing_or_new(self.site, self.request.identifier)
        inbox = _inbox(self.site, self.today)
        return old.file if old else file_at(self.site.connection, self.site.project, inbox) or inbox

    def _ended(self, old: Placed, known: Placed | None, new: Parts) -> Parts | None:
        if known and (known.file, known.fact.start) == (old.file, old.fact.start):
            self.warnings.append("That is the very fact that it was to supersede, so nothing was ended.")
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
        start = facts_in(f"- {new}")[0].periods[0].start
        # A fact that was known long before does not undo the other's past.
        day = self.said.days.start or max(start or self.today, self.today)
        return fact_changes.ended(old.fact, day, new.block_id or "", _id_of(old.fact))

    def _exists(self, block_id: str) -> bool:
        notes = facts.notes_for(self.site, block_id)
        found = (placed for note in notes for placed in facts.facts_of(self.changes.read, note))
        return any(each.fact.observation.block_id == block_id for each in found)

    def _apply(self, target: File | str, steps: list[tuple[int, Callable[[str], str]]]) -> File:
        def change(text: str) -> str:
            # From the end, so that no step moves what a later one is about.
            for _, step in sorted(steps, key=lambda each: -each[0]):
                text = step(text)
            return text

        if isinstance(target, str):
            return writing.create(self.changes, self.site, target, change(""), self.warnings)
        targets.require_changeable(target)
        return writing.revise(self.changes, target, change, self.warnings)


def _again(text: str, fact: Fact, parts: Parts) -> str:
    """A new fact may have gone in above it."""
    same = [each for each in facts_in(text) if each.parts == fact.parts and each.start >= fact.start]
    return rewritten(text, same[0], parts)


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
