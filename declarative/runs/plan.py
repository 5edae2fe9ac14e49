"""All that a run needs to know of a definition, or of a plain Python spider."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from declarative.compiler import compile_definition, spider_components
from declarative.definition import Definition, Settings, read_settings
from declarative.definition.model import Expect, Output, PageType
from declarative.definition.template import Template
from declarative.folders import site_folder
from declarative.inputs.hooks import import_file
from declarative.runs.outputs.column_kinds import declared_kinds
from declarative.runs.storage.digests import Digests, digest, digests_of, rules_digest
from declarative.spider.columns import gives_items
from rubberneck.errors import UsageError
from rubberneck.model import Secrets
from rubberneck.registry import REGISTRIES, ComponentSpec
from rubberneck.spider import Spider


@dataclass(frozen=True, kw_only=True)
class Plan:
    """`rules` and `vars` are digests. `tables` has the columns that are known before the crawl, with `kinds`.

    `overrides` and `offline` are what it was compiled with, so that a cluster's workers can do the same.
    """

    path: Path
    name: str
    spider_class: type[Spider]
    components: dict[str, Any]
    settings: Settings
    outputs: tuple[Output, ...]
    rules: str
    vars: str = ""
    expect: Expect = field(default_factory=Expect)
    tables: Mapping[str, list[str]] = field(default_factory=dict)
    kinds: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    expects_items: bool = True
    definition: Definition | None = None
    overrides: Mapping[str, str]
    offline: bool

    def limited(self, items: int | None) -> "Plan":
        """The plan of a run that stops at so many items."""
        if items is None:
            return self
        settings = replace(self.settings, max_items=items)
        return replace(self, settings=settings, components=self.components | {"max_items": items})

    @property
    def is_watched(self) -> bool:
        return bool(self.definition and self.definition.watch)

    @property
    def signature(self) -> dict[str, str]:
        """What a run must share with this plan to be resumed by it."""
        limits = [self.settings.max_depth, self.settings.max_pages, self.settings.max_items]
        return {"rules": self.rules, "vars": self.vars, "limits": digest(limits)}

    @property
    def digests(self) -> Digests:
        return digests_of(self.definition) if self.definition else Digests(crawl=self.rules, fields={}, vars={})

    @property
    def cache_path(self) -> Path | None:
        specs = [spec for spec in self.components["downloader_middlewares"] if isinstance(spec, ComponentSpec)]
        paths = [spec.options["path"] for spec in specs if spec.name == "cache" and "path" in spec.options]
        return Path(paths[-1]) if paths else None

    @property
    def queue(self) -> str:
        """`sqlite`, `memory` and their subclasses keep requests in the run's store; a `custom` scheduler does not."""
        find = REGISTRIES["scheduler"].find
        chosen = find(self.components["scheduler"].name)
        return next((name for name in ("sqlite", "memory") if issubclass(chosen, find(name))), "custom")

    @property
    def secrets(self) -> Secrets:
        return Secrets(self.components["secrets"])


def plan_definition(definition: Definition, overrides: Mapping[str, str], *, offline: bool = False) -> Plan:
    compiled = compile_definition(definition, offline=offline)
    return Plan(
        path=definition.path,
        name=definition.name,
        spider_class=compiled.spider_class,
        components=compiled.components,
        settings=definition.settings,
        outputs=definition.outputs,
        rules=rules_digest(definition),
        vars=digest(definition.vars),
        expect=definition.expect,
        tables=compiled.spider_class.reader.columns.tables,
        kinds=declared_kinds(definition),
        expects_items=any(_has_item_rules(page) and not page.is_for_lookups for page in definition.pages.values()),
        definition=definition,
        overrides=overrides,
        offline=offline,
    )


def _has_item_rules(page: PageType) -> bool:
    """Hidden fields count, so that a definition with no others is told that it found no items."""
    return gives_items(page) or page.only_leads_on


def plan_spider(path: Path, overrides: Mapping[str, str], *, offline: bool = False) -> Plan:
    """The plan for a Python file that defines one spider."""
    settings = read_settings(overrides)
    spider_class = _only_spider(path)
    name = path.stem if spider_class.name is Spider.name else spider_class.name
    return Plan(
        path=path,
        name=name,
        spider_class=spider_class,
        components=spider_components(site_folder(name, settings, path), settings, offline=offline),
        settings=settings,
        outputs=(Output(path=Template.literal(f"{name}.jsonl")),),
        rules=digest(path.read_text(encoding="latin-1")),
        overrides=overrides,
        offline=offline,
    )


def _only_spider(path: Path) -> type[Spider]:
    module = import_file(path)
    own = [value for value in vars(module).values() if isinstance(value, type) and value.__module__ == module.__name__]
    spiders = [value for value in dict.fromkeys(own) if issubclass(value, Spider)]
    bases = {base for spider in spiders for base in spider.__mro__[1:]}
    leaves = [spider for spider in spiders if spider not in bases]
    if len(leaves) != 1:
        found = ", ".join(spider.__name__ for spider in leaves) or "none"
        raise UsageError(f"{path} must define exactly one subclass of rubberneck.Spider; it has {found}")
    (spider_class,) = leaves
    if inspect.isabstract(spider_class):
        missing = " and ".join(sorted(spider_class.__abstractmethods__))
        raise UsageError(f"{path}: {spider_class.__name__} needs {missing}")
    return spider_class
