"""The report's entries, with the names in them masked, and whether `--apply` would change each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import date

from scrubjay.catalog.files import File
from scrubjay.notes.masked import mask_names, mask_path
from scrubjay.notes.mentions import Mention
from scrubjay.notes.secrets import mask
from scrubjay.notes.tidying import Change
from scrubjay.rpc.v1 import tidying_pb2 as pb
from scrubjay.search.tidying.broken_links import Broken
from scrubjay.search.tidying.duplicate_facts import Stated
from scrubjay.search.tidying.duplicate_notes import MOST_MEMBERS, shortened
from scrubjay.search.tidying.related import Related


class Entries:
    def __init__(self, changes: Mapping[str, list[Change]]) -> None:
        self._fixed = {
            (file_id, change.kind, change.subject or change.line)
            for file_id, made in changes.items()
            for change in made
        }

    def fact_cluster(self, facts: list[Stated]) -> pb.FactCluster:
        return pb.FactCluster(
            facts=map(_listed, facts[:MOST_MEMBERS]),
            size=len(facts),
            summary=shortened(facts[0].wording),
            fixable=any((fact.file.id, "repeats", fact.line) in self._fixed for fact in facts),
        )

    def broken(self, broken: Broken) -> pb.BrokenLink:
        source, link, meant, reason = broken
        return pb.BrokenLink(
            note_id=source.id,
            file_path=mask_path(source.path),
            line=link.line,
            target=shortened(mask_path(link.target)),
            suggestion=mask_path(meant.path) if meant else "",
            reason=reason,
            fixable=(source.id, "broken-links", link.target) in self._fixed,
        )

    def mention(self, source: File, mention: Mention, target: File) -> pb.SuggestedLink:
        return pb.SuggestedLink(
            file_path=mask_path(source.path),
            target_path=mask_path(target.path),
            line=mention.line,
            mention=mask(mention.name),
            fixable=(source.id, "mentions", mention.name) in self._fixed,
        )

    @staticmethod
    def related(pair: Related) -> pb.SuggestedLink:
        one, other = mask_path(pair.one.path), mask_path(pair.other.path)
        return pb.SuggestedLink(file_path=one, target_path=other, shared_words=pair.shared_words)

    @staticmethod
    def expired(
        notes: Mapping[str, File], facts: Iterable[Stated], ends: Mapping[tuple[str, int], date]
    ) -> list[pb.Expired]:
        """The latest to end first."""
        whole = (Stated(note, 0, "", mask(note.title), None, None, "") for note in notes.values())
        found = [
            pb.Expired(what=_listed(each), ended=end.isoformat())
            for each in [*whole, *facts]
            if (end := ends.get((each.file.id, each.line)))
        ]
        return sorted(found, key=lambda each: each.ended, reverse=True)


def _listed(fact: Stated) -> pb.ListedFact:
    names = mask_names(fact.file.path, fact.file.title, fact.file.permalink)
    return pb.ListedFact(
        note_id=fact.file.id,
        file_path=names.path,
        line=fact.line,
        category=fact.category,
        text=shortened(fact.wording),
        fact=f"{names.permalink}#^{fact.block_id}" if fact.block_id else "",
    )
