"""The work that the pools do: download, parse and pipeline. Nothing here knows of the store or of other requests."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rubberneck.engine.chain import Chain, stream
from rubberneck.engine.components import Components
from rubberneck.errors import RequestError
from rubberneck.model import EngineAction, EngineEvent, Failure, Item, LogRecord, Note, Request, Response
from rubberneck.model.component import Stream
from rubberneck.model.signals import PageFacts, WaitFor

DOWNLOAD = "downloader"
SPIDER = "spider"
PIPELINE = "pipeline"


class Stages:
    """Each method gives a list of values that its stage may give, and never raises."""

    def __init__(self, components: Components) -> None:
        self._spider = components.spider
        self._downloader = components.downloader
        self._pipeline = components.pipeline
        self._downloads = Chain(DOWNLOAD, components.downloader_middlewares, _within)
        self._parses = Chain(SPIDER, components.spider_middlewares, reraises=True)
        self._deliveries = Chain(PIPELINE, components.pipeline_middlewares, _as_item, reraises=True)

    def download(self, request: Request) -> tuple[list[Any], bool]:
        """The values, and whether the downloader itself was asked."""
        fetched = False

        def fetch(outgoing: Request) -> Stream | None:
            nonlocal fetched
            fetched = True
            # If the downloader has to wait, all begins again, without the cookies and credentials of this try.
            output = stream(self._downloader.fetch(outgoing))
            return (replace(value, request=request) if isinstance(value, WaitFor) else value for value in output)

        values: list[Any] = []
        for value in self._downloads.run(request, fetch):
            if isinstance(value, Response):
                # The spider sees the request without the cookies and credentials that were put on it.
                meta = value.request.meta
                value.request = request.replace(meta=request.meta | meta) if _adds(meta, request.meta) else request
            elif isinstance(value, Request):
                value = _within(request, value)
            else:
                value = _event(value, request, DOWNLOAD)
            values += (value, *_facts(value.value if isinstance(value, Failure) else value))
        if not values and not request.is_prerequisite:
            reason = "dropped by the downloader or a middleware"
            values.append(Note(kind="skipped", id="request-dropped", reason=reason, url=request.url))
        return values, fetched

    def parse(self, response: Response) -> list[Any]:
        output = self._parses.run(response, self._spider.parse)
        return _findings(output, response.request, response.url, public=not response.private) + _facts(response)

    def recover(self, request: Request, failure: Failure) -> list[Any]:
        output = Chain(SPIDER, ()).run(request, lambda failed: self._spider.on_failure(failed, failure))
        return _findings(output, request, request.referer, public=request.public_only)

    def deliver(self, item: Item) -> tuple[list[Any], bool]:
        """The values, and whether the pipeline took the item."""
        reached = False

        def process(passed: Item) -> Stream | None:
            nonlocal reached
            reached = True
            return None if self._pipeline is None else self._pipeline.process_item(passed)

        # Returning the item is a common habit, and harmless.
        output = [value for value in self._deliveries.run(item, process) if not isinstance(value, Mapping)]
        values = [_event(value, item, PIPELINE) for value in output]
        failed = any(isinstance(value, Failure) for value in values)
        if not (reached or failed):
            values.append(
                Note(kind="dropped", id="kept-from-pipeline", reason="kept from the pipeline by a middleware")
            )
        return values, reached and not failed


def is_well_formed(event: EngineEvent) -> bool:
    action: object = event.action
    payload: object = event.payload or {}
    log: object = event.log
    has_record = log is None or (isinstance(log, LogRecord) and isinstance(log.payload or {}, Mapping))
    return isinstance(action, EngineAction) and isinstance(payload, Mapping) and has_record


def _facts(value: object) -> list[PageFacts]:
    """A response's facts, which go past the middlewares so that none has to know of them or can lose them."""
    return [PageFacts(facts=dict(value.facts))] if isinstance(value, Response) and value.facts else []


def _findings(output: Iterable[Any], parent: Request, url: str | None, *, public: bool) -> list[Any]:
    """Each value is copied as it comes, since a spider may change it and give it again."""
    values: list[Any] = []
    for value in output:
        if isinstance(value, Request):
            values.append(_beyond(parent, value, url, public))
        elif isinstance(value, Item):
            item = value.replace(value.data)
            values.append(item)
            item.parts = [replace(part, request=_beyond(parent, part.request, url, public)) for part in item.parts]
        elif isinstance(value, Mapping):
            values.append(Item(value))
        else:
            values.append(_event(value, parent, SPIDER))
    return values


def _beyond(parent: Request, link: Request, url: str | None, public: bool) -> Request:
    home = link.home or parent.home
    return link.replace(
        depth=(parent.depth or 0) + 1 if link.depth is None else link.depth,
        jar=parent.jar if link.jar is None else link.jar,
        referer=url if link.referer is None else link.referer,
        home=home,
        public_only=public and link.origin != home,
        trail=(),
    )


def _within(parent: Request, local: Request) -> Request:
    """A request that a downloader or a middleware made up stands in for the one that it was given."""
    if local.home is not None:
        return local
    return local.replace(
        depth=parent.depth,
        jar=parent.jar if local.jar is None else local.jar,
        referer=parent.referer if local.referer is None else local.referer,
        home=parent.home,
        public_only=parent.public_only,
        meta=parent.meta | local.meta,
        is_prerequisite=parent.is_prerequisite,
        trail=parent.with_trail(*local.trail).trail,
        purpose=local.purpose or parent.purpose,
        role=parent.role,
        text_only=parent.text_only,
        with_documents=parent.with_documents,
        save_to=parent.save_to,
        render=local.render or parent.render,
    )


def _adds(meta: Mapping[str, Any], known: Mapping[str, Any]) -> bool:
    """Whether `meta` has anything new. It goes by identity, since comparing a user's values may be slow, or raise."""
    return meta is not known and any(key not in known or known[key] is not value for key, value in meta.items())


def _as_item(before: Item, given: Mapping[str, Any]) -> Item:
    return given if isinstance(given, Item) else before.replace(given)


def _event(value: object, handled: object, stage: str) -> EngineEvent | Failure:
    """The value in a form that the engine's own thread can rely on, so that an odd one fails only its request."""
    if isinstance(value, Failure):
        exception: object = value.exception
        error = (
            exception if isinstance(exception, BaseException) else RequestError("failed", str(exception), id="other")
        )
        return value if value.stage and error is exception else Failure(value.value, error, value.stage or stage)
    if isinstance(value, EngineEvent):
        if not is_well_formed(value):
            wanted = "an EngineEvent takes an EngineAction, a mapping and a LogRecord"
            return Failure(handled, TypeError(f"{wanted}, not {value!r:.160}"), stage)
        return value
    return Failure(handled, TypeError(f"a {stage} cannot give a {type(value).__name__}: {value!r:.80}"), stage)
