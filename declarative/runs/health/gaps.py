"""Gaps: the list pages that a run has lost, and with them all that they lead to."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from declarative.definition.model import Definition, Field, PageType
from declarative.definition.ranges import SpelledRange
from declarative.runs.findings import Finding
from declarative.runs.storage.digests import digest
from declarative.spider import paging
from declarative.spider.looks import address_checksum
from declarative.spider.route import Route
from declarative.spider.tally import Tally
from rubberneck.model import Request
from rubberneck.store import Outcome, Outcomes

# A page has another layout if it has under this share of the tags and classes of one that has enough to go by.
_ALIKE, _ENOUGH_TO_GO_BY = 1 / 3, 5
_VALUES: dict[type, type] = {range: int, SpelledRange: str}


@dataclass(frozen=True, slots=True)
class Gap:
    outcome: Outcome
    reason: Finding


class GapFinder:
    """`before` is of the baseline, if that is the same crawl. A run that `is_cut_short` has left pages unread."""

    def __init__(self, definition: Definition, now: Outcomes, before: Outcomes | None, *, is_cut_short: bool) -> None:
        self._definition = definition
        self._now = now
        self._before = before
        self._is_cut_short = is_cut_short

    def find(self) -> tuple[list[Gap], int]:
        """Gives the gaps, and how many list pages there are."""
        gaps = []
        pages = 0
        for outcome in self._list_pages():
            pages += 1
            if reason := self._reason(outcome):
                gaps.append(Gap(outcome, Finding(reason.id, url=outcome.request.url, **reason.facts)))
        return gaps, pages

    def _list_pages(self) -> Iterator[Outcome]:
        return self._now.of_pages([name for name, page in self._definition.pages.items() if page.is_list])

    def _page_type(self, request: Request) -> PageType:
        pages = self._definition.pages
        return pages.get(request.meta.get("page", "")) or next(iter(pages.values()))

    def _reason(self, outcome: Outcome) -> Finding | None:
        if outcome.failure:
            return Finding("page-failed", reason=outcome.failure)
        request = outcome.request
        now = _tally(self._now, outcome)
        if now.is_rightly_empty or (self._is_cut_short and not Tally.of(outcome.facts)):
            return None
        if now.dead and request.role == "index":
            return Finding("page-dead", status=now.dead)
        if self._before is None:
            return None
        earlier = self._earlier(request.fingerprint())
        was = _tally(self._before, earlier) if earlier else Tally()
        rule = self._page_type(request).next
        if rule and paging.is_blind(rule) and paging.PAGING in request.meta and not now.gave:
            return None if outcome.alias or now.is_repeat else self._odd_ending(outcome, now)
        if not (earlier and was.gave):
            return None
        loss = self._merger(outcome, earlier) if outcome.alias else self._loss(outcome, now, was)
        if loss and self._may_have_gone(request, was) and (now.gave or _has_kept(now.layout, was.layout)):
            return None
        return loss or self._lost_next(request, now, was)

    def _loss(self, outcome: Outcome, now: Tally, was: Tally) -> Finding | None:
        if now.dead:
            return Finding("page-dead", status=now.dead)
        if was.items and not now.items:
            return Finding("items-lost", before=was.items, title=now.title)
        # Where a rule has `when`, a page that looks as it did may rightly give no link.
        page = self._page_type(outcome.request)
        has_changed = not (now.layout and _has_kept(now.layout, was.layout))
        if was.links and not now.links and (has_changed or not all(rule.when for rule in page.follow)):
            return Finding("links-lost", before=was.links, title=now.title)
        is_wanted = any(not rule.when for rule in page.details)
        if is_wanted and was.details >= was.items > 0 and not now.details and self._now.item_count(outcome):
            return Finding("details-lost", before=was.details)
        return None

    def _merger(self, outcome: Outcome, earlier: Outcome) -> Finding | None:
        """Which of two ways to one page reads it is chance. It is a loss only if they were two pages before."""
        target = _resolved(self._now, outcome)
        other = target and self._earlier(target.request.fingerprint())
        return Finding("page-merged", target=other.request.url) if other and other.id != earlier.id else None

    def _lost_next(self, request: Request, now: Tally, was: Tally) -> Finding | None:
        rule = self._page_type(request).next
        if not rule or rule.condition or rule.rule.when or isinstance(rule.max_pages, Field) or now.items < was.items:
            return None
        if (following := self._giving(was.next)) and address_checksum(following.request.url) in now.addresses:
            return Finding("next-lost", target=following.request.url)
        return None

    def _odd_ending(self, outcome: Outcome, now: Tally) -> Finding | None:
        """What is wrong with the end of a list that is asked for page after page until one gives nothing."""
        state = outcome.request.meta[paging.PAGING]
        if not (chain := self._earlier_chain(state.get("first"))):
            return None
        end = chain[-1]
        if now.dead:
            later = sum(tally.gave for tally in chain[state["number"] :])
            return Finding("page-dead", status=now.dead, pages_to_go=later) if later and not end.dead else None
        if now.lacks_list:
            return None if end.lacks_list else Finding("list-missing")
        is_alike = (
            _has_kept(now.layout, chain[0].layout) if end.gave or end.dead or end.is_repeat else _is_like(now, end)
        )
        return None if is_alike else Finding("odd-end", title=now.title)

    def _earlier_chain(self, fingerprint: str | None) -> list[Tally]:
        chain: dict[int, Tally] = {}
        while (page := self._earlier(fingerprint)) and page.id not in chain and (tally := Tally.of(page.facts)):
            chain[page.id], fingerprint = tally, tally.next
        return list(chain.values())

    def _may_have_gone(self, request: Request, was: Tally) -> bool:
        """Whether the page was at the end of its list, which is where lists shrink."""
        if paging.PAGING in request.meta:
            return not self._giving(was.next)
        return any(self._ends_of_ranges.get(key, place) < place for key, place in self._places_in_ranges(request))

    @cached_property
    def _ends_of_ranges(self) -> dict[str, int]:
        """How far into each `for` range there are pages that give anything."""
        ends: dict[str, int] = {}
        for outcome in self._list_pages():
            if not outcome.alias and _tally(self._now, outcome).gave:
                for key, place in self._places_in_ranges(outcome.request):
                    ends[key] = max(place, ends.get(key, place))
        return ends

    def _places_in_ranges(self, request: Request) -> Iterator[tuple[str, int]]:
        """Each range is told apart by the values of the other loops."""
        loops = Route.of(request.meta).loops if request.referer is None and request.role == "page" else {}
        for index, start in enumerate(self._definition.start_urls):
            if start.to != request.meta.get("page"):
                continue
            for name, choices in start.loops.items():
                value = loops.get(name)
                if type(value) is _VALUES.get(type(choices)) and value in choices:
                    yield digest([index, name, {**loops, name: None}]), choices.index(value)

    def _earlier(self, fingerprint: str | None) -> Outcome | None:
        if not (fingerprint and self._before):
            return None
        return _resolved(self._before, self._before.find(fingerprint))

    def _giving(self, fingerprint: str | None) -> Outcome | None:
        """The page of the baseline, if it gave anything."""
        page = self._earlier(fingerprint)
        return page if page and self._before and _tally(self._before, page).gave else None


def _resolved(outcomes: Outcomes, outcome: Outcome | None) -> Outcome | None:
    while outcome and outcome.alias:
        outcome = outcomes.get(outcome.alias)
    return outcome


def _tally(outcomes: Outcomes, outcome: Outcome) -> Tally:
    """The page's tally or, if none was taken, a count of what the page left in the store."""
    if tally := Tally.of(outcome.facts):
        return tally
    links = [link for link in outcomes.links(outcome) if not link.is_part]
    following = [link.fingerprint() for link in links if paging.PAGING in link.meta]
    return Tally(
        items=outcomes.item_count(outcome), links=len(links) - len(following), next=next(iter(following), None)
    )


def _has_kept(layout: list[int], earlier: list[int]) -> bool:
    """A page that is gone, or is not HTML, has no layout to go by."""
    return not layout or len(earlier) < _ENOUGH_TO_GO_BY or len({*layout} & {*earlier}) >= len(earlier) * _ALIKE


def _is_like(page: Tally, other: Tally) -> bool:
    return len({*page.layout} & {*other.layout}) >= len({*page.layout, *other.layout}) * _ALIKE
