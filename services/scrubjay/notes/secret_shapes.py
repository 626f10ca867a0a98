"""Secrets that their own shape gives away: private keys, and tokens with a known prefix."""

import re
from collections.abc import Iterator

# Start, end and kind.
Span = tuple[int, int, str]

_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/=]"


def _token(prefix: str, rest: str) -> re.Pattern[str]:
    r"""The prefix starts a word, or follows an escape such as `\n` or `%20`.

    That is checked after it, because a pattern that opens with plain text is searched many times faster.
    """
    starts_word = rf"(?:(?<!{_ALNUM}{prefix})|(?<=\\[nrt]{prefix})|(?<=%[0-9A-F]{{2}}{prefix}))"
    return re.compile(prefix + starts_word + rest, re.ASCII)


def _address(pattern: str) -> re.Pattern[str]:
    """Only the group is secret."""
    return re.compile(pattern, re.ASCII)


# Once a pattern has read without bound it must match, or text made of its prefix would take quadratic time.
_TOKENS = [
    ("aws-key", _token("A[KS]IA", rf"[A-Z0-9]{{16}}(?!{_ALNUM})")),
    ("github-token", _token("gh[pousr]_", rf"{_ALNUM}{{30,}}")),
    ("github-token", _token("github_pat_", r"(?=\w{0,40}\d)\w{40,}")),
    ("gitlab-token", _token("gl", r"(?:pat|dt|rt|ptt|cbt|oas|agent)-[\w-]{20,}(?:\.\w+)*")),
    ("slack-token", _token("x(?:ox[abcdeprs]|app)-", r"\d[A-Za-z0-9-]{16,}")),
    ("stripe-key", _token("[sr]k_", rf"(?:live|test)_{_ALNUM}{{16,}}")),
    ("stripe-key", _token("whsec_", rf"{_BASE64}{{24,}}")),
    ("anthropic-key", _token("sk-ant-", r"(?=[\w-]{0,40}\d)[\w-]{24,}")),
    ("openai-key", _token("sk-", r"(?:proj|svcacct|admin)-[\w-]{32,}")),
    ("openai-key", _token("sk-", rf"(?:[a-z0-9]{{1,8}}-){{0,2}}{_ALNUM}{{20}}[\w-]*")),
    ("google-key", _token("AIza", r"[\w-]{30,}")),
    ("google-key", _token("GOCSPX-", r"[\w-]{24,}")),
    ("google-key", _token(r"ya29\.", r"[\w-][\w.-]{28,}[\w-]")),
    ("npm-token", _token("npm_", rf"{_ALNUM}{{36,}}")),
    ("pypi-token", _token("pypi-", r"AgE[\w-]{40,}")),
    ("huggingface-token", _token("hf_", rf"{_ALNUM}{{30,}}")),
    ("sendgrid-key", _token(r"SG\.", r"[\w-]{22}\.[\w-]{43,}")),
    ("age-key", _token("AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}")),
    ("jwt", _token("eyJ", r"(?<![_-]eyJ)[\w-]{8,}+\.[\w-]*+\.[\w-]*+(?:\.[\w-]{8,}+)*+")),
    ("scrubjay-key", _token("sj_", r"[\w-]{43,}")),
    # An article's slug can be as long, but has no capitals.
    ("share-link", _address(r"/s/(?=[\w-]{0,42}[A-Z])([\w-]{43})(?![\w-])")),
    ("webhook", _address(r"hooks\.slack\.com/(?:services|workflows|triggers)/([A-Z0-9][\w/]{30,})")),
    ("webhook", _address(r"/api/webhooks/\d{15,22}/([\w-]{40,})")),
    ("webhook", _address(r"\.office\.com/webhookb?2?/([\w@/-]{60,})")),
]
_BLANKED_OUT = re.compile(r"x{12}|X{12}|[_-](?:your|YOUR)[_-]")

_KEY_OPENING = re.compile(r"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_KEY_CLOSING = re.compile(r"END [A-Z0-9 ]{0,30}PRIVATE KEY")
# Not from the `n` of an escaped line break. Both cases, unlike the hex in a key's headers.
_KEY_DATA = re.compile(rf"(?<!\\)(?={_BASE64}{{0,40}}[a-z])(?={_BASE64}{{0,40}}[A-Z]){_BASE64}{{20,}}")
_UP_TO_LAST_DATA = re.compile(rf".*(?<!\\){_BASE64}", re.DOTALL)
# What can lie between two lines of a key: indentation, quotes, comment marks, escaped line breaks.
_GAP = r"""(?:[\s>"'`#*,|-]|\\++[nr]?|<br ?/?>|(?:\+|//)(?=\s))"""
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash):[^\r\n\\]*+"
_UNCLOSED_KEY = re.compile(
    rf"(?:{_GAP}|{_HEADER})*+({_BASE64}{{20,}}+(?:{_GAP}++{_BASE64}{{20,}}+)*+"
    rf"""(?:(?:(?:\r\n?|\n)[ \t>#]*+|\\n){_BASE64}++(?=[\r\n"'\\]|\Z))?)"""
)


def tokens(text: str) -> Iterator[Span]:
    for kind, pattern in _TOKENS:
        for match in pattern.finditer(text):
            if not _BLANKED_OUT.search(match[0]):
                yield *match.span(pattern.groups), kind


def private_keys(text: str) -> Iterator[Span]:
    """The data alone. The lines around it stay, to say what was there."""
    openings = list(_KEY_OPENING.finditer(text))
    limits = [*(opening.start() for opening in openings), len(text)][1:]
    for opening, limit in zip(openings, limits, strict=True):
        if span := _closed_key(text, opening.end(), limit):
            yield *span, "private-key"
        elif unclosed := _UNCLOSED_KEY.match(text, opening.end(), limit):
            yield *unclosed.span(1), "private-key"


def _closed_key(text: str, start: int, limit: int) -> tuple[int, int] | None:
    """Whatever else its lines hold, such as a log's times. Prose that quotes both markers is no key."""
    closing = _KEY_CLOSING.search(text, start, limit)
    data = list(_KEY_DATA.finditer(text, start, closing.start())) if closing else []
    if not closing or not data or 2 * sum(len(each[0]) for each in data) < closing.start() - data[0].start():
        return None
    whole = _UP_TO_LAST_DATA.match(text, data[0].start(), closing.start())
    return whole.span() if whole else None
