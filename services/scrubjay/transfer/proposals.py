"""Picks from a conversation, by rules for English, the sentences that are worth remembering."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scrubjay.notes.errors import NoteError
from scrubjay.notes.secrets import mask
from scrubjay.transfer.transcripts import Turn

_FEWEST_WORDS = 3
_MOST_CHARACTERS = 300

# Code, and what hosts put into a turn between tags.
_NOT_SAID = re.compile(
    r"(```|~~~).*?(?:\1|\Z)|^<([a-z][\w-]*)>.*?(?:</\2>|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE
)
# Not `iOS` or `api.example`.
_LOWER_CASE_WORD = re.compile(r"\A[a-z'’]+(?= )")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b[DM]r\.)\s+|\n")


def _rule(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("'", "['’]"), re.IGNORECASE)


_OPENING = _rule(
    r"\A(?:[-*+] +|\d+[.)] +|(?:ok(?:ay)?|right|great|cool|thanks|thank you|yes|yeah|sure|well|oh"
    r"|hi|hey|hello|alright|actually|also|anyway|btw|by the way|fyi|got it|sounds good|for the record)"
    r"[,!:.] +|(?:so|and|but|also),? +)+"
)
_TOLD_TO_KEEP = _rule(r"\A(?:please )?(?:remember|note|keep in mind)(?: that|:|,) +")
_NOT_ASSERTED = _rule(
    r"\?|\b(?:maybe|perhaps|might|what if|not sure|i wonder|i guess|suppose|imagine|hypothetically|never mind"
    r"|(?:not|n't) (?:yet )?(?:decided|agreed|chosen))\b|\A(?:if|unless|should|could|would|can) "
)
# Out of its conversation, it would say nothing.
_POINTS_BACK = _rule(
    r"\A(?:it|that|this|they|these|those|he|she|there|here)\b"
    r"|\b(?:with|use|do|prefer|like|love|hate|chose|on) (?:it|that|this|them|those|these|the \w+)"
    r"(?: one| option| idea)\b"
    r"|\b(?:with|use|do|prefer|like|love|hate|chose|on) (?:it|that|this|them|those|these)\W*\Z"
    r"|\b(?:my|our|the) (?:question|guess|bad|point|problem|error|test|build)s? (?:is|are|was)\b"
)
_CATEGORIES = {
    "decision": _rule(
        r"\b(?:we|i|the team)(?:'ve| have| has)? (?:decided|agreed|chose|chosen|settled on|picked|opted)\b"
        r"|\b(?:let's|we'll|we will|we're going to|we are going to) "
        r"(?:go with|use|stick|switch|keep|drop|adopt|move)\b"
        r"|\bwe(?:'re| are|'ve| have)? "
        r"(?:going with|sticking|switching|switched|moving to|moved to|dropping)\b"
        r"|\A(?:the )?decision(?::| is)"
    ),
    "preference": _rule(
        r"\b(?:i|we)(?: \w+ly| really| much)? (?:prefer|like|love|hate|dislike|always|never|"
        r"(?:don't|do not) like)\b"
        r"|\b(?:i|we)(?:'d| would) (?:rather|prefer)\b|\b(?:my|our) (?:favou?rite|preferred|preference)\b"
        r"|\A(?:please )?(?:always|never) |\b(?:from now on|in future|going forward)\b"
    ),
    "fact": _rule(
        r"\A(?:my|our) (?:[\w'-]+ ){1,4}(?:is|are|has|have|runs?|uses?|lives?|ends?|starts?) "
        r"|\A(?:i|we) (?:work (?:at|for|on|in|as)|live|use|run|own|manage|maintain|speak|deploy|host)\b"
        r"|\Ai(?:'m| am) (?:an? (?!bit|little)|the |based |allergic |from |responsible )"
        r"|\b(?:runs? on|(?:is|are) (?:hosted|owned|stored|deployed|due|located|responsible)"
        r"|deadline is|reports to|owns)\b"
    ),
}


class Proposal(NamedTuple):
    category: str
    text: str
    source: str


def propose(turns: Iterable[Turn]) -> list[Proposal]:
    """An agent's own claims are not taken for facts, so of its turns only decisions count."""
    proposals: dict[str, Proposal] = {}
    for turn in turns:
        for category, sentence in _statements(turn.text):
            if category == "decision" or not turn.is_agents:
                text = f"{turn.name}: {sentence}" if turn.name else sentence
                proposals.setdefault(
                    text.casefold(), Proposal(category, text, "agent" if turn.is_agents else "user")
                )
    return list(proposals.values())


def may_hold_decision(text: str) -> bool:
    """Far quicker than `decisions_in`, for passing over most of a long conversation."""
    return "decision" in text.lower() or bool(_CATEGORIES["decision"].search(text))


def decisions_in(text: str) -> list[str]:
    """Secrets are left in."""
    sentences = (sentence for sentence, _ in _assertions(text))
    return [_capitalised(each) for each in sentences if _CATEGORIES["decision"].search(each)]


def _can_be_stored(sentence: str) -> bool:
    """One that is refused would stop the rest from being stored."""
    # Imported late, as hooks start without the Markdown parser.
    from scrubjay.notes.fact_changes import read_statement

    try:
        read_statement(sentence, None)
    except NoteError:
        return False
    return True


def _statements(text: str) -> Iterator[tuple[str, str]]:
    for sentence, is_told in _assertions(text):
        category = next((name for name, rule in _CATEGORIES.items() if rule.search(sentence)), None)
        if (category or is_told) and mask(sentence) == sentence and _can_be_stored(sentence):
            yield category or "fact", _capitalised(sentence)


def _assertions(text: str) -> Iterator[tuple[str, bool]]:
    """Each with whether the speaker said to keep it."""
    for typed in _SENTENCE_END.split(_NOT_SAID.sub("\n", text)):
        sentence = _OPENING.sub("", " ".join(typed.replace("**", "").split())).rstrip(".! ")
        sentence, is_told = _TOLD_TO_KEEP.subn("", sentence)
        if len(sentence.split()) < _FEWEST_WORDS or len(sentence) > _MOST_CHARACTERS:
            continue
        if not (_NOT_ASSERTED.search(sentence) or _POINTS_BACK.search(sentence)):
            yield sentence, bool(is_told)


def _capitalised(sentence: str) -> str:
    return _LOWER_CASE_WORD.sub(lambda word: word[0].capitalize(), sentence)
