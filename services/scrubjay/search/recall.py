"""bm_recall: the current passages that answer a question, each followed by what helps to read it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from scrubjay.notes.tokens import most_tokens
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.citing import Result
from scrubjay.search.companions import Companions, Passage
from scrubjay.search.confidence import confidence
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
_PATIENCE = 15


def recall(sources: Sources, request: pb.RecallRequest) -> pb.RecallResponse:
    with sources.inquiry(request.search) as inquiry:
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
    label, spent, matches, outdated = "none", 0, 0, ""
    for found, passage in _on_topic(ranking, companions):
        state = inquiry.standings.of(found.key).state(inquiry.days)
        if state != "current":
            outdated = outdated or state
            if not chosen and confidence(ranking.question, found) == "high":
                label = "outdated"
            continue
        own = confidence(ranking.question, found)
        if not chosen and label == "outdated" and own != "high":
            # The answer is known, and does not hold. What merely resembles it would mislead.
            continue
        if found.key in chosen or not repeats.is_new(passage.plain):
            continue
        label, matches = label if chosen else own, matches + 1
        helpers = [("neighbour", each) for each in companions.neighbours(passage)]
        if matches <= _WITH_LINKS:
            helpers += [("link", each) for each in companions.linked_facts(passage)]
        for via, each in [("match", passage), *helpers]:
            if each.key not in chosen and (via == "match" or repeats.is_new(each.plain)):
                place = Found(each.key, each.start_line, each.end_line, found.score)
                chosen[each.key] = Result(place, details=pb.Hit(via=via))
                spent += min(most_tokens(each.text) + _CITATION_TOKENS, budget // 2)
        if spent > _SPARE * budget:
            break
    hits = list(inquiry.citer.hits([*chosen.values()], ranking.question.words, inquiry.request))
    return pb.RecallResponse(found=inquiry.response(hits, label if hits else "none"), outdated=outdated)


def _on_topic(ranking: Ranking, companions: Companions) -> Iterator[tuple[Found, Passage]]:
    ranked, misses = islice(ranking, _MOST_RANKED), 0
    while batch := list(islice(ranked, _STEP)):
        passages = companions.passages([each.key for each in batch])
        for found in batch:
            misses = misses + 1 if confidence(ranking.question, found) == "none" else 0
            if misses >= _PATIENCE:
                return
            if not misses:
                yield found, passages[found.key]
