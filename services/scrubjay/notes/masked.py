"""A note as the indexes and the replies of a search may show it."""

import re
from functools import lru_cache
from typing import NamedTuple

from scrubjay.notes.frontmatter import DEFAULT_LIMITS, FrontmatterLimits
from scrubjay.notes.head import read_head
from scrubjay.notes.secrets import MASK, Secret, find_secrets, mask

_LONGEST_CACHED = 200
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
    """A permalink is made from the other two, and respells a secret so that only a reader would know it."""
    masked_path, masked_title = mask_path(path), _mask_name(title)
    is_clean = (masked_path, masked_title) == (path, title)
    return Names(masked_path, masked_title, _mask_name(permalink) if is_clean else MASK)


def _mask_name(name: str) -> str:
    """Every reply names the same notes again. A title may be as long as frontmatter is."""
    return _mask_short(name) if len(name) <= _LONGEST_CACHED else mask(name)


@lru_cache(maxsize=4096)
def _mask_short(name: str) -> str:
    return mask(name)


@lru_cache(maxsize=4096)
def mask_path(path: str) -> str:
    """The extension stays, since it says whether the file is a note."""
    stem = _EXTENSION.sub("", path)
    # A title's colon is a hyphen in its file name.
    return mask(stem, find_secrets(stem.replace("- ", ": "))) + path[len(stem) :]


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
