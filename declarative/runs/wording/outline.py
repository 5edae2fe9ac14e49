"""What a definition compiles to, in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from declarative.compiler import class_name, compile_components
from declarative.definition.model import Condition, Definition, Field, LinkRule, Next, PageType, Start
from declarative.extract import describe
from declarative.inputs.hooks import Hooks
from declarative.runs.outputs.targets import targets_of, watch_paths
from declarative.spider.columns import Columns
from declarative.spider.hosts import NamedHosts
from declarative.spider.reader import Reader
from declarative.spider.scope import CrawlScope
from declarative.spider.session import fresh_run_values
from declarative.watch.addresses import addresses_of
from declarative.watch.rules import WatchedType
from rubberneck.engine import DEFAULT_MIDDLEWARES, merge_middlewares
from rubberneck.export import shown
from rubberneck.logger import printable
from rubberneck.model import Middleware, Secrets
from rubberneck.registry import REGISTRIES, ComponentSpec


def outline(definition: Definition) -> list[str]:
    """Lines that are safe to print. The definition's Python is not imported."""
    scope = CrawlScope(definition, NamedHosts.of(definition))
    components = compile_components(Reader(definition, Hooks()), scope)
    lines = [f"{definition.name} compiles to {class_name(definition)}"]
    lines += [f"  based on {base}" for base in definition.bases]
    for heading, section in _sections(definition, components):
        lines += ["", heading, *(f"  {line}" for line in section)]
    secrets = Secrets(components["secrets"])
    return [printable(secrets.mask(line)) for line in lines]


def _sections(definition: Definition, components: Mapping[str, Any]) -> Iterator[tuple[str, Iterable[str]]]:
    values = fresh_run_values()
    if definition.lookups:
        yield "Lookups", [f"{name}: {_start(start, values)}" for name, start in definition.lookups.items()]
    yield "Start URLs", [_start(start, values) for start in definition.start_urls]
    for page_type in definition.pages.values():
        yield f"Page type {page_type.name}", _page(page_type)
    yield "Items", _items(definition, values)
    if definition.watch:
        yield "Watched", _watched(definition, values)
    yield "Components", _components(components)


def _items(definition: Definition, values: Mapping[str, str]) -> Iterator[str]:
    for name, columns in Columns(definition).tables.items():
        yield f"{name}: {', '.join(columns)}"
    for target in targets_of(definition.outputs, None, values):
        yield f"written to {shown(target.path)}"


def _watched(definition: Definition, values: Mapping[str, str]) -> Iterator[str]:
    for name, columns in Columns(definition).tables.items():
        if (watched := WatchedType(definition, name, columns)).key is not None:
            yield f"{name}, by the key [{', '.join(watched.key)}]: {', '.join(watched.watched)}"
    yield from (f"written to {shown(path)}" for path in watch_paths(definition, values))
    yield from (f"sent to {address.label}" for address in addresses_of(definition, values))


def _start(start: Start, values: Mapping[str, Any]) -> str:
    parts = ["the pages in the sitemap"] if start.sitemap else []
    if url := start.request.url:
        # What only the run can fill in stays as it was written.
        unfilled = {name: f"${{{name}}}" for name in url.names}
        parts.append(url.render_text({**unfilled, **values}) or url.text)
    else:
        parts.append("each URL" if start.to else "the rows")
    if start.from_file:
        parts.append(f"from {start.from_file.render_text(values)}")
    if start.listed and start.listed.url:
        parts.append(f"as {start.listed.url.text}")
    if start.loops:
        parts.append(f"for each {', '.join(start.loops)}")
    if start.to:
        parts.append(f"-> {start.to}")
    return " ".join(parts)


def _page(page: PageType) -> Iterator[str]:
    if page.render:
        yield "read in a browser"
    yield from (f"page field {_field(field)}" for field in page.page_fields)
    if page.each:
        yield f"each {'row of ' if page.each.table else ''}{describe(page.each.selection)}"
    yield from (f"field {_field(field)}" for field in page.fields)
    if page.expand:
        yield f"an item for each of {', then '.join(page.expand)}"
    yield from (f"where {condition.field}" for condition in page.where)
    if page.unique:
        yield f"unique by {', '.join(page.unique)}"
    yield from (f"{key} {hook}()" for key, hook in (("process", page.process), ("parse", page.parse)) if hook)
    yield from (
        f"detail {_rule(rule)} -> {rule.to}" + (f", as the list {rule.list_name}" if rule.list_name else "")
        for rule in page.details
    )
    yield from (f"follow {'in each item ' if rule.per_item else ''}{_rule(rule)} -> {rule.to}" for rule in page.follow)
    if page.next:
        yield f"next {_next(page.next)} -> {page.name}"


def _field(field: Field) -> str:
    traits = [field.type, field.many and "many", field.required and "required", *(t.name for t in field.transforms)]
    said = ", ".join(trait for trait in (*traits, _when(field.when)) if trait)
    return f"{field.name}: {describe(field.selection)}" + (f" ({said})" if said else "")


def _when(conditions: Sequence[Condition]) -> str:
    return f"depending on {', '.join(condition.field for condition in conditions)}" if conditions else ""


def _rule(rule: LinkRule) -> str:
    parts = [
        rule.selection and describe(rule.selection),
        rule.submit and f"submit {rule.submit}",
        rule.request.url and f"as {rule.request.url.text}",
        _when(rule.when),
        rule.carry and f"carrying {', '.join(field.name for field in rule.carry)}",
    ]
    return " ".join(str(part) for part in parts if part)


def _next(paging: Next) -> str:
    return " ".join(filter(None, [paging.param and f"by the parameter {paging.param}", _rule(paging.rule)]))


def _components(components: Mapping[str, Any]) -> Iterator[str]:
    yield f"scheduler: {components['scheduler'].name}"
    yield from (
        f"{kind}: {_spec(components[kind])}" for kind in ("downloader", "pipeline", "logger") if kind in components
    )
    for kind in ("downloader_middleware", "spider_middleware", "pipeline_middleware"):
        defaults = DEFAULT_MIDDLEWARES if kind == "downloader_middleware" else ()
        if merged := merge_middlewares(kind, defaults, components[f"{kind}s"]):
            yield f"{kind}s, outermost first:"
            yield from (f"  {_spec(entry)}" for entry in sorted(merged, key=lambda entry: _position(kind, entry)))
    limits = ("downloader_workers", "per_host", "rate", "max_depth", "max_pages", "max_items")
    yield "engine: " + ", ".join(f"{name}={components[name]}" for name in limits if components[name] is not None)


def _position(kind: str, entry: Any) -> int:
    if isinstance(entry, ComponentSpec) and entry.name in REGISTRIES[kind]:
        entry = REGISTRIES[kind].find(entry.name)
    position: int = getattr(entry, "position", Middleware.position)
    return position


def _spec(entry: Any) -> str:
    if not isinstance(entry, ComponentSpec):
        return type(entry).__name__.removesuffix("DownloaderMiddleware").lower()
    options = {name: value for name, value in entry.options.items() if value is not None and not callable(value)}
    said = ", ".join(f"{name}={_spec(v) if isinstance(v, ComponentSpec) else v}" for name, v in options.items())
    return f"{entry.name} ({said})" if said else entry.name
