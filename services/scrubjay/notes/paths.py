"""Project-relative paths, file names and permalinks."""

import hashlib
import re
import unicodedata

from anyascii import anyascii

from scrubjay.notes.errors import NoteError, OutsideProject, TooLarge

MAX_SEGMENT_BYTES = 255
# Leaves room in a segment for the suffix of a temporary file or a conflict copy.
_MAX_STEM_BYTES = 200

_NOTE_EXTENSION = re.compile(r"\.(?:md|markdown)\Z", re.IGNORECASE | re.ASCII)
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_ROOTED = re.compile(r"[A-Za-z]:(?:[/\\]|\Z)|~(?:/|\Z)")
_NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"\A(?:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[0-9¹²³])(?= *(?:\.|\Z))", re.I)
# `#` ends a wikilink's target. Its full-width form keeps the titles C and C# in different files.
_IN_FILE_NAME = str.maketrans("/\\|:[]#", "----()＃", '<>"?*^`')

_CJK = "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
_TO_TRANSLITERATE = re.compile(f"[^\\x00-\\x7f{_CJK}]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-zß-öø-ÿ])(?=[A-ZÀ-ÖØ-Þ])")
_SLUG_WORD = re.compile(f"[a-z0-9{_CJK}]+(?:\\.[a-z0-9{_CJK}]+)*")
_ACCENT = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(r"[\s_-]+")
_SEPARATOR_OUTSIDE_NUMBER = re.compile(r"(?<!\d)-|-(?!\d)")


def fold(text: str) -> str:
    """The key for comparing paths and names, whatever their case and Unicode form."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def is_note(path: str) -> bool:
    return _NOTE_EXTENSION.search(path) is not None


def without_note_extension(path: str) -> str:
    return _NOTE_EXTENSION.sub("", path)


def parent_of(path: str) -> str:
    return path.rpartition("/")[0]


def clean_path(raw: str, max_bytes: int) -> str:
    """The project-relative POSIX form of a path. The root is the empty string."""
    if found := _CONTROL.search(raw):
        raise NoteError(f"The path holds U+{ord(found[0]):04X}, which no file name may. Remove it.")
    segments = [segment for segment in raw.split("/") if segment not in ("", ".")]
    path = "/".join(segments)
    # A replica on Windows would take a backslash as a separator.
    if _ROOTED.match(path) or ".." in path.replace("\\", "/").split("/"):
        raise OutsideProject(
            f"The path {raw[:200]!r} leaves the project. Give one relative to its root, without '..'."
        )
    if len(path.encode()) > max_bytes:
        raise TooLarge(f"The path is over the limit of {max_bytes:,} bytes. Use a shorter one.")
    if any(len(segment.encode()) > MAX_SEGMENT_BYTES for segment in segments):
        raise TooLarge(f"A name in the path is over the limit of {MAX_SEGMENT_BYTES} bytes. Shorten it.")
    return path


def require_portable(path: str) -> None:
    """Refuse a path that could not be synced to Windows."""
    for name in path.split("/"):
        if objection := windows_objection(name):
            raise NoteError(objection)


def windows_objection(name: str) -> str | None:
    if found := _NOT_ON_WINDOWS.search(name):
        return f"Windows cannot hold {found[0]!r} in the name {name!r}. Leave it out."
    if name.endswith((".", " ")):
        return f"Windows cannot hold {name!r}, which ends in a dot or space. Leave that out."
    if _DEVICE.match(name):
        return f"Windows reserves the name {name!r} for a device. Choose another."
    return None


def file_name_for(title: str) -> str:
    """One portable file name that a wikilink can name, for any title."""
    stem = _CONTROL.sub(" ", unicodedata.normalize("NFC", title)).translate(_IN_FILE_NAME)
    stem = without_note_extension(" ".join(stem.split())).strip(". ")
    stem = _DEVICE.sub(r"\g<0>_", stem) if stem.strip("- ") else f"note-{digest(title)}"
    if len(stem.encode()) > _MAX_STEM_BYTES:
        ending = f"-{digest(title)}"
        stem = stem.encode()[: _MAX_STEM_BYTES - len(ending)].decode(errors="ignore").rstrip() + ending
    return f"{stem}.md"


def slugify(text: str) -> str:
    """Lower-case words joined by hyphens. Chinese, Japanese and Korean stay; the rest becomes ASCII."""
    segments = [segment for segment in unicodedata.normalize("NFC", text).split("/") if segment]
    return "/".join(_slug(segment) for segment in segments) or "untitled"


def default_permalink(project_slug: str, path: str) -> str:
    return f"{project_slug}/{slugify(without_note_extension(path))}"


def are_twins(path_a: str, path_b: str) -> bool:
    """Whether two paths differ only in case, accents, spaces, hyphens and underscores."""
    return skeleton(path_a) == skeleton(path_b)


def digest(text: str, length: int = 8) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:length]


def _slug(segment: str) -> str:
    latin = _TO_TRANSLITERATE.sub(lambda run: anyascii(run[0]), _CAMEL_HUMP.sub("-", segment))
    return "-".join(_SLUG_WORD.findall(latin.lower().replace("'", ""))) or digest(segment)


def skeleton(path: str) -> str:
    """What twins have in common."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", fold(path)))
    # 2026-1-12 and 2026-11-2 are different days.
    return _SEPARATOR_OUTSIDE_NUMBER.sub("", _SEPARATORS.sub("-", bare))
