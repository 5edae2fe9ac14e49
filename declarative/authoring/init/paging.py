"""Follows a `next` rule to a list's third page, to see that it leads on to new items of the same kind."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from declarative.authoring.infer.doubts import Doubt
from declarative.authoring.infer.lists.later_pages import are_of_a_kind, contents, widened
from declarative.authoring.infer.lists.next_link import next_link
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.fetching import format_of, outline
from declarative.client.client import Client, FetchError
from declarative.definition.model import Each, LinkRule, Next, PageType
from rubberneck.model import Request, Response
from rubberneck.web import urls

_PAGES_READ = 3
_MOST_REQUESTS = 12
_NO_SUCH_PAGE = (400, 404, 410, 422)
_NUMBER = re.compile(r"([0-9]{1,18})")


@dataclass(frozen=True)
class Trail:
    """The pages that a rule led through, beginning with the first. It `is_whole` if the list ended there.

    It `overruns` if the last page has a link to a copy of itself, which a run would read too.
    `fault` says why the rule is no good. Its id is `next-finds-nothing`, `next-fails`, `next-other-kind`,
    `next-nothing-new`, `next-leads-back` or `next-ends-early`, and `page` is the number of the page that showed it.
    """

    rule: Next
    pages: Sequence[Outline]
    is_whole: bool = False
    overruns: bool = False
    fault: Doubt | None = None

    @property
    def is_long(self) -> bool:
        return self.fault is None and len(self.pages) == _PAGES_READ


class NextCheck:
    """Tries rules on the list that a page type's `each` finds on `first`. No page is fetched twice."""

    def __init__(self, client: Client, first: Outline, page_type: PageType, *, locale: str | None = None) -> None:
        assert page_type.each
        self._client = client
        self._first = first
        self._each = page_type.each
        self._page_type = replace(page_type, details=(), follow=(), total=None)
        self._locale = locale
        self._answers: dict[str, Outline | FetchError] = {}

    def follow(self, rule: Next) -> Trail:
        """Follow one rule as a run would, for up to two more pages."""
        pages = [self._first]
        while len(pages) < _PAGES_READ:
            request = self._request_after(pages, rule)
            if request is None:
                return self._ended(rule, pages)
            page = self._fetch(request)
            if isinstance(page, FetchError):
                if len(pages) > 1 and page.response and page.response.status in (404, 410):
                    return Trail(rule, pages, is_whole=True)
                fault = Doubt("next-fails", page=len(pages) + 1, url=request.url, error=str(page))
                return Trail(rule, pages, fault=fault)
            if fault_id := self._fault_of(page, pages, rule):
                if self._is_past_the_end(page, pages, rule):
                    overruns = not rule.param and bool(contents(page, self._each))
                    return Trail(rule, pages, is_whole=True, overruns=overruns)
                return Trail(rule, pages, fault=Doubt(fault_id, page=len(pages) + 1, url=request.url))
            pages.append(page)
        if self._request_after(pages, rule) is None:
            return self._ended(rule, pages)
        return Trail(rule, pages)

    def best(self, rules: Iterable[Next], guesses: Iterable[Next] = ()) -> Trail | None:
        """Give the first trail that reaches the third page, else the first sound one, else the first that failed.

        A guess is a rule that the page gives no sign of, so it is not reported if it fails.
        """
        trails = []
        for rule in rules:
            if len(self._answers) < _MOST_REQUESTS:
                trails.append(self.follow(rule))
                if trails[-1].is_long:
                    return trails[-1]
        sound = [trail for trail in trails if not trail.fault]
        # A link that leads on only once may be the one to the last page.
        if not sound or self._first.is_markup:
            for rule in guesses:
                trail = self.follow(rule)
                if trail.is_long:
                    return trail
                if not trail.fault:
                    sound.append(trail)
        return next(iter(sound + trails), None)

    def lacks_the_last_page(self, trail: Trail, count: int) -> bool:
        """Tell whether the page that would hold the last of so many items is missing, as where a search is capped.

        That can be asked only if the addresses count pages or items.
        """
        second, third = (page.response.request for page in trail.pages[1:])
        each = self._each_on(trail.pages)
        size = len(contents(trail.pages[1], each))
        url = _counted_on(second.url, third.url, steps=(1, size), times=math.ceil(count / size) - _PAGES_READ)
        if url is None or third.method != "GET":
            return False
        page = self._fetch(third.replace(url=url))
        if isinstance(page, FetchError):
            return page.response is not None and page.response.status in _NO_SUCH_PAGE
        return format_of(page.response) == format_of(self._first.response) and not contents(page, each)

    def _ended(self, rule: Next, pages: Sequence[Outline]) -> Trail:
        """Judge a rule that finds no way on from the last of these pages."""
        if len(pages) == 1:
            return Trail(rule, pages, fault=Doubt("next-finds-nothing", page=1))
        onward = self._plain_rule(pages)
        request = self._request_after(pages, onward) if onward else None
        if onward and request:
            page = self._fetch(request)
            if isinstance(page, Outline) and not self._fault_of(page, pages, onward):
                return Trail(rule, pages, fault=Doubt("next-ends-early", page=len(pages)))
        return Trail(rule, pages, is_whole=True)

    def _fault_of(self, page: Outline, earlier: Sequence[Outline], rule: Next) -> str | None:
        if format_of(page.response) != format_of(self._first.response):
            return "next-other-kind"
        pages = [*earlier, page]
        each = self._each_on(pages)
        if not are_of_a_kind(self._first, page, each):
            return "next-other-kind"
        items = contents(page, each)
        new = set(items).difference(*(contents(before, each) for before in earlier))
        # Pinned items are on every page, and an advert may differ on each.
        is_full = len(items) == len(contents(earlier[-1], each))
        if not new or (is_full and len(new) * 3 < len(items)):
            return "next-nothing-new"
        return "next-leads-back" if self._comes_before(pages, rule) else None

    def _comes_before(self, pages: Sequence[Outline], rule: Next) -> bool:
        """Tell whether the last page's own next link is to the page that the rule came from."""
        onward = self._plain_rule(pages)
        if rule.param or not (onward and onward.rule.selection and rule.rule.selection):
            return False
        last = pages[-1].page
        targets = last.links(onward.rule.selection)
        came_from = urls.canonical(pages[-2].response.url)
        return came_from in map(urls.canonical, targets) and targets != last.links(rule.rule.selection)

    def _is_past_the_end(self, page: Outline, earlier: Sequence[Outline], rule: Next) -> bool:
        """Tell whether a page is what sites give after the last: an empty list, or the last page again."""
        if len(earlier) == 1 or format_of(page.response) != format_of(self._first.response):
            return False
        each = self._each_on([*earlier, page])
        items = contents(page, each)
        if rule.param:
            return not items or any(items == contents(before, each) for before in earlier)
        # An address that was read before is not fetched again by a run.
        is_known = urls.canonical(page.response.url) in (urls.canonical(before.response.url) for before in earlier)
        return not items or is_known or items == contents(earlier[-1], each)

    def _plain_rule(self, pages: Sequence[Outline]) -> Next | None:
        """Give the rule that the last page suggests by itself."""
        page = pages[-1]
        if not page.is_markup or self._each.selection.json is not None:
            return None
        link = next_link(page, set(page.select(self._each_on(pages).selection)))
        return Next(rule=LinkRule(selection=link)) if link else None

    def _each_on(self, pages: Sequence[Outline]) -> Each:
        key = (widened, self._each, *pages)
        if key not in self._first.memo:
            self._first.memo[key] = widened(self._each, pages)
        each: Each = self._first.memo[key]
        return each

    def _request_after(self, pages: Sequence[Outline], rule: Next) -> Request | None:
        page_type = replace(self._page_type, each=self._each_on(pages), next=rule)
        parsed = self._client.parse_as(pages[-1].response, page_type)
        return next((link.request for link in parsed.links if link.rule == "next"), None)

    def _fetch(self, request: Request) -> Outline | FetchError:
        key = request.fingerprint()
        if key not in self._answers:
            try:
                self._answers[key] = outline(self._client.get_request(request), self._locale)
            except FetchError as error:
                self._answers[key] = error
        return self._answers[key]


def _counted_on(earlier: str, later: str, *, steps: Sequence[int], times: int) -> str | None:
    """The address so many pages after `later`, if the two differ only in one number, and by one of these steps."""
    before, parts = _NUMBER.split(earlier), _NUMBER.split(later)
    if before[::2] != parts[::2] or times < 1:
        return None
    changed = [place for place, (old, new) in enumerate(zip(before, parts, strict=True)) if old != new]
    if len(changed) != 1:
        return None
    (place,) = changed
    step = int(parts[place]) - int(before[place])
    parts[place] = str(int(parts[place]) + step * times).zfill(len(parts[place]))
    return "".join(parts) if step in steps else None


def check_next(client: Client, response: Response, page_type: PageType, rule: Next) -> Doubt | None:
    """Say why a rule does not lead from a response of this client to new items of its kind, or None if it does."""
    return NextCheck(client, outline(response), page_type).follow(rule).fault
