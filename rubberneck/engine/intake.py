"""Where new work comes from: start requests and leases, within the limits."""

from rubberneck.engine.feeder import Feeder
from rubberneck.engine.leases import Leases
from rubberneck.engine.messages import Stop
from rubberneck.engine.results import ResultWriter
from rubberneck.engine.router import Router
from rubberneck.engine.stages import is_well_formed
from rubberneck.errors import as_request_error
from rubberneck.model import EngineEvent, Failure, Note, Request

# Start requests are read until so many are pending; and further while the hosts of all those are busy.
_LOOK_AHEAD = 1000
_FAR_AHEAD = 100_000


class Intake:
    """`error` is what `start_requests` raised, if anything."""

    def __init__(
        self, leases: Leases, feeder: Feeder, router: Router, results: ResultWriter, max_pages: int | None
    ) -> None:
        self._leases = leases
        self._feeder = feeder
        self._router = router
        self._results = results
        self._max_pages = max_pages
        self.error: BaseException | None = None
        self.cut_short = False

    @property
    def exhausted(self) -> bool:
        """Whether no more start requests will come."""
        return self._feeder.exhausted or self.is_at_max_pages

    @property
    def is_at_max_pages(self) -> bool:
        return self._max_pages is not None and self._results.pages >= self._max_pages

    def feed(self, *, starved: bool) -> bool:
        """Admit some start requests, if they are wanted and ready."""
        wanted = self._leases.pending < (_FAR_AHEAD if starved else _LOOK_AHEAD)
        if not (wanted and self._feeder.ready) or self.is_at_max_pages:
            return False
        requests = []
        for value in self._feeder.take():
            if isinstance(value, Request):
                requests.append(value.replace(depth=value.depth or 0, home=value.home or value.origin))
            elif isinstance(value, EngineEvent) and is_well_formed(value):
                self._router.event(value)
            elif isinstance(value, Failure):
                self._give_up(value.exception)
            else:
                self._give_up(TypeError(f"start_requests gave {value!r:.80}; it should give Request objects"))
        self._results.start(requests)
        return True

    def lease(self) -> bool:
        """Open the next work order, if there is one that may begin."""
        if self._max_pages is not None and self._results.pages < self._max_pages <= self._pages_at_most():
            return False
        if (lease := self._leases.lease()) is None:
            return False
        request_id, request = lease
        if not self.is_at_max_pages or request.role == "file":
            self._router.open(request_id, request)
            return True
        self.cut_short = True
        if request_id in self._leases.store.requests.failed_before:
            order, items = self._results.leave_failed(request_id, request)
            if items or order.notes:
                self._router.resume(order, items)
            return True
        note = Note(
            kind="skipped", id="past-max-pages", reason="past the limit of pages", url=request.url, hint="max_pages"
        )
        if request.role == "detail":
            self._router.leave_out(request_id, request, note)
        else:
            self._results.skip(request_id, request, note)
        return True

    def _pages_at_most(self) -> int:
        return self._results.pages + self._router.reading

    def _give_up(self, error: BaseException) -> None:
        self.error = self.error or error
        self._router.ask_to_stop(Stop("aborted", as_request_error(error).id, f"start_requests failed: {error}"))
