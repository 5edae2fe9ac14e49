"""An engine that stays open in the background, and downloads what it is handed."""

from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import count
from queue import SimpleQueue
from threading import Thread
from typing import Any

from rubberneck import confinement
from rubberneck.engine import Engine, EngineStats
from rubberneck.errors import RequestError, RubberneckError, as_request_error
from rubberneck.logger import Logger
from rubberneck.model import LogRecord, Request, Response, SharedState, Stream
from rubberneck.registry import ComponentSpec
from rubberneck.scheduler import MemoryScheduler
from rubberneck.spider import Spider

_KEPT_OPTIONS = ("downloader", "downloader_workers", "per_host", "rate", "secrets")
_WRITE_TO_DISK = ("archive", "cache")


class CrawlEnded(RubberneckError):
    """`id` is that of the failure behind it."""

    def __init__(self, stats: EngineStats) -> None:
        super().__init__(stats.reason or "the crawl was stopped")
        self.id = stats.cause


class BackgroundCrawl:
    """One crawl serves every call, so cookies, the login, robots.txt and each host's pace last between them."""

    def __init__(self, components: Mapping[str, Any], state: SharedState) -> None:
        """`components` are those of a run."""
        self._spider = _QueueSpider()
        middlewares = [
            middleware
            for middleware in components["downloader_middlewares"]
            if not (isinstance(middleware, ComponentSpec) and middleware.name in _WRITE_TO_DISK)
        ]
        self._engine = Engine(
            self._spider,
            scheduler=_Scheduler(self._spider, state),
            pipeline=None,
            logger=_Skips(self._spider),
            downloader_middlewares=middlewares,
            **{name: components[name] for name in _KEPT_OPTIONS},
        )
        self._ended: Future[EngineStats] = Future()
        self._thread = Thread(target=self._run, name="background-crawl", daemon=True)
        self._thread.start()

    def download(self, requests: Sequence[Request]) -> list[Response | RequestError]:
        """In order. Raises if the crawl as a whole cannot go on, as after a refused login."""
        answers = [self._spider.submit(request) for request in requests]
        for answer in answers:
            either: list[Future[Any]] = [answer, self._ended]
            patience = confinement.patience()
            if not wait(either, patience, FIRST_COMPLETED).done:
                raise RubberneckError(f"no request has ended for {patience:g} s, so it was given up")
            if not answer.done():
                raise CrawlEnded(self._ended.result())
        return [answer.result() for answer in answers]

    def close(self) -> None:
        self._engine.stop(now=True)
        self._spider.queue.put(None)
        self._thread.join()

    def _run(self) -> None:
        try:
            self._ended.set_result(self._engine.run())
        except BaseException as error:
            self._ended.set_exception(error)


class _QueueSpider(Spider):
    """Each request gets a ticket at the end of its purpose, so that none is taken for a duplicate."""

    def __init__(self) -> None:
        self.queue: SimpleQueue[Request | None] = SimpleQueue()
        self.skip: RequestError | None = None
        self._tickets = count()
        self._answers: dict[str, Future[Response | RequestError]] = {}
        self._responses: dict[str, Response] = {}

    def submit(self, request: Request) -> Future[Response | RequestError]:
        purpose = f"{request.purpose}\n{next(self._tickets)}"
        answer = self._answers[purpose] = Future()
        self.queue.put(request.replace(purpose=purpose))
        return answer

    def start_requests(self) -> Stream:
        return iter(self.queue.get, None)

    def parse(self, response: Response) -> None:
        purpose = response.request.purpose
        response.request = response.request.replace(purpose=purpose.rpartition("\n")[0])
        self._responses.setdefault(purpose, response)

    def answer(self, request: Request, exception: BaseException | None) -> None:
        response, skip, self.skip = self._responses.pop(request.purpose, None), self.skip, None
        answer = (
            as_request_error(exception)
            if exception
            else response or skip or RequestError("no answer", id="no-response")
        )
        self._answers.pop(request.purpose).set_result(answer)


class _Scheduler(MemoryScheduler):
    """The scheduler is who hears that a request has ended, however it did."""

    def __init__(self, spider: _QueueSpider, state: SharedState) -> None:
        super().__init__()
        self._spider = spider
        self._state = state

    def open(self) -> None:
        super().open()
        self.store.state = self._state  # type: ignore[assignment]

    def mark_done(self, request: Request) -> None:
        super().mark_done(request)
        self._spider.answer(request, None)

    def mark_failed(self, request: Request, error: BaseException) -> None:
        super().mark_failed(request, error)
        self._spider.answer(request, error)


class _Skips(Logger):
    """The engine logs why a request was skipped just before it ends that request."""

    def __init__(self, spider: _QueueSpider) -> None:
        self._spider = spider

    def emit(self, record: LogRecord) -> None:
        if record.payload.get("kind") == "skipped":
            self._spider.skip = RequestError(
                record.payload["reason"], id=record.payload["id"], hint=record.payload.get("hint", "")
            )
