"""Which notes name another without linking to it, as far as their stored passages show."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from posixpath import basename

from sqlalchemy import Connection

from scrubjay.catalog.files import File
from scrubjay.notes.mentions import Names
from scrubjay.notes.names import name_key
from scrubjay.notes.paths import without_note_extension
from scrubjay.search.link_map import LinkMap
from scrubjay.search.tidying.texts import MARKDOWN, texts_of

_SHORTEST = 3
# A name in more than this share of the notes is what the whole project is about.
_COMMON_SHARE, _NEVER_COMMON = 0.25, 20
_NOT_WORDS = re.compile(r"\[\[[^\[\]]*\]\]|\]\([^()]*\)|`[^`\n]*`|(?<!\S)#\S+|://\S+")
_LOWER_WORD = re.compile(r"(?<![\w./-])\w+(?![\w/-]|\.\w)")


def mentioned(
    connection: Connection, link_map: LinkMap, linked: Collection[tuple[str, str]], outdated: Collection[str]
) -> dict[str, dict[str, File | None]]:
    """By a note's id, each name in it with the note to link it to, if that is worth doing.

    No link that is added because of this changes its result for any other, so a second run finds nothing.
    """
    notes = link_map.all_notes
    named, owners = dict[str, File](), defaultdict[str, set[str]](set)
    for note in notes.values():
        for name in (note.title, without_note_extension(basename(note.path))):
            owners[name_key(name)].add(note.id)
            if len(name) >= _SHORTEST and any(map(str.isalpha, name)):
                named[name] = note
    names, lowered = Names(named), {name.lower() for name in named}
    found, ordinary_words = dict[str, list[str]](), set[str]()
    for file_id, texts in texts_of(connection, notes, MARKDOWN):
        prose = _NOT_WORDS.sub("|", "\n".join(texts))
        found[file_id] = list(dict.fromkeys(name for _, name in names.find(prose)))
        ordinary_words |= lowered.intersection(_LOWER_WORD.findall(prose))
    naming = {(file_id, named[name].id) for file_id, each in found.items() for name in each}
    popularity = Counter(target for _, target in naming.union(linked))
    most = max(_NEVER_COMMON, _COMMON_SHARE * len(notes))

    def worth_linking(source_id: str, name: str) -> File | None:
        target = named[name]
        is_clear = len(owners[name_key(name)]) == 1 and name.lower() not in ordinary_words
        is_new = source_id != target.id and (source_id, target.id) not in linked
        holds = source_id not in outdated and target.id not in outdated
        return target if is_clear and is_new and holds and popularity[target.id] <= most else None

    by_note = {
        file_id: {name: worth_linking(file_id, name) for name in found.get(file_id, ())}
        for file_id in link_map.notes
    }
    return {file_id: targets for file_id, targets in by_note.items() if any(targets.values())}
