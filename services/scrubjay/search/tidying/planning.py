"""Decides what `--apply` does to each note, by trying it on the note's bytes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection, func, select

from scrubjay.catalog.files import File
from scrubjay.catalog.links import leads_to
from scrubjay.catalog.tables import observations
from scrubjay.notes.encoding import decode
from scrubjay.notes.errors import NoteError
from scrubjay.notes.frontmatter import FrontmatterLimits
from scrubjay.notes.head import read_head
from scrubjay.notes.link_syntax import LINKS_TO, Link, fits_wikilink
from scrubjay.notes.masked import mask_path
from scrubjay.notes.mentions import Mention, Names, mentions_in
from scrubjay.notes.names import spellings
from scrubjay.notes.paths import without_note_extension
from scrubjay.notes.tidying import Change, tidied
from scrubjay.rpc.v1 import tidying_pb2 as pb
from scrubjay.runtime.blobs import Blobs, MissingBlob
from scrubjay.runtime.tidy_plans import plan_of
from scrubjay.search.link_map import LinkMap
from scrubjay.search.tidying.broken_links import Broken, broken_links
from scrubjay.search.tidying.mentioned import mentioned


class Planner:
    """`outdated` are the ids of expired and superseded notes. No link is added to or from one."""

    def __init__(
        self,
        connection: Connection,
        blobs: Blobs,
        limits: FrontmatterLimits,
        link_map: LinkMap,
        outdated: Collection[str],
        kinds: Collection[str],
    ) -> None:
        self._connection, self._blobs, self._limits = connection, blobs, limits
        self._project = link_map.project
        self.broken = broken_links(connection, link_map)
        self.mentions: list[tuple[File, Mention, File]] = []
        self.plans: list[pb.NotePlan] = []
        self.changes: dict[str, list[Change]] = {}

        certain: defaultdict[str, list[Broken]] = defaultdict(list)
        self.linked = {edge[:2] for edge in link_map.edges()}
        for each in self.broken:
            if each.meant and each.is_certain:
                self.linked.add((each.source.id, each.meant.id))
                # To a key that is limited to folders, a sound link to a note outside them looks broken.
                if "broken-links" in kinds and not self._project.reach.folders:
                    certain[each.source.id].append(each)
        named = mentioned(connection, link_map, self.linked, outdated) if "mentions" in kinds else {}
        repeating = self._repeating() if "repeats" in kinds else set()
        for note in link_map.notes.values():
            if note.id in certain or note.id in named or note.id in repeating:
                # `doctor` and `status` report a note that cannot be read.
                with suppress(MissingBlob, NoteError):
                    folds = note.id in repeating or ("repeats" in kinds and note.id in certain)
                    self._plan(note, certain.get(note.id, []), named.get(note.id, {}), folds)

    def _repeating(self) -> set[str]:
        stated = select(observations.c.file_id).where(observations.c.project_id == self._project.id)
        twice = stated.group_by(observations.c.file_id, observations.c.statement).having(func.count() > 1)
        return set(self._connection.scalars(twice))

    def _plan(self, note: File, broken: list[Broken], named: Mapping[str, File | None], folds: bool) -> None:
        data = self._blobs.get(self._project.id, note.checksum)
        plan = pb.NotePlan(file_id=note.id, checksum=note.checksum, fold_repeats=folds)
        for _, link, meant, _ in broken:
            if meant and (target := self._spelling(note, link, meant)):
                plan.repairs.add(
                    written=link.target, markdown=link.markdown, target=target, target_id=meant.id
                )
        if named:
            self._plan_mentions(note, decode(data).text, named, plan)
        if note.locked or self._project.is_read_only:
            return
        if changes := tidied(note.path, data, plan_of(plan), self._limits)[1]:
            self.plans.append(plan)
            self.changes[note.id] = changes

    def _plan_mentions(
        self, note: File, text: str, named: Mapping[str, File | None], plan: pb.NotePlan
    ) -> None:
        found = mentions_in(text, read_head(note.path, text, self._limits), Names(named))
        # A note may be named by its title and by its file name, and one link is enough.
        firsts: dict[File, Mention] = {}
        for mention in sorted(found, key=lambda each: not each.can_link):
            if target := named[mention.name]:
                firsts.setdefault(target, mention)
        self.mentions += [(note, mention, target) for target, mention in firsts.items()]
        chosen = {mention.name: target for target, mention in firsts.items()}
        for name in named:
            new = plan.mentions.add(written=name)
            if target := chosen.get(name):
                # A bare name might mean a note that this key cannot see, but a whole path cannot.
                style = without_note_extension(target.path) if self._project.reach.folders else "name"
                new.target, new.target_id = (
                    self._spelling(note, Link(style, LINKS_TO, False), target),
                    target.id,
                )

    def _spelling(self, source: File, link: Link, target: File) -> str:
        """In the style of `link`. Empty if there is none, or if the target's name holds a secret."""
        for name in (
            spellings(source.path, target.path, link) if mask_path(target.path) == target.path else ()
        ):
            found = leads_to(self._connection, self._project, source.path, replace(link, target=name))
            if found == target.id and (link.markdown or fits_wikilink(name)):
                return name
        return ""
