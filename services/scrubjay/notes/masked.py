"""A note as the indexes and the replies of a search may show it."""

import re
from functools import lru_cache
from typing import NamedTuple

from scrubjay.notes.frontmatter import DEFAULT_LIMITS, FrontmatterLimits
from scrubjay.notes.head import read_head
from scrubjay.notes.paths import file_name_for
from scrubjay.notes.secrets import MASK, Secret, find_secrets, mask

_EXTENSION = re.compile(r"(?:\.[A-Za-z0-9]{1,8})?\Z")
_PERMALINK = re.compile(r"(?<=[\r\n]permalink: )[^\r\n]+")


class Names(NamedTuple):
    path: str
    title: str
    permalink: str


class MaskedNote(NamedTuple):
    path: str
    text: str
    secrets: list[Secret]


def mask_names(path: str, title: str, permalink: str = "") -> Names:
    """A file name is made from a title, and a permalink from a path.

    Each respells a secret so that it can still be read but no longer be recognised, so they go together.
    """
    masked_title = mask(title)
    named = path if masked_title == title else path.replace(file_name_for(title), file_name_for(masked_title))
    masked_path = mask_path(named)
    is_clean = (masked_path, masked_title) == (path, title)
    return Names(masked_path, masked_title, mask(permalink) if is_clean else MASK)


@lru_cache(maxsize=4096)
def mask_path(path: str) -> str:
    """The extension stays, since it says whether the file is a note."""
    stem = _EXTENSION.sub("", path)
    return mask(stem) + path[len(stem) :]


def mask_note(path: str, text: str, limits: FrontmatterLimits = DEFAULT_LIMITS) -> MaskedNote:
    secrets = find_secrets(text)
    if not secrets and mask_path(path) == path:
        return MaskedNote(path, text, [])
    head = read_head(path, text, limits)
    names = mask_names(path, head.title)
    masked = mask(text, secrets)
    if head.permalink and names.permalink:
        masked = _PERMALINK.sub(MASK, masked, count=1)
    return MaskedNote(names.path, masked, secrets)
