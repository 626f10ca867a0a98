"""The changes that `tidy` makes to one note. The report and the commit both come from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from scrubjay.notes.encoding import decode, encode_like
from scrubjay.notes.frontmatter import FrontmatterLimits
from scrubjay.notes.head import read_head
from scrubjay.notes.lines import splice
from scrubjay.notes.links import find_links, retarget
from scrubjay.notes.mentions import Names, mentions_in
from scrubjay.notes.repeats import fold_repeats
from scrubjay.notes.secrets import mask

Kind = Literal["repeats", "broken-links", "mentions"]


@dataclass
class Plan:
    fold_repeats: bool = False
    # A broken link's target, and whether it is a Markdown link: the target to write instead.
    repairs: dict[tuple[str, bool], str] = field(default_factory=dict)
    # A name in the prose: the target to link it to. Empty for a name that only hides shorter ones inside it.
    mentions: dict[str, str] = field(default_factory=dict)


class Change(NamedTuple):
    kind: Kind
    # As it was numbered before.
    line: int
    # The broken target or the name. For a repeat, nothing.
    subject: str
    detail: str


def tidied(path: str, data: bytes, plan: Plan, limits: FrontmatterLimits) -> tuple[bytes, list[Change]]:
    """In the file's own encoding and line ends. If those cannot hold the result, nothing changes."""
    old = decode(data)
    text, changes = old.text, list[Change]()
    if plan.mentions:
        text = _link(path, text, plan.mentions, limits, changes)
    if plan.repairs:
        text = _repair(path, text, plan.repairs, limits, changes)
    # Last, as it shifts lines, and as a repair may have made two facts the same.
    if plan.fold_repeats:
        text, folds = fold_repeats(text)
        for fold in folds:
            detail = f"folded into line {fold.kept}, now confirmed {fold.confirmed} times"
            changes += [Change("repeats", line, "", detail) for line in fold.dropped]
    new = text.encode() if old.is_utf8 else encode_like(data, text)
    return (data, []) if new is None else (new, sorted(changes, key=lambda change: change.line))


def _link(
    path: str, text: str, targets: Mapping[str, str], limits: FrontmatterLimits, changes: list[Change]
) -> str:
    splices = []
    for mention in mentions_in(text, read_head(path, text, limits), Names(targets)):
        name, target = mention.name, targets[mention.name]
        if mention.can_link and target:
            link = f"[[{name}]]" if name == target else f"[[{target}|{name}]]"
            splices.append((mention.start, mention.start + len(name), link))
            changes.append(Change("mentions", mention.line, name, f"linked {mask(link)}"))
    return splice(text, splices)


def _repair(
    path: str,
    text: str,
    new: Mapping[tuple[str, bool], str],
    limits: FrontmatterLimits,
    changes: list[Change],
) -> str:
    head = read_head(path, text, limits)
    repaired = retarget(text, head, lambda link: new.get((link.target, link.markdown)))
    left = {(link.target, link.markdown) for link in find_links(repaired, read_head(path, repaired, limits))}
    for link in find_links(text, head):
        if (written := (link.target, link.markdown)) not in left and written in new:
            left.add(written)
            detail = f"{mask(link.target)} is now {mask(new[written])}"
            changes.append(Change("broken-links", link.line, link.target, detail))
    return repaired
