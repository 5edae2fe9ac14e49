"""From what the user named to the components of one crawl."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, TypeAlias, TypeVar

from rubberneck.downloader.base import Downloader, DownloaderMiddleware
from rubberneck.engine.chain import Chain
from rubberneck.errors import UsageError
from rubberneck.logger.base import Logger
from rubberneck.model.component import Component, Context
from rubberneck.pipeline.base import Pipeline, PipelineMiddleware
from rubberneck.registry import REGISTRIES, ComponentSpec
from rubberneck.spider.base import Spider, SpiderMiddleware

Kind = TypeVar("Kind")
Given: TypeAlias = Kind | str | ComponentSpec

DEFAULT_MIDDLEWARES = tuple(ComponentSpec(name) for name in ("robots", "retry", "redirect", "referer", "cookies"))


@dataclass(frozen=True, kw_only=True)
class Components:
    """All but the scheduler, which is opened first because it holds the state that these share."""

    spider: Spider
    downloader: Downloader
    pipeline: Pipeline | None
    logger: Logger | None
    downloader_middlewares: Sequence[DownloaderMiddleware]
    spider_middlewares: Sequence[SpiderMiddleware]
    pipeline_middlewares: Sequence[PipelineMiddleware]

    @property
    def recovers(self) -> bool:
        """Whether the spider has an `on_failure` of its own."""
        return getattr(self.spider.on_failure, "__func__", None) is not Spider.on_failure

    def __iter__(self) -> Iterator[Component]:
        """The logger is first, and so is closed last."""
        singles = (self.logger, self.pipeline, self.downloader, self.spider)
        yield from (component for component in singles if component is not None)
        yield from self.downloader_middlewares
        yield from self.spider_middlewares
        yield from self.pipeline_middlewares


def open_all(components: Iterable[Component], context: Context, stack: ExitStack) -> None:
    """An object with several jobs is opened once."""
    distinct = {id(getattr(one, "adapted", one)): one for one in components}.values()
    guards = Chain("downloader", [one for one in distinct if isinstance(one, DownloaderMiddleware) and one.is_guard])
    context = replace(context, admit=lambda request: guards.run(request, lambda admitted: [admitted]))
    for component in distinct:
        component.bind(context)
        component.open()
        stack.callback(component.close)


def build(kind: str, given: object) -> Any:
    """A crawl can do without a pipeline or a logger."""
    return None if given is None and kind in ("pipeline", "logger") else REGISTRIES[kind].build(given)


def build_middlewares(kind: str, defaults: Iterable[ComponentSpec], given: Iterable[object]) -> list[Any]:
    return [build(kind, entry) for entry in merge_middlewares(kind, defaults, given)]


def merge_middlewares(kind: str, defaults: Iterable[ComponentSpec], given: Iterable[object]) -> list[Any]:
    """A name changes the options of its earlier entry, or removes it. An instance replaces its class's default."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise UsageError(f"{kind}s takes a list; write [{given!r}]")
    registry = REGISTRIES[kind]
    merged: dict[object, Any] = {spec.name: spec for spec in defaults}
    replaceable = list(merged)
    for entry in given:
        spec = ComponentSpec(entry) if isinstance(entry, str) else entry
        if not isinstance(spec, ComponentSpec):
            name = next((name for name in replaceable if isinstance(spec, registry.find(str(name)))), id(spec))
            merged[name] = spec
        elif not spec.enabled:
            if merged.pop(spec.name, None) is None:
                registry.find(spec.name)  # a misspelt name must not pass as removed
        else:
            earlier = merged.get(spec.name)
            options = earlier.options if isinstance(earlier, ComponentSpec) else {}
            merged[spec.name] = ComponentSpec(spec.name, {**options, **spec.options})
    return list(merged.values())
