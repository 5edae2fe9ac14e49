"""How a browser reads a page before it is parsed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias

Action: TypeAlias = Literal["fill", "select", "click", "press", "wait_for"]
# A header of a rendered page that has another after it: the next captured `answer`, or what the pager's `button` shows.
FOLLOWS = "Rubberneck-Follows"


@dataclass(frozen=True, slots=True)
class Step:
    """`number` is what messages call it by. A `secret` value is typed as dots."""

    action: Action
    css: str = ""
    value: str = ""
    number: int = 1
    optional: bool = False
    secret: bool = False


@dataclass(frozen=True, slots=True)
class Render:
    """`items` are selectors of the list's entries, each CSS or `xpath:...`. The first that matches counts.

    With `capture`, or the CSS of a `pager`'s button, one address has several pages. `page` is the wanted one, from 0.
    """

    wait_for: str | None = None
    click: tuple[str, ...] = ()
    scroll: int = 0
    steps: tuple[Step, ...] = ()
    items: tuple[str, ...] = ()
    capture: str | None = None
    pager: str | None = None
    page: int = 0

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        lists = {"click": tuple(data["click"]), "items": tuple(data.get("items", ()))}
        return cls(**{**data, **lists, "steps": tuple(Step(**step) for step in data.get("steps", ()))})

    @property
    def variant(self) -> str:
        """What tells it from the other pages at its address; empty for the address's own."""
        return ascii((self.steps, self.page)) if self.steps or self.page else ""


@dataclass
class Preview:
    """What the browser saw of its latest page, for whoever is writing rules for it."""

    wants_screenshot: bool = False
    screenshot: bytes | None = None
    json_urls: list[str] = field(default_factory=list)
