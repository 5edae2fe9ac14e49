"""From a definition to a spider class and the engine's keyword arguments."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from declarative.definition import walk
from declarative.definition.model import Components, Definition, Field, PageType, Settings, Start
from declarative.folders import site_folder
from declarative.inputs.hooks import Hooks, load_hooks
from declarative.middlewares.blocked import BlockedDownloaderMiddleware
from declarative.middlewares.credentials import (
    CredentialsDownloaderMiddleware,
    TokensDownloaderMiddleware,
    has_credentials,
    setting_secrets,
)
from declarative.middlewares.files import FilesDownloaderMiddleware
from declarative.middlewares.identity import Identity
from declarative.middlewares.login import LoginDownloaderMiddleware
from declarative.middlewares.rendering import RenderDownloaderMiddleware, typed_passwords
from declarative.middlewares.scope import ScopeDownloaderMiddleware
from declarative.spider.address_keys import with_keys
from declarative.spider.hosts import NamedHosts, fixed_url
from declarative.spider.lookups import MAX_ROWS
from declarative.spider.paging import is_sent_again
from declarative.spider.reader import Reader
from declarative.spider.scope import CrawlScope
from declarative.spider.session import LoginStandIns
from declarative.spider.spider import SiteSpider
from declarative.spider.trust import TrustedHosts
from rubberneck import confinement
from rubberneck.engine import Engine
from rubberneck.model import Headers, Request
from rubberneck.registry import REGISTRIES, ComponentSpec


@dataclass(frozen=True)
class Compiled:
    spider_class: type[SiteSpider]
    components: dict[str, Any]


def compile_definition(definition: Definition, *, offline: bool = False) -> Compiled:
    """Imports the definition's Python file, if it has one. `offline` answers from the cache alone."""
    reader = Reader(definition, load_hooks(definition))
    scope = CrawlScope(definition, NamedHosts.of(definition))
    members: dict[str, Any] = {"name": definition.name, "reader": reader, "scope": scope}
    members["lookup_engine"] = partial(_lookup_engine, reader, scope.named, offline)
    spider_class = type(class_name(definition), (SiteSpider,), members)
    return Compiled(spider_class, compile_components(reader, scope, offline=offline))


def class_name(definition: Definition) -> str:
    return "".join(word.capitalize() for word in re.findall(r"[^\W_]+", definition.name)) + "Spider"


def compile_components(
    reader: Reader, scope: CrawlScope, *, offline: bool = False, lookup_of: Definition | None = None
) -> dict[str, Any]:
    """For the crawl of a lookup, `lookup_of` is the run's definition."""
    definition = reader.definition
    named = scope.named
    own: list[object] = [ScopeDownloaderMiddleware(scope)]
    if has_credentials(definition.settings, definition.start_urls):
        settings = definition.settings
        trusted = TrustedHosts(lookup_of or definition, named, settings)
        own.append(CredentialsDownloaderMiddleware(settings, definition.start_urls, trusted, is_lookup=bool(lookup_of)))
    if definition.login and not offline:
        own.append(LoginDownloaderMiddleware(definition.login, reader.extractor, definition.environment.values()))
        own.append(TokensDownloaderMiddleware(LoginStandIns(definition.rules_digest)))
        if definition.settings.robots and (url := fixed_url(definition.login.request.url)):
            own.append(ComponentSpec("robots", {"exempt": [url.href]}))
    if any(field.type in ("file", "image") for field in walk(definition.pages, Field)):
        own.append(FilesDownloaderMiddleware())
    renders = any(page_type.render for page_type in definition.pages.values())
    if renders:
        own.append(RenderDownloaderMiddleware(definition))
    renders |= bool(definition.login and definition.login.render and not offline)
    folder = site_folder(definition.name, definition.settings, definition.path)
    components = _engine_options(folder, definition.settings, definition, own, offline)
    if any(page_type.blocked for page_type in definition.pages.values()):
        components["downloader_middlewares"] = _with_blocked(components["downloader_middlewares"], reader)
    components["downloader"] = _downloader(definition.settings, definition.components.downloader, named, renders)
    components["secrets"] = secrets_of(definition)
    return components


def secrets_of(definition: Definition) -> list[str]:
    """The values that must never be shown."""
    from_environment = filter(None, definition.environment.values())
    return [*setting_secrets(definition.settings), *with_keys(from_environment), *typed_passwords(definition)]


def spider_components(folder: Path, settings: Settings, *, offline: bool = False) -> dict[str, Any]:
    """The components of a plain Python spider, which goes where it likes, unless `allowed_domains` is given."""
    named = NamedHosts((), settings)
    own: list[object] = []
    if named.domains:
        own.append(ScopeDownloaderMiddleware(CrawlScope(None, named)))
    if has_credentials(settings, ()):
        own.append(CredentialsDownloaderMiddleware(settings, (), TrustedHosts(None, named, settings), is_lookup=False))
    components = _engine_options(folder, settings, None, own, offline)
    return components | {"downloader": _downloader(settings, None, named, renders=False)}


