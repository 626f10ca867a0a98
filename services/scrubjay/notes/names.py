"""The keys that links and files meet on. A link resolves where one of its keys equals a file's name."""

import posixpath
from dataclasses import dataclass
from enum import IntEnum

from scrubjay.notes.head import Head
from scrubjay.notes.lines import storable
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.paths import default_permalink, digest, fold, is_note, slugify, without_note_extension

# An entry in a PostgreSQL index must fit in a third of a page.
MAX_KEY_BYTES = 1200
_DIGEST_LENGTH = 32


class Rank(IntEnum):
    """How a name was come by. The lowest wins."""

    PATH = 0
    FILE_NAME = 1
    PERMALINK = 2
    TITLE = 3
    ALIAS = 4
    SLUG = 5


@dataclass(frozen=True)
class LinkKeys:
    """`key` is the target as written; `near_key` is the target taken from the linking note's folder."""

    key: str | None
    near_key: str | None


def name_key(text: str) -> str:
    key = fold(storable(text)).strip().lstrip("/")
    encoded = key.encode()
    if len(encoded) <= MAX_KEY_BYTES:
        return key
    return encoded[: MAX_KEY_BYTES - _DIGEST_LENGTH].decode(errors="ignore") + digest(key, _DIGEST_LENGTH)


def names_of(project_slug: str, path: str, head: Head) -> set[tuple[str, Rank]]:
    stem = without_note_extension(path)
    permalink = fold(head.permalink or default_permalink(project_slug, path)).lstrip("/")
    prefix = f"{name_key(project_slug)}/"
    unprefixed = permalink.removeprefix(prefix)
    names = [(unprefixed, Rank.PERMALINK), (prefix + unprefixed, Rank.PERMALINK), (slugify(stem), Rank.SLUG)]
    for form in (path, stem):
        names.append((form, Rank.PATH))
        names += [(suffix, Rank.FILE_NAME) for suffix in suffixes(form)[:-1]]
    if head.generated:
        # `[[Log]]` goes on meaning whatever else has that name.
        names = [(path, Rank.PATH), *((name, Rank.ALIAS) for name in (stem, prefix + unprefixed))]
    elif is_note(path):
        names += [(head.title, Rank.TITLE), *((alias, Rank.ALIAS) for alias in head.aliases)]
    return {(key, rank) for name, rank in names if (key := name_key(name))}


def link_keys(source_path: str, link: Link) -> LinkKeys | None:
    """None when the link leads out of the project."""
    target = link.target
    is_rooted = target.startswith("/")
    folder = "" if is_rooted else posixpath.dirname(source_path)
    joined = posixpath.normpath(posixpath.join(folder, target.lstrip("/")))
    if joined.partition("/")[0] == "..":
        return None
    return LinkKeys(
        None if _is_relative(target) else name_key(target), None if is_rooted else name_key(joined)
    )


def spellings(source_path: str, target_path: str, link: Link) -> list[str]:
    """Targets that would point `link` at `target_path`, the closest to its present style first."""
    # The extension is the last resort of a link that had none, for a name that is ambiguous without it.
    forms = [target_path] if is_note(link.target) else [without_note_extension(target_path), target_path]
    candidates = []
    for path in forms:
        relative = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{source_path}"))
        dotted = relative if _is_relative(relative) else f"./{relative}"
        if link.target.startswith("/"):
            candidates += [f"/{path}"]
        elif link.markdown:
            candidates += [dotted] if link.target.startswith("./") else [relative, dotted]
        elif _is_relative(link.target):
            candidates += [dotted, path]
        elif "/" in link.target:
            candidates += [path, dotted]
        else:
            candidates += [*suffixes(path), dotted]
    return list(dict.fromkeys(candidates))


def _is_relative(target: str) -> bool:
    return target.startswith(("./", "../"))


def suffixes(path: str) -> list[str]:
    """From the bare name to the whole path."""
    segments = path.split("/")
    return ["/".join(segments[-count:]) for count in range(1, len(segments) + 1)]
