"""Secrets that the text before them gives away: `password: …`, `Bearer …`, `user:…@host`."""

import re
from collections.abc import Iterator

from scrubjay.notes.secret_shapes import Span
from scrubjay.notes.secret_values import is_stand_in, looks_like_password, looks_random

# Enough to judge a value by. The rest is masked unread.
_JUDGED = 300
_LONGEST_NAME = 16

# After a name: its closing quote or markup, then a sign, a table's bar or "is".
_SIGN = r"""(?:(?:\\?["']|[`*_\]]){0,3}[ \t]{0,40}(?::=|=>|::?|=(?!=)|\|)|[ ]is:?(?=[ ])|\](?=[ ]))"""
_NAMES = [
    re.compile(rf"{name}(?:(?P<sign>{_SIGN})(?:\*\*|__)?|(?=[ ][^ ]))[ \t]{{0,40}}")
    for name in ("pass(?:word|wd|phrase)?", "pwd", "secret", "token", "key(?:_base)?", "credentials?")
]
_KEY_QUALIFIER = re.compile(
    r"(?:api|access|secret|private|auth|signing|encryption|master|account|admin|client|service|app"
    r"|license|subscription|role)[ _.-]?\Z"
)
_HARMLESS = re.compile(
    r"(?:public|publishable|cache|idempotency|page|next|continuation|sort|partition)[_-]?\Z"
)
_VALUE = re.compile(
    r"""
    \\"(?P<escaped>[^"\\\r\n]*+)\\" | "(?P<double>(?:[^"\\\r\n]|\\[^\r\n])*+)"
    | '(?P<single>(?:[^'\r\n]|'')*+)' | `(?P<code>[^`\r\n]*+)`
    | (?:\*\*)?(?P<bare>(?:(?![\s"'`<;&,\\|])[!-~] | [;&,](?![\w.-]{1,40}[=:]) | \\(?![nr"|]))++)
    """,
    re.VERBOSE,
)
_CLOSING_MARKS = ".,;:)]}*_"

_IN_URL = re.compile(r"""://[^\s:/@"<>]{0,200}+:(?!\d+[?#,|)])([^\s/"'`<>]{1,300})@(?=[\w\[$<{])""")
_IN_COMMAND = re.compile(r"""curl\s[^\r\n]{0,200}?(?<=\s)(?:-u|--user)\s["']?[\w.@-]{1,100}+:([^\s"'`]++)""")
_HEADER_VALUE = r"([\w.~+/=-]*[a-z0-9=])"
_AUTHORIZATION = re.compile(
    rf"""authorization["'`*\]\\]{{0,3}}[ ]?[:=,][ "'`*\\]{{0,5}}(?:(?:bearer|basic|token|bot|apikey)[ ])?+"""
    rf"(?=[\w+/]){_HEADER_VALUE}",
    re.ASCII,
)
_BEARER = re.compile(rf"bearer[ ](?=[\w+/]){_HEADER_VALUE}", re.ASCII)


def labelled(text: str) -> Iterator[Span]:
    # Unlike `text.lower()`, this moves no offset. A pattern that ignores case is searched slowly.
    lower = text.encode("ascii", "replace").lower().decode()
    for kind, pattern in (("url-password", _IN_URL), ("password", _IN_COMMAND)):
        yield from ((*match.span(1), kind) for match in pattern.finditer(text) if not is_stand_in(match[1]))
    for pattern in (_AUTHORIZATION, _BEARER):
        for match in pattern.finditer(lower):
            if looks_random(text[match.start(1) : match.end(1)][:_JUDGED]):
                yield *match.span(1), "authorization"
    for pattern in _NAMES:
        yield from _assignments(text, lower, pattern)


def _assignments(text: str, lower: str, names: re.Pattern[str]) -> Iterator[Span]:
    position = 0
    while name := names.search(lower, position):
        position = name.end()
        before = lower[max(0, name.start() - 40) : name.start()]
        if not (name["sign"] or "--" in before) or not (kind := _kind(text, name, before)):
            continue
        if not (value := _VALUE.match(text, position)) or not value.lastgroup:
            continue
        start, end = value.span(value.lastgroup)
        if is_bare := value.lastgroup == "bare":
            # Its end may be the next name. To read it all again would take quadratic time.
            position = max(position, end - _LONGEST_NAME)
            end = start + len(_trimmed(value["bare"], in_address=_is_parameter(before)))
        judged = text[start : min(end, start + _JUDGED)]
        is_literal = not is_bare or (name["sign"] == "=" and text[name.start()].isupper())
        is_chosen = kind == "password" and looks_like_password(judged, is_literal=is_literal)
        if is_chosen or looks_random(judged):
            yield start, end, kind


def _kind(text: str, name: re.Match[str], before: str) -> str | None:
    """None for a name that only ends like a secret's: `bypass`, `sort_key`, `next_page_token`."""
    word = name[0][: name.start("sign") - name.start()] if name["sign"] else name[0].rstrip()
    if not name["sign"] and not _start_of_name(before).startswith("--"):
        return None
    if word.startswith("p"):
        return "password" if word != "pass" or before.endswith("_") else None
    if _HARMLESS.search(before):
        return None
    if word.startswith("key") and not _KEY_QUALIFIER.search(before):
        is_variable = before.endswith("_") and text.startswith("KEY", name.start())
        return "credential" if is_variable or before.endswith(("?", "&")) else None
    return "credential"


def _start_of_name(before: str) -> str:
    return before[len(before.rstrip("abcdefghijklmnopqrstuvwxyz0123456789_.-")) :]


def _is_parameter(before: str) -> bool:
    return before.removesuffix(_start_of_name(before)).endswith(("?", "&"))


def _trimmed(bare: str, *, in_address: bool) -> str:
    """Without what closes the sentence, link or emphasis around it."""
    return (re.split(r"[)#>]", bare, maxsplit=1)[0] if in_address else bare).rstrip(_CLOSING_MARKS)