def _lookup_engine(
    run: Reader, named: NamedHosts, offline: bool, start: Start, given: Mapping[str, Any], **last: Any
) -> Engine:
    """Make a lookup's engine. It has its own components, since the run's are in use, and none of the run's limits."""
    reader = Reader(replace(run.definition, start_urls=(start,), lookups={}), Hooks(run.hooks.functions))
    scope = CrawlScope(reader.definition, named)
    spider = type("LookupSpider", (SiteSpider,), {"reader": reader, "scope": scope, "given": given})
    own: dict[str, Any] = {"scheduler": "memory", "spider_middlewares": (), "pipeline_middlewares": ()}
    own |= {"max_depth": None, "max_pages": None, "max_items": MAX_ROWS + 1}
    components = compile_components(reader, scope, offline=offline, lookup_of=run.definition)
    return Engine(spider(), **components | own | last)


def _engine_options(
    folder: Path,
    settings: Settings,
    definition: Definition | None,
    middlewares: Sequence[object],
    offline: bool,
) -> dict[str, Any]:
    """Settings become the options of the default components, and those that are listed are laid over them."""
    listed = definition.components if definition else Components()
    pages = definition.pages if definition else {}
    user_agent = Headers(settings.headers).get("user-agent", settings.user_agent)
    from_settings = [
        ComponentSpec("robots", {"user_agent": user_agent}, enabled=settings.robots or bool(confinement.current)),
        ComponentSpec("retry", {"max_retries": settings.retries, "retry_wait": settings.retry_wait}),
    ]
    if settings.cookie_file:
        from_settings.append(ComponentSpec("cookies", {"file": str(settings.cookie_file)}))
    is_wanted = offline or any(spec.name == "cache" for spec in listed.downloader_middlewares)
    if is_wanted or settings.cache is not None or any(page.cache not in (None, "off") for page in pages.values()):
        cache: dict[str, Any] = {
            "path": str(folder / "cache.db"),
            "encoding": settings.encoding,
            "max_age_for": partial(_age, pages),
            "identity": Identity(settings, definition),
        }
        if settings.cache is not None or not is_wanted:
            cache["max_age"] = "off" if settings.cache is None else settings.cache
        from_settings.append(ComponentSpec("cache", cache))
    last_word = [ComponentSpec("cache", {"offline": True})] if offline else []
    scheduler = listed.scheduler or ComponentSpec("sqlite")
    if scheduler.name == "sqlite":
        scheduler = ComponentSpec("sqlite", {"path": str(folder / "engine.db"), **scheduler.options})
    options = {
        "scheduler": scheduler,
        "downloader_middlewares": [*from_settings, *middlewares, *listed.downloader_middlewares, *last_word],
        "spider_middlewares": list(listed.spider_middlewares),
        "pipeline_middlewares": list(listed.pipeline_middlewares),
        "downloader_workers": settings.concurrency,
        "per_host": settings.per_host,
        "rate": settings.rate,
        "max_depth": settings.max_depth,
        "max_pages": settings.max_pages,
        "max_items": settings.max_items,
        "secrets": setting_secrets(settings),
    }
    if listed.pipeline:
        options["pipeline"] = listed.pipeline
    if listed.logger:
        options["logger"] = listed.logger
    return options


def _age(pages: Mapping[str, PageType], request: Request) -> float | Literal["off"] | None:
    """The `cache` of a page's type. A sitemap names a type too, but only for the pages that it lists."""
    if is_sent_again(request):
        return "off"
    page_type = pages.get(request.meta.get("page", "")) if request.role in ("page", "detail") else None
    return page_type.cache if page_type else None


def _with_blocked(middlewares: Sequence[object], reader: Reader) -> list[object]:
    """Add `blocked`. The middlewares that keep pages lie nearer the network, so they are told what to leave out."""
    blocked = BlockedDownloaderMiddleware(reader)
    chain: list[object] = [blocked]
    for middleware in middlewares:
        if isinstance(middleware, ComponentSpec) and middleware.name in ("cache", "archive"):
            middleware = replace(middleware, options={"rejects": blocked.is_blocked, **middleware.options})
        chain.append(middleware)
    return chain


def _downloader(settings: Settings, listed: ComponentSpec | None, named: NamedHosts, renders: bool) -> ComponentSpec:
    offered = {
        "timeout": settings.timeout,
        "max_bytes": settings.max_bytes,
        "user_agent": settings.user_agent,
        "proxy": settings.proxy,
        "verify_tls": settings.verify_tls,
        "legacy_tls": settings.legacy_tls,
        "encoding": settings.encoding,
        "named_hosts": sorted(named.domains),
        "chromium": settings.chromium,
        "locale": settings.locale,
        "timezone": settings.timezone,
        "rate": settings.rate,
    }
    chosen = _offering(listed or ComponentSpec("session_pool"), offered)
    if renders and chosen.name != "browser":
        return _offering(ComponentSpec("browser", {"fallback": chosen}), offered)
    return chosen


def _offering(spec: ComponentSpec, offered: dict[str, Any]) -> ComponentSpec:
    """Give a downloader those of the offered settings that it asks for by name."""
    registry = REGISTRIES["downloader"]
    known = (spec.name in registry and registry.options(spec.name)) or {}
    accepted = {name: value for name, value in offered.items() if name in known}
    return ComponentSpec(spec.name, {**accepted, **spec.options})
