"""Why the items of a known page are missing, as far as that page and those that led to it tell."""

from typing import NamedTuple

from declarative.runs.health.edits import Edits
from declarative.runs.health.run_pages import RunPages
from declarative.spider.tally import Tally
from declarative.watch.comparison import Fate
from declarative.watch.pages import Page, Pages

_MOST_REMEMBERED = 10_000


class Trace(NamedTuple):
    """`place` is the page of this run where the items, or the way to them, should have been."""

    fate: Fate
    place: Page | None = None


class Tracer:
    """A run `is_cut_short` by a limit."""

    def __init__(self, now: RunPages, known: Pages, edits: Edits, *, is_cut_short: bool) -> None:
        self._now = now
        self._known = known
        self._edits = edits
        self._is_cut_short = is_cut_short
        # Of pages that were not asked for. Each of a long list would otherwise walk it back to its start.
        self._traces: dict[str, Trace] = {}

    def trace(self, earlier: Page | None) -> Trace:
        if earlier is None:
            return self._of_start()
        if page := self._now.counterpart(earlier):
            return Trace(self._on_page(page, earlier), page)
        way = {}
        trace = None
        while trace is None:
            way[earlier.id] = True
            parent = self._known.get(earlier.parent)
            if parent is None or parent.id in way:
                trace = self._of_start()
            elif page := self._now.counterpart(parent):
                trace = Trace(self._behind_page(page, parent, earlier), page)
            else:
                trace = self._traces.get(parent.id)
                earlier = parent
        if len(self._traces) > _MOST_REMEMBERED:
            self._traces.clear()
        self._traces |= dict.fromkeys(way, trace)
        return trace

    def _of_start(self) -> Trace:
        """Without an edit, its start URL was one that changes by itself, as with the date."""
        if self._edits.of_site("starts"):
            return Trace(Fate.EXCUSED)
        return Trace(Fate.UNREAD if self._is_cut_short else Fate.ABSENT)

    def _on_page(self, page: Page, earlier: Page) -> Fate:
        tally = page.tally
        types = (earlier.page_type, page.page_type)
        if fate := self._of_unread(page, earlier):
            return fate
        if self._edits.of_page("each", *types):
            return Fate.EXCUSED
        if page.is_list or tally.is_rightly_empty:
            return Fate.ABSENT
        if tally.dropped:
            return Fate.EXCUSED if self._edits.of_page("required", *types) else Fate.LOST
        if self._is_merged(page, earlier):
            return Fate.LOST
        return Fate.ABSENT if tally.items else Fate.HELD

    def _behind_page(self, page: Page, earlier: Page, child: Page) -> Fate:
        """The page was asked for, and the `child` to which it led was not."""
        edits = self._edits
        types = (earlier.page_type, page.page_type)
        if fate := self._of_unread(page, earlier):
            return fate
        if child.is_paged:
            is_edited = edits.of_page("next", *types) or (page.tally.is_limited and edits.of_page("limit", *types))
        elif page.role == "index":
            is_edited = edits.of_site("sitemaps")
        else:
            is_edited = edits.of_page("follow", *types) or edits.of_page("each", *types)
            is_edited |= bool(page.tally.filtered) and edits.of_page("where", *types)
        if is_edited or edits.of_site("reach"):
            return Fate.EXCUSED
        if self._is_cut_short:
            return Fate.UNREAD
        return Fate.HELD if page.tally.is_blank and not (page.is_list or page.alias) else Fate.ABSENT

    def _of_unread(self, page: Page, earlier: Page) -> Fate | None:
        """The fate of all that is on or behind a page that could not be read."""
        asked = self._now.asked(page)
        if page.is_lost:
            return Fate.HELD
        if page.alias and not page.is_list:
            return Fate.LOST if self._is_merged(page, earlier) else Fate.HELD
        if not (asked.was_read or page.alias):
            return Fate.UNREAD if self._is_cut_short else Fate.LOST
        if page.is_paged:
            return Fate.LOST if page.dead_end and self._is_promised(page, earlier) else None
        return Fate.LOST if page.dead_end == "dead" and asked.is_linked else None

    def _is_merged(self, page: Page, earlier: Page) -> bool:
        """Whether it now leads to the same page as another that was apart from it. Which of them is read is chance."""
        others = [self._now.resolved(page)] if page.alias else list(self._now.where("alias = ? LIMIT 2", page.id))
        known = (self._known.resolved(self._known.counterpart(other)) for other in others if other)
        own = self._known.resolved(earlier) or earlier
        return any(other and other.id != own.id for other in known)

    def is_newly_broken(self, page: Page) -> bool:
        """Whether it is a later page of a list that is linked to, and gives nothing for the first time."""
        if not page.is_paged or page.next or page.has_its_own or page.tally.is_rightly_empty:
            return False
        earlier = self._known.counterpart(page)
        return (earlier is None or earlier.has_its_own) and self._is_promised(page, earlier)

    def _is_promised(self, page: Page, earlier: Page | None) -> bool:
        """Whether the page before says that this later page of a list is there."""
        if (before := self._now.get(page.parent)) is None:
            return False
        second = self._now.asked(before).second
        return _links_on(second if second and second.gave else before.tally) and not self._is_usual_end(page, earlier)

    def _is_usual_end(self, page: Page, earlier: Page | None) -> bool:
        """Some lists always link on to one page too many."""
        first = self._now.get(page.list)
        known = earlier or (first and self._known.resolved(self._known.counterpart(first)))
        end = known and next(self._known.of_list(known.list, backwards=True), None)
        if not end or (earlier and end.id == earlier.id) or end.has_its_own:
            return False
        before = self._known.get(end.parent)
        return before is not None and _links_on(before.tally)


def _links_on(tally: Tally) -> bool:
    return bool(tally.next) and not tally.is_next_unlinked
