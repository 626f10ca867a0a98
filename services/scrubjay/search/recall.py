"""bm_recall: the current passages that answer a question, each followed by what helps to read it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import islice

from scrubjay.notes.tokens import most_tokens
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.citing import Result
from scrubjay.search.companions import Companions, Passage
from scrubjay.search.confidence import confidence
from scrubjay.search.entries import file_of
from scrubjay.search.inquiry import Inquiry, Sources
from scrubjay.search.narrowing import Narrowed
from scrubjay.search.ranking import Found, Ranking
from scrubjay.search.repeats import Repeats

# What a citation adds to a passage, at the least.
_CITATION_TOKENS = 10
# More than the budget is sent, since a long passage may have to give way to shorter ones.
_SPARE = 1.2
_MOST_RANKED = 600
_STEP = 20
# The best few matches bring the facts that they link to.
_WITH_LINKS = 3
# After this many in a row that are beside the point, the rest are too.
_PATIENCE = 10
# A little below search's bound. Search shows its closest passages anyway, and recall would show nothing.
_ON_TOPIC = 0.58
_NEARLY = 0.6


def recall(sources: Sources, request: pb.RecallRequest) -> pb.RecallResponse:
    # Whether a passage is on the topic depends on its note's vector, which comes last.
    with sources.inquiry(request.search, settled=True) as inquiry:
        narrowed = inquiry.narrow(only_dated=False)
        ranking = narrowed and inquiry.rank(narrowed)
        if narrowed and ranking:
            response = _gather(inquiry, narrowed, ranking, request.max_tokens)
        else:
            response = pb.RecallResponse(found=inquiry.response([], "none"))
    inquiry.trail.answered("hybrid", response.found)
    return response


def _gather(inquiry: Inquiry, narrowed: Narrowed, ranking: Ranking, budget: int) -> pb.RecallResponse:
    companions, repeats = Companions(inquiry, narrowed, ranking.question), Repeats()
    chosen: dict[str, Result] = {}
    labels, outdated, spent = list[str](), list[tuple[str, str]](), 0
    for found, label, passage in _on_topic(inquiry.with_images(ranking, narrowed), companions):
        if (state := inquiry.standings.of(found.key).state(inquiry.days)) != "current":
            outdated.append((state, label))
            continue
        # When the answer is known and does not hold, what merely resembles it would mislead.
        if not chosen and label != "high" and any(each == "high" for _, each in outdated):
            continue
        if found.key in chosen or not repeats.is_new(file_of(passage.key), passage.plain):
            continue
        labels.append("high" if label == "high" else "low")
        helpers = [("neighbour", each) for each in companions.neighbours(passage)]
        if len(labels) <= _WITH_LINKS:
            helpers += [("link", each) for each in companions.linked_facts(passage)]
        for via, each in [("match", passage), *helpers]:
            if each.key not in chosen and (via == "match" or repeats.is_new(file_of(each.key), each.plain)):
                place = Found(each.key, each.start_line, each.end_line, found.score)
                chosen[each.key] = Result(place, details=pb.Hit(via=via))
                spent += min(most_tokens(each.text) + _CITATION_TOKENS, budget // 2)
        if spent > _SPARE * budget:
            break
    hits = list(inquiry.citer.hits([*chosen.values()], ranking.question.words, inquiry.request))
    found_now = inquiry.response(hits, labels[0] if hits else "none")
    return pb.RecallResponse(found=found_now, outdated=outdated[0][0] if outdated else "")


def _on_topic(ranking: Iterable[Found], companions: Companions) -> Iterator[tuple[Found, str, Passage]]:
    """From the first passage that is on the topic: those that are too, or that score nearly as well."""
    ranked, misses, floor = islice(ranking, _MOST_RANKED), 0, math.inf
    while batch := list(islice(ranked, _STEP)):
        passages = companions.passages([each.key for each in batch])
        for found in batch:
            label = confidence(companions.question, found, _ON_TOPIC)
            if label != "none" or found.score >= floor:
                misses, floor = 0, _NEARLY * found.score if floor == math.inf else floor
                yield found, label, passages[found.key]
            elif (misses := misses + 1) >= _PATIENCE:
                return
