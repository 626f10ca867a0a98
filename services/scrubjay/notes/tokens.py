"""Token counts that need no tokenizer."""

import re
from bisect import bisect_right

_DENSE = re.compile("[\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00010000-\U0010ffff]+")
# Pieces that a current model's tokenizer seldom cuts further.
_PIECE = re.compile(
    r"[A-Z][a-z]{1,4}|[A-Z]{1,2}|[a-z]{1,5}|[0-9]{1,2}| (?=[0-9])| {2,8}|[\u0370-\u06ff]{1,2}|[^ ]"
)
_RARE = re.compile("[\U00010000-\U0010ffff]")
_ENCODED = re.compile("[A-Za-z0-9+/]{32,}")


def most_tokens(text: str) -> int:
    """For a budget that must hold: about a third more than a tokenizer counts. See docs/memory.md."""
    encoded = sum(map(len, _ENCODED.findall(text)))
    return max(estimate_tokens(text), len(_PIECE.findall(text)) + 2 * len(_RARE.findall(text)) + encoded // 5)


def estimate_tokens(text: str) -> int:
    """Four ASCII characters to a token, two of other alphabets, and one of CJK or emoji."""
    ascii_count = len(text.encode("ascii", errors="ignore"))
    dense = sum(map(len, _DENSE.findall(text))) if ascii_count < len(text) else 0
    other = len(text) - ascii_count - dense
    return dense + (ascii_count + 2 * other + 3) // 4


def fitting_length(text: str, max_tokens: int) -> int:
    """The length of the longest prefix within the budget."""
    lengths = range(1, min(len(text), 4 * max_tokens) + 1)
    return bisect_right(lengths, max_tokens, key=lambda length: estimate_tokens(text[:length]))
