"""Writes what came of each work order into the store, and keeps the counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rubberneck.engine.leases import Leases
from rubberneck.engine.log import Log
from rubberneck.engine.review import Review
from rubberneck.engine.sieve import Gains, Sieve
from rubberneck.engine.stages import PIPELINE, SPIDER
from rubberneck.engine.work_order import Phase, WorkOrder, collect
from rubberneck.errors import as_request_error
from rubberneck.model import Failure, Item, Note, Request, Rereading
from rubberneck.model.stats import EngineStats
from rubberneck.store import codec
from rubberneck.store.items import Arrivals
from rubberneck.store.schema import ItemState, RequestState

_NOT_NEEDED = "not-needed"
_READ_TWICE = "a list page was read twice, as known items were missing"
_NOT_WHOLE = {
    ItemState.REPEAT: Note(kind="dropped", id="repeated-item", reason="the same as an earlier one", hint="unique"),
    ItemState.SURPLUS: Note(kind="dropped", id="past-max-items", reason="past the limit", hint="max_items"),
    ItemState.DROPPED: Note(kind="dropped", id="dropped-by-detail", reason="dropped by its detail page"),
}


@dataclass(frozen=True, slots=True)
class Limits:
    max_depth: int | None = None
    max_pages: int | None = None
    max_items: int | None = None


class ResultWriter:
    """The caller holds the store's lock, and commits only between calls, so an order is stored whole or not at all."""

    def __init__(
        self, leases: Leases, limits: Limits, log: Log, review: Review | None = None, sieve: Sieve | None = None
    ) -> None:
        self.review = review
        self.sieve = sieve
        self._is_reviewing = False
        self._leases = leases
        self._store = leases.store
        self._failed_before = self._store.requests.failed_before
        self._max_depth = limits.max_depth
        self._log = log
        self._store.items.limit = limits.max_items
        self.stats = EngineStats()
        self.pages = self._store.run_log.pages.total()  # earlier processes' too

    def start(self, requests: Sequence[Request]) -> bool:
        """Gives whether any was new."""
        before = self.stats.enqueued
        self._admit(requests, self._store.requests.unlinked)
        return self.stats.enqueued > before

    def reread(self, requests: Sequence[Request]) -> bool:
        """Admit second looks, each in the place of its page in site order. Gives whether any was new."""
        is_any_new = False
        for request, (request_id, is_new) in zip(requests, self._leases.admit(requests), strict=True):
            if is_new and (look := Rereading.of(request)):
                self._store.requests.link_first(look.first, request_id)
                is_any_new = True
        self._is_reviewing |= is_any_new
        return is_any_new

    def store(self, order: WorkOrder) -> list[Item]:
        """Store an order's links and items. Gives the items that are now whole, for the pipeline."""
        assert order.id is not None
        if self.sieve and order.read and not order.failure:
            self._sift(order, self.sieve)
        if self.review:
            self._apply_review(order, self.review)
        links: list[int] = []
        earlier: list[int] = []
        if order.id in self._failed_before:
            self._failed_before.discard(order.id)
            stage, _ = self._store.run_log.failure(order.id)
            self._store.run_log.forget_failure(order.id)
            self._store.items.forget(order.id, redeliver=stage == PIPELINE)
            self._store.requests.forget_facts(order.id)
            earlier = self._store.requests.links(order.id)
        arrivals = Arrivals()
        try:
            part = self._store_findings(order, links, arrivals)
        except TypeError as error:
            order.failure = order.failure or Failure(order.request, error, SPIDER)
            part = None
        if links or earlier or part is not None:
            self._store.requests.set_result(order.id, links + earlier, part)
        if order.facts and self._store.path:
            self._store.requests.set_facts(order.id, order.facts)
        order.reach(Phase.STORED)
        if order.request.is_part:
            self._store.requests.set_state(order.id, RequestState.STORED)
            if order.request.is_list_part:
                self._store.items.pass_on(order.id)
            self._store.items.complete(order.id, arrivals)
        self._count(order, arrivals)
        return arrivals.whole + [item for item in order.unkept or () if not item.parts]

    def await_pipeline(self, order: WorkOrder) -> None:
        """If the process dies now, the order's items go to the pipeline at the next start."""
        assert order.id is not None
        self._store.requests.set_state(order.id, RequestState.STORED)
        if order.failure:
            self._store.run_log.fail(order.id, order.request.url, PIPELINE, as_request_error(order.failure.exception))

    def close(self, order: WorkOrder) -> None:
        assert order.id is not None
        for note in order.notes:
            self.note(note)
        collect(self.stats.collected, order.payload)
        self.stats.processed += order.processed
        if failure := order.failure:
            self.stats.failed += 1
            if order.counted:
                # A later try counts it again.
                self._store.run_log.count_page(order.request.purpose, -1)
            self._store.run_log.fail(order.id, order.request.url, failure.stage, as_request_error(failure.exception))
            self._leases.finish(order.id, order.request, RequestState.FAILED, failure.exception)
        else:
            self.stats.done += 1
            self._leases.finish(order.id, order.request, RequestState.DONE)
        self._log.ended(order)

    def skip(self, request_id: int, request: Request, note: Note) -> None:
        self._leases.finish(request_id, request, RequestState.SKIPPED)
        self.note(note)

    def leave_failed(self, request_id: int, request: Request) -> tuple[WorkOrder, list[Item]]:
        """Past a limit, a request that failed before stays failed. Gives the items that have waited for it since."""
        stage, error = self._store.run_log.failure(request_id)
        order = WorkOrder(request_id, request, failure=Failure(request, error, stage), phase=Phase.STORED)
        self._leases.finish(request_id, request, RequestState.FAILED)
        arrivals = Arrivals()
        self._store.items.complete(request_id, arrivals)
        self._count(order, arrivals)
        return order, arrivals.whole

    def undelivered(self) -> Iterator[tuple[WorkOrder, list[Item]]]:
        """The orders that an earlier process stored, with the items that its pipeline may not have taken."""
        requests = self._store.requests.undelivered()
        items = self._store.items.made_whole_by([request_id for request_id, _ in requests])
        for request_id, request in requests:
            counted = is_page(request) and (request.role == "page" or self._store.requests.has_part(request_id))
            yield WorkOrder(request_id, request, phase=Phase.STORED, counted=counted), items[request_id]

    def end_at_max_items(self, pending: int) -> None:
        for request_id in self._failed_before:
            self._store.requests.set_state(request_id, RequestState.FAILED)
        self._store.run_log.forget_note(_NOT_NEEDED)
        if (count := pending - len(self._failed_before)) > 0:
            self.note(
                Note(
                    kind="skipped",
                    id=_NOT_NEEDED,
                    reason="not needed for the limit of items",
                    hint="max_items",
                    count=count,
                )
            )

    def note(self, note: Note) -> None:
        self._store.run_log.note(note)
        self._log.note(note)
        if note.kind in ("skipped", "dead"):
            self.stats.skipped[note.reason] += note.count
        elif note.kind == "dropped":
            self.stats.dropped[note.reason] += note.count

    def _sift(self, order: WorkOrder, sieve: Sieve) -> None:
        """An item that JSON cannot hold fails its page, as it does without a sieve."""
        try:
            order.take(sieve.sift(order.request, Gains(order.items, order.links, order.facts)))
        except TypeError as error:
            order.failure = Failure(order.request, error, SPIDER)
            order.items = []

    def _apply_review(self, order: WorkOrder, review: Review) -> None:
        """A second look adds only what is wanted. Its notes were made at the first, and its failure loses nothing."""
        request = order.request
        is_second_look = Rereading.of(request) is not None
        if is_second_look:
            order.notes.clear()
            order.failure = order.unkept = None
            self._store.run_log.note(Note(kind="notice", id="read-twice", reason=_READ_TWICE, url=request.url))
        if (is_second_look or self._is_reviewing) and not request.is_part:
            order.items = [item for item in order.items if review.keeps(request, item)]

    def _store_findings(self, order: WorkOrder, links: list[int], arrivals: Arrivals) -> Any:
        """Gives the order's part. Raises TypeError, before any item is stored, for what JSON cannot hold."""
        assert order.id is not None
        items = order.items
        is_detail = order.request.role == "detail" and order.read and not order.failure
        # Parts come first, since what lies behind an item is before the page's other links in site order.
        requests = [part.request for item in items for part in item.parts]
        part_count = len(requests)
        requests += self._within_depth(order)
        self._admit(requests, links)
        part_ids = iter(links)
        stored = [_stored(item, [next(part_ids) for _ in item.parts]) for item in items]
        part: Any = order.saved
        if is_detail and order.request.is_list_part:
            onward = zip(requests[part_count:], part_ids, strict=True)
            rest = next((link for request, link in onward if request.is_list_part), None)
            return codec.plain({"entries": stored, "rest": rest})
        if is_detail:
            part = codec.plain(stored[0]) if items else False
            items = items[1:]
            stored = stored[1:]
        keep = self._store.path is not None
        texts = [codec.dumps(entry) if keep or "parts" in entry or "identity" in entry else None for entry in stored]
        for item, text in zip(items, texts, strict=True):
            self._store.items.add(order.id, item, text, arrivals)
        return part

    def _within_depth(self, order: WorkOrder) -> list[Request]:
        if self._max_depth is None:
            return order.links
        kept = [link for link in order.links if link.is_list_part or (link.depth or 0) <= self._max_depth]
        if deep := [link.url for link in order.links if not link.is_list_part and (link.depth or 0) > self._max_depth]:
            order.notes.append(
                Note(kind="skipped", id="too-deep", reason="too deep", url=deep[0], hint="max_depth", count=len(deep))
            )
        return kept

    def _admit(self, requests: Sequence[Request], ids: list[int]) -> None:
        for request_id, is_new in self._leases.admit(requests):
            ids.append(request_id)
            self.stats.enqueued += is_new
            self.stats.filtered += not is_new

    def _count(self, order: WorkOrder, arrivals: Arrivals) -> None:
        url = order.request.url
        self.stats.items += len(arrivals.whole)
        for state, count in arrivals.others.items():
            if state in _NOT_WHOLE:
                order.notes.append(replace(_NOT_WHOLE[state], url=url, count=count))
        if order.unkept:
            reason = "found on a page that then failed"
            order.notes.append(Note(kind="dropped", id="page-failed", reason=reason, url=url, count=len(order.unkept)))
        if order.read and not order.failure and is_page(order.request):
            self._store.run_log.count_page(order.request.purpose, 1)
            order.counted = True
            self.pages += 1
            self.stats.pages += 1


def is_page(request: Request) -> bool:
    """Whether it counts towards `max_pages`."""
    return request.role in ("page", "detail") and not (request.trail and Rereading.of(request))


def _stored(item: Item, part_ids: list[int]) -> dict[str, Any]:
    stored: dict[str, Any] = {"data": item.data}
    if item.type is not None:
        stored["type"] = item.type
    if item.identity:
        stored["identity"] = item.identity
    if item.unreadable:
        stored["unreadable"] = item.unreadable
    if item.memo:
        stored["memo"] = item.memo
    if part_ids:
        stored["parts"] = [(part_id, part.place) for part_id, part in zip(part_ids, item.parts, strict=True)]
    return stored
