"""`components`: the parts of the engine that a definition exchanges or adds."""

from dataclasses import dataclass
from typing import TypeAlias

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.value_types import (
    ANYTHING,
    NOTHING,
    PLACEHOLDER,
    SWITCH,
    TEXT,
    either,
    keys,
    list_of,
    named,
    names_to,
    optional,
)
from rubberneck.registry import ComponentSpec

_OPTIONS = either(names_to(ANYTHING, "{option: value}"), SWITCH, PLACEHOLDER, NOTHING)
_COMPONENT = named("component", either(TEXT, names_to(_OPTIONS, "{name: options}", 1)))
_Specs: TypeAlias = tuple[ComponentSpec, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Components:
    """The components that the definition lists, without the defaults."""

    scheduler: ComponentSpec | None = key(None, _COMPONENT, "What keeps the queue of requests. Default: sqlite.")
    downloader: ComponentSpec | None = key(None, _COMPONENT, "What fetches pages. Default: session_pool.")
    pipeline: ComponentSpec | None = key(None, _COMPONENT, "What gets every item, besides the run's own store.")
    logger: ComponentSpec | None = key(None, _COMPONENT, "What gets the log records.")
    downloader_middlewares: _Specs = key((), list_of(_COMPONENT), "Steps around each download, added to the defaults.")
    spider_middlewares: _Specs = key((), list_of(_COMPONENT), "Steps around the reading of each page.")
    pipeline_middlewares: _Specs = key((), list_of(_COMPONENT), "Steps around the pipeline.")


COMPONENTS = optional(keys("the keys of components", declared(Components)))
