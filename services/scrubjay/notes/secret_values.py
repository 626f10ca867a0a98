"""Tell a value that is a secret from a placeholder, a reference to one, or prose."""

import re

# A variable, template, link, path, address, call, attribute, or YAML tag or anchor.
_REFERENCE = re.compile(
    r"""
    \$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|env:\w+)\Z | .{0,40}(?:\$[{(]|\{\{|://|\]\() | %[A-Z_]+%?\Z | %\(
    | [<{] .* [>}]\Z | \{[\w.]+\Z | \[[\[A-Za-z\ _-]*(?:\]|\Z) | \[\[
    | (?:~|\.\.?|\$[A-Z]+)/ | /[a-z]{2,}/ | [A-Za-z]:\\ | arn:
    | [A-Za-z_.$]{3,}+\d{0,3}[a-z_]*+[(\[](?:[\w.()]*+\Z|["']) | [&*!][a-z_-]+\Z
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(?:your|example|placeholder|redacted|dummy|sample|todo|here|change.?(?:me|it|this)|replace"
    r"|vault|1password|see|enter|unset|none|null|true|false|required)(?![a-z])"
    r"|x{4}|\*{3}|\.{3}|[•…]|\A(?:my[_-]?)?(?:pass(?:word|wd)?|pwd?|secret|token)\Z",
    re.IGNORECASE,
)
# What is said about a password: a date, a rule, an algorithm.
_REMARK = re.compile(
    r"\d{4}-\d\d-\d\d|\d+[+-][a-z-]+\Z|(?:sha|aes|argon|pbkdf|scram|base|oauth|wpa|fido)[\d-]", re.IGNORECASE
)
_SEPARATOR = re.compile(r"[-_./:@ ]+")
_WORDS = re.compile(r"(?:[a-z]{1,18}|[A-Z]{2,5})?(?:[A-Z][a-z]{2,18}+)*+(?:[A-Z]{1,18})?\d{0,4}")
_HEX = re.compile(r"(?=.*\d)[0-9a-f-]+", re.IGNORECASE)
_DIGIT_OR_SYMBOL = re.compile(r"[\d@#$%^&*+=!?].|\d")
_PASSPHRASE = re.compile(r"[A-Za-z]{3,}(?:[- ][A-Za-z]{3,}){3,}")
_ABOUT_PASSWORDS = re.compile(r"password|\b(?:the|and|not|for|with|from|must|ask|same)\b", re.IGNORECASE)


def is_stand_in(value: str) -> bool:
    """By chance a random value can spell a placeholder's word, so only a short or wordy one is asked."""
    if "•" in value or not value.isascii() or _REFERENCE.match(value):
        return True
    return (len(value) < 24 or _is_wordy(value) or "xxxxxx" in value.lower()) and bool(
        _PLACEHOLDER.search(value)
    )


def looks_random(value: str) -> bool:
    """As a key that a machine made does."""
    return len(value) >= 12 and " " not in value and not _is_wordy(value) and not is_stand_in(value)


def looks_like_password(value: str, *, is_literal: bool) -> bool:
    """`is_literal` says that the value is quoted or a shell variable's, and so is no prose."""
    if len(value) < 6 or is_stand_in(value) or _REMARK.match(value):
        return False
    if _PASSPHRASE.fullmatch(value):
        return not _ABOUT_PASSWORDS.search(value)
    if " " in value:
        return False
    is_word = value.isalpha() and is_literal and not _ABOUT_PASSWORDS.search(value)
    return is_word or bool(_DIGIT_OR_SYMBOL.search(value)) or looks_random(value)


def _is_wordy(value: str) -> bool:
    """Such as `settings.API_KEY`, `accessToken` or `prod-db-key-2`."""
    return not _HEX.fullmatch(value) and all(_WORDS.fullmatch(part) for part in _SEPARATOR.split(value))
