"""Find the keys, tokens and passwords in a text, and mask them."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from scrubjay.notes.lines import splice
from scrubjay.notes.secret_labels import labelled
from scrubjay.notes.secret_shapes import Span, private_keys, tokens

# No Markdown or YAML syntax, and no word for an index to match. Its length says nothing of the secret's.
MASK = "•" * 8

# Quote marks, indentation and line breaks around the lines of a key are structure, so they stay.
_KEY_LINE = re.compile(r"[A-Za-z0-9+/=](?:[^\r\n]*[A-Za-z0-9+/=])?")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=_)")


@dataclass(frozen=True, slots=True)
class Secret:
    """It is `text[start:end]`, and begins on `line`."""

    kind: str
    line: int
    start: int
    end: int


def find_secrets(text: str) -> list[Secret]:
    """In order, none overlapping. Takes time in proportion to the text."""
    secrets = []
    line, reached = 1, 0
    for start, end, kind in _merged(_spans(text)):
        line += text.count("\n", reached, start) + text.count("\r", reached, start)
        line -= text.count("\r\n", reached, start)
        secrets.append(Secret(kind, line, start, end))
        reached = start
    return secrets


def mask(text: str, secrets: list[Secret] | None = None) -> str:
    """Every line break stays, so line numbers hold. Pass `secrets` if they have been found already."""
    found = find_secrets(text) if secrets is None else secrets
    return splice(text, ((each.start, each.end, _masked(text, each)) for each in found)) if found else text


def _masked(text: str, secret: Secret) -> str:
    typed = text[secret.start : secret.end]
    return _KEY_LINE.sub(MASK, typed) if "\n" in typed or "\r" in typed else MASK


def _spans(text: str) -> list[Span]:
    """The surest kinds first. Formatters and web clippers put a backslash before `_`, in a token too."""
    unescaped = _MARKDOWN_ESCAPE.sub("", text) if "\\_" in text else text
    spans = [*private_keys(unescaped), *tokens(unescaped), *labelled(unescaped)]
    if not spans or unescaped is text:
        return spans
    cuts = [escape.start() - count for count, escape in enumerate(_MARKDOWN_ESCAPE.finditer(text))]
    return [
        (start + bisect_left(cuts, start), end + bisect_left(cuts, end), kind) for start, end, kind in spans
    ]


def _merged(spans: list[Span]) -> Iterator[Span]:
    """Spans that overlap become one, of the kind that was listed first."""
    groups: list[list[int]] = []
    for start, end, rank in sorted((start, end, rank) for rank, (start, end, _) in enumerate(spans)):
        if groups and start < groups[-1][1]:
            groups[-1][1:] = max(end, groups[-1][1]), min(rank, groups[-1][2])
        else:
            groups.append([start, end, rank])
    return ((start, end, spans[rank][2]) for start, end, rank in groups)
