"""One table of names per kind of component. Built-in ones are imported on first use."""

import inspect
from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, TypeVar

from rubberneck.errors import UsageError
from rubberneck.registry.adapt import adapt, fits
from rubberneck.registry.spec import ComponentSpec
from rubberneck.spelling import suggest

Class = TypeVar("Class", bound=type)


class Registry:
    """The components of one kind, by name. Other packages add names through the entry point group `rubberneck.KIND`."""

    def __init__(self, kind: str, base: str, built_in: dict[str, str]) -> None:
        self.kind = kind
        self._base = base
        self._classes: dict[str, str | type] = dict(built_in)

    @property
    def base(self) -> type:
        base: type = resolve_name(self._base)
        return base

    def __contains__(self, name: str) -> bool:
        return name in self._classes or name in self._installed()

    def names(self) -> list[str]:
        return sorted(self._installed() | self._classes)

    def add(self, name: str, component: type) -> None:
        self._classes[name] = component

    def find(self, name: str) -> type:
        found = self._classes.get(name) or self._installed().get(name)
        if found is None:
            raise UsageError(f"unknown {self.kind.replace('_', ' ')} '{name}'; {suggest(name, self.names())}")
        component: type = resolve_name(found) if isinstance(found, str) else found
        return component

    def options(self, name: str) -> dict[str, inspect.Parameter] | None:
        """The options that a component takes, or None if it takes any."""
        parameters = inspect.signature(self.find(name)).parameters
        if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
            return None
        return dict(parameters)

    def build(self, given: object) -> Any:
        """A component from an instance, a name or a `ComponentSpec`."""
        spec = ComponentSpec(given) if isinstance(given, str) else given
        if isinstance(spec, ComponentSpec):
            known = self.options(spec.name)
            if known is not None:
                for option in spec.options.keys() - known.keys():
                    raise UsageError(f"'{spec.name}' has no option '{option}'; {suggest(option, known)}")
            given = self.find(spec.name)(**spec.options)
        component = adapt(given, self.base)
        if component is None:
            wanted = f"an instance of {self.base.__name__}, and it lacks the methods of one"
            raise UsageError(f"{given!r} is not a name, a ComponentSpec or {wanted}")
        return component

    def _installed(self) -> dict[str, str | type]:
        from importlib.metadata import entry_points

        return {point.name: point.value for point in entry_points(group=f"rubberneck.{self.kind}")}


_MIDDLEWARES = "rubberneck.downloader.middlewares"

REGISTRIES = {
    registry.kind: registry
    for registry in (
        Registry(
            "scheduler",
            "rubberneck.scheduler.base:Scheduler",
            {
                "memory": "rubberneck.scheduler.stored:MemoryScheduler",
                "sqlite": "rubberneck.scheduler.stored:SQLiteScheduler",
            },
        ),
        Registry(
            "downloader",
            "rubberneck.downloader.base:Downloader",
            {
                "session_pool": "rubberneck.downloader.http.session_pool:SessionPoolDownloader",
                "urllib": "rubberneck.downloader.http.urllib:UrllibDownloader",
                "curl": "rubberneck.downloader.http.curl:CurlDownloader",
                "browser": "rubberneck.downloader.browser:BrowserDownloader",
            },
        ),
        Registry(
            "pipeline",
            "rubberneck.pipeline.base:Pipeline",
            {"sqlite": "rubberneck.pipeline.sqlite:SQLitePipeline"},
        ),
        Registry(
            "logger",
            "rubberneck.logger.base:Logger",
            {
                "standard": "rubberneck.logger.standard:StandardLogger",
                "progress": "rubberneck.logger.progress:ProgressLogger",
                "json": "rubberneck.logger.json:JsonLogger",
            },
        ),
        Registry(
            "downloader_middleware",
            "rubberneck.downloader.base:DownloaderMiddleware",
            {
                "archive": f"{_MIDDLEWARES}.archive:ArchiveDownloaderMiddleware",
                "cache": f"{_MIDDLEWARES}.cache:CacheDownloaderMiddleware",
                "cookies": f"{_MIDDLEWARES}.cookies:CookiesDownloaderMiddleware",
                "redirect": f"{_MIDDLEWARES}.redirect:RedirectDownloaderMiddleware",
                "referer": f"{_MIDDLEWARES}.referer:RefererDownloaderMiddleware",
                "retry": f"{_MIDDLEWARES}.retry:RetryDownloaderMiddleware",
                "robots": f"{_MIDDLEWARES}.robots:RobotsDownloaderMiddleware",
            },
        ),
        Registry(
            "spider_middleware",
            "rubberneck.spider.base:SpiderMiddleware",
            {"link_stats": "rubberneck.spider.link_stats:LinkStatsSpiderMiddleware"},
        ),
        Registry("pipeline_middleware", "rubberneck.pipeline.base:PipelineMiddleware", {}),
    )
}


def register(name: str) -> Callable[[Class], Class]:
    """A class decorator that lets a component be named. Its base class decides the kind, or else its methods."""

    def add(component: Class) -> Class:
        inherited = [registry for registry in REGISTRIES.values() if issubclass(component, registry.base)]
        fitting = [registry for registry in REGISTRIES.values() if fits(component, registry.base)]
        for registry in inherited[:1] or fitting:
            registry.add(name, component)
        if inherited or fitting:
            return component
        bases = ", ".join(registry.base.__name__ for registry in REGISTRIES.values())
        raise UsageError(f"{component.__name__} cannot be registered: it must subclass one of {bases}")

    return add
