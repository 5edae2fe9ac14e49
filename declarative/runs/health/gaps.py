"""Gaps: the list pages that a run has lost, and with them all that they lead to."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property

from declarative.runs.findings import Finding
from declarative.runs.health.edits import Edits
from declarative.runs.health.run_pages import Asked, RunPages
from declarative.spider import looks, paging, shapes
from declarative.spider.tally import Tally
from declarative.watch.pages import Page, Pages
from declarative.watch.store import WatchStore

# A page has another layout if it has under this share of the tags and classes of one that has enough to go by.
_ALIKE = 1 / 3
_ENOUGH_TO_GO_BY = 5
_ENOUGH_IN_A_WHOLE_PAGE = 2
# What the items of so many of the latest pages share is what makes an item.
_MODELS = 5


@dataclass(frozen=True, slots=True)
class Gap:
    """One that `is_of_list` is nobody's in particular, and stands at the list's first page."""

    page: Page
    reason: Finding
    is_of_list: bool = False

    @property
    def finding(self) -> Finding:
        return Finding(self.reason.id, url=self.page.url, **self.reason.facts)


class GapFinder:
    """Holds each list page to the others of its run, and to the `known` one. A run `is_cut_short` by a limit.

    The pages of the types `only_news` were asked for what is new since the last run.
    """

    def __init__(
        self,
        store: WatchStore,
        now: RunPages,
        known: Pages,
        edits: Edits,
        only_news: Container[str],
        *,
        is_cut_short: bool,
    ) -> None:
        self._only_news = only_news
        self._store = store
        self._now = now
        self._known = known
        self._edits = edits
        self._is_cut_short = is_cut_short

    def find(self) -> Iterator[Gap]:
        for page in self._now.where("list IS NOT NULL ORDER BY request"):
            if reason := self._reason(page, self._now.asked(page)):
                yield Gap(page, reason)

    def _reason(self, page: Page, asked: Asked) -> Finding | None:
        now = page.tally
        if asked.failure:
            return Finding("page-failed", reason=asked.failure)
        if now.is_rightly_empty or (self._is_cut_short and not asked.was_read):
            return None
        if now.dead and page.role == "index":
            return Finding("page-dead", status=now.dead)
        if now.is_endless:
            return Finding("list-endless", pages=paging.MOST_EMPTY)
        earlier = self._known.resolved(self._known.counterpart(page))
        loss = self._not_quiet(page) if page.page_type in self._only_news else self._compared(page, earlier)
        reason = loss or self._cut(page, earlier) or self._stray(page)
        return reason or (Finding("list-goes-on") if asked.ahead and not page.next else None)

    # Against the other pages of the run

    def _cut(self, page: Page, earlier: Page | None) -> Finding | None:
        closing = page.tally.closing
        if closing in ("closed", "") or (earlier and earlier.tally.closing == closing and not earlier.is_lost):
            return None
        # A later page may be a bare fragment, and so may what a site sends past the end.
        if closing == "fragment" and (page.tally.gave or self._is_blind(page) or self._is_past_its_range(page)):
            return None
        was_closed = earlier is not None and earlier.tally.closing == "closed"
        return Finding("page-cut") if was_closed or page.page_type in self._types_that_close else None

    @cached_property
    def _types_that_close(self) -> set[str]:
        sql = "SELECT DISTINCT page_type FROM run_pages WHERE list NOT NULL AND json_extract(tally, '$.closing') = ?"
        return {name for (name,) in self._store.execute(sql, ("closed",))}

    def _stray(self, page: Page) -> Finding | None:
        onward = page.tally.onward
        if (
            onward is None
            or self._is_cut_short
            or page.tally.is_limited
            or looks.address_checksum(onward) in self._read
        ):
            return None
        following = self._now.get(page.next)
        if following and following.list == page.list and following.number > page.number and not following.alias:
            tally = following.tally
            if tally.gave and _has_kept(tally, page.tally) and tally.content not in self._contents_before(following):
                return None
        return Finding("next-strayed", target=onward)

    @cached_property
    def _read(self) -> set[int]:
        urls = self._store.execute("SELECT url FROM run_pages WHERE list IS NOT NULL")
        return {looks.address_checksum(url) for (url,) in urls}

    def _contents_before(self, page: Page) -> set[str | None]:
        return {other.tally.content for other in self._now.where("list = ? AND number < ?", page.list, page.number)}

    # Against what is known

    def _compared(self, page: Page, earlier: Page | None) -> Finding | None:
        now = page.tally
        if self._is_blind(page) and not now.gave:
            return None if page.alias or now.is_repeat or page.next else self._odd_ending(page)
        if not (earlier and earlier.tally.gave):
            return None
        loss = self._merger(page, earlier) if page.alias else self._loss(page, earlier)
        if loss and self._may_have_gone(page, earlier):
            is_alike = now.gave or self._has_kept_its_looks(page, earlier) or self._ends_as_before(page, earlier)
            return None if is_alike else loss
        return loss or self._lost_next(page, earlier) or self._stuck(page, earlier)

    def _not_quiet(self, page: Page) -> Finding | None:
        """Why a page that may rightly be empty is not just that. Its address is new, so others of its type stand in."""
        now = page.tally
        if page.alias or now.is_repeat or page.role == "index":
            return None
        gave = "(json_extract(tally, '$.items') OR json_extract(tally, '$.links'))"
        of_type = "page_type = ? AND NOT is_lost AND alias IS NULL"
        full = next(self._known.where(f"{of_type} AND {gave} LIMIT 1", page.page_type), None)
        lost = Finding("items-lost", before=full.tally.items, title=now.title) if full else None
        if now.gave:
            is_usual = full is not None and 2 * len(full.tally.dropped) >= full.tally.items
            return lost if len(now.dropped) == now.items > 1 and not is_usual else None
        if self._is_blind(page):
            ends = [
                end.tally for end in self._known.where(f"{of_type} AND is_paged AND NOT {gave} LIMIT 1", page.page_type)
            ]
            if all((end.dead, end.lacks_list) == (now.dead, now.lacks_list) and _is_like(now, end) for end in ends):
                return None
        if now.dead:
            return Finding("page-dead", status=now.dead)
        if now.lacks_list:
            return Finding("list-missing")
        says_when_empty = self._now.rules_of(page.page_type).empty is not None and not page.is_paged
        if full and (says_when_empty or not _has_kept(now, full.tally, least=1)):
            return lost
        return Finding("items-unmatched") if self._shows_items(page) else None

    def _shows_items(self, page: Page) -> bool:
        """Whether a page where `each` finds nothing has more on it than the latest one had around its items."""

        def latest(shape: str) -> list[Tally]:
            having = f"page_type = ? AND NOT is_lost AND json_extract(tally, '$.{shape}') NOT NULL"
            found = self._known.where(f"{having} ORDER BY rowid DESC LIMIT ?", page.page_type, _MODELS)
            return [other.tally for other in found]

        around = latest("outer_shape")
        item = shapes.common(tally.item_shape for tally in latest("item_shape"))
        return bool(around) and shapes.shows_items(page.tally.outer_shape, around[0].outer_shape, item)

    def _loss(self, page: Page, earlier: Page) -> Finding | None:
        now = page.tally
        was = earlier.tally
        if now.dead:
            return Finding("page-dead", status=now.dead)
        rules = self._now.rules_of(page.page_type)
        types = (earlier.page_type, page.page_type)
        # Under another rule, a page that looks as it did, and leads on as it did, may rightly give nothing.
        is_intact = _has_kept(now, was, least=1) and not now.lacks_list and bool(page.next or not self._next(earlier))
        has_other_items = is_intact and self._edits.of_page("each", *types)
        if was.items and not now.items and not has_other_items:
            return Finding("items-lost", before=was.items, title=now.title)
        if page.role == "index":
            has_other_links = self._edits.of_site("sitemaps")
        else:
            has_other_links = has_other_items or (is_intact and self._edits.of_page("follow", *types))
        # Where a rule has `when`, a page that looks as it did may rightly give no link.
        is_choosy = now.filtered or (now.layout and _has_kept(now, was) and all(rule.when for rule in rules.follow))
        if was.links and not now.links and not (has_other_links or is_choosy):
            return Finding("links-lost", before=was.links, title=now.title)
        is_wanted = any(not rule.when for rule in rules.details) and not self._edits.of_page("detail", *types)
        has_items = now.items > now.filtered + len(now.dropped) and not (now.is_repeat or has_other_items)
        if is_wanted and was.details >= was.items > 0 and not now.details and has_items:
            return Finding("details-lost", before=was.details)
        return None

    def _merger(self, page: Page, earlier: Page) -> Finding | None:
        """Which of two ways to one page reads it is chance. It is a loss only if they were two pages before."""
        target = self._now.resolved(page)
        other = target and self._known.resolved(self._known.counterpart(target))
        return Finding("page-merged", target=other.url) if other and other.id != earlier.id else None

    def _lost_next(self, page: Page, earlier: Page) -> Finding | None:
        now = page.tally
        rule = self._now.rules_of(page.page_type).next
        if not rule or rule.condition or now.is_limited or now.is_stale or now.items < earlier.tally.items:
            return None
        if not isinstance(rule.max_pages, int | None) or self._edits.of_page("next", earlier.page_type, page.page_type):
            return None
        following = self._next(earlier)
        if following and not page.next and looks.address_checksum(following.url) in now.addresses:
            return Finding("next-lost", target=following.url)
        return None

    def _stuck(self, page: Page, earlier: Page) -> Finding | None:
        """A list that went on from here, and had a plain end, now ends by showing what it has shown."""
        now = page.tally
        following = self._now.get(page.next)
        if not (now.is_repeat or now.is_stale) or (following and following.number > page.number):
            return None
        end = next(self._known.of_list(earlier.list, backwards=True))
        ended_so = end.tally.is_repeat or end.tally.is_stale
        return Finding("page-repeated") if self._next(earlier) and not ended_so else None

    def _odd_ending(self, page: Page) -> Finding | None:
        """What is wrong with the end of a list that is asked for page after page until one gives nothing."""
        now = page.tally
        first = self._now.get(page.list)
        known_first = first and self._known.resolved(self._known.counterpart(first))
        if known_first is None or not known_first.is_list:
            return None
        end = next(self._known.of_list(known_first.list, backwards=True)).tally
        if now.dead:
            beyond = self._known.where("list = ? AND number > ?", known_first.list, page.number)
            later = sum(other.tally.gave for other in beyond)
            return Finding("page-dead", status=now.dead, pages_to_go=later) if later and not end.dead else None
        if now.lacks_list:
            return None if end.lacks_list else Finding("list-missing")
        has_no_model = end.gave or end.dead or end.is_repeat
        is_alike = self._has_kept_its_looks(page, known_first) if has_no_model else _is_like(now, end)
        return None if is_alike else Finding("odd-end", title=now.title)

    def _has_kept_its_looks(self, page: Page, earlier: Page) -> bool:
        """An answer with no markup, as after a script's crash, is unlike any whole page."""
        now = page.tally
        is_bare = not (now.layout or now.dead or page.alias) and self._now.asked(page).was_read
        return _has_kept(now, earlier.tally) and not (is_bare and earlier.tally.closing == "closed")

    def _ends_as_before(self, page: Page, earlier: Page) -> bool:
        end = next(self._known.of_list(earlier.list, backwards=True), earlier)
        return not (end.tally.gave or end.tally.dead or end.is_lost) and _is_like(page.tally, end.tally)

    def _may_have_gone(self, page: Page, earlier: Page) -> bool:
        """Whether the page was at the end of its list, which is where lists shrink."""
        return not self._next(earlier) if page.is_paged else self._is_past_its_range(page)

    def _is_past_its_range(self, page: Page) -> bool:
        places = self._store.execute("SELECT range, place FROM places WHERE page = ?", (page.id,)).fetchall()
        return any(self._ends_of_ranges.get(key, place) < place for key, place in places)

    @cached_property
    def _ends_of_ranges(self) -> dict[str, int]:
        """How far into each `for` range there are pages that give anything."""
        gave = "json_extract(tally, '$.items') OR json_extract(tally, '$.links')"
        sql = f"SELECT range, max(place) FROM places JOIN run_pages ON id = page WHERE {gave} GROUP BY range"
        return dict(self._store.execute(sql))

    def _is_blind(self, page: Page) -> bool:
        rule = self._now.rules_of(page.page_type).next
        return bool(page.is_paged and rule and paging.is_blind(rule))

    def _next(self, earlier: Page) -> Page | None:
        """The known page after this one, if it gave anything and was no way back."""
        page = self._known.resolved(self._known.get(earlier.next))
        is_back = page is not None and page.list == earlier.list and page.number <= earlier.number
        return page if page and page.has_its_own and not is_back else None


def _has_kept(now: Tally, earlier: Tally, least: int | None = None) -> bool:
    """A page that is gone, or is not HTML, has no layout to go by."""
    if least is None:
        least = _ENOUGH_IN_A_WHOLE_PAGE if earlier.closing == "closed" else _ENOUGH_TO_GO_BY
    if not now.layout or len(earlier.layout) < least:
        return True
    return len({*now.layout} & {*earlier.layout}) >= len(earlier.layout) * _ALIKE


def _is_like(page: Tally, other: Tally) -> bool:
    return len({*page.layout} & {*other.layout}) >= len({*page.layout, *other.layout}) * _ALIKE
