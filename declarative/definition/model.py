"""A checked definition, as immutable typed values. Shorthands are spelled out and defaults filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from re import Pattern
from typing import Any, Literal, TypeAlias

from declarative.definition.settings import Settings
from declarative.definition.template import Template
from rubberneck.errors import UsageError
from rubberneck.model import Render
from rubberneck.registry import ComponentSpec

# The keys and list positions that lead to a value in the YAML text.
KeyPath: TypeAlias = tuple[str | int, ...]
# JSON whose texts are all `Template`s; `template.render` fills it in.
Templated: TypeAlias = Any
Format: TypeAlias = Literal["html", "xml", "json", "csv"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Steps 1 to 6. A bare selector is already under the key that its context gives it."""

    at: KeyPath = ()
    source: "Selection | None" = None  # from
    label: str | None = None
    column: str | int | None = None
    structured: tuple[str, ...] = ()
    response_header: str | None = None
    value: Templated = None
    has_value: bool = False  # `value: null` is a value
    css: tuple[str, ...] = ()
    xpath: tuple[str, ...] = ()
    remove: str | None = None
    attr: str | None = None
    regex: Pattern[str] | None = None
    json: str | None = None


@dataclass(frozen=True, slots=True)
class Transform:
    """`argument` is as written, but a `Template` for `template`."""

    name: str
    argument: Any = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Field:
    name: str
    selection: Selection
    transforms: tuple[Transform, ...] = ()
    type: str | None = None
    fields: "tuple[Field, ...]" = ()
    many: bool = False
    join: str | None = None
    default: Any = None
    required: bool = False
    date_format: tuple[str, ...] = ()
    locale: str | None = None
    timezone: str | None = None
    year: Literal["nearest", "next", "previous"] = "nearest"

    @property
    def hidden(self) -> bool:
        return self.name.startswith("_")


@dataclass(frozen=True, slots=True, kw_only=True)
class Each:
    """With `table`, the selection's `css` finds the tables."""

    selection: Selection
    table: bool = False
    header_row: int | None = None
    siblings: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Condition:
    """One entry of `where`."""

    field: str
    min: float | str | None = None
    max: float | str | None = None
    match: tuple[Pattern[str], ...] = ()
    exclude: tuple[Pattern[str], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class RequestKeys:
    """None means that the key was not given."""

    url: Template | None = None
    method: str | None = None
    headers: Mapping[str, Templated] = field(default_factory=dict)
    query: Mapping[str, Templated] = field(default_factory=dict)
    form: Mapping[str, Templated] | None = None
    body: Templated = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LinkRule:
    at: KeyPath = ()
    to: str
    selection: Selection | None = None  # None if the rule builds its request and has none of steps 1 to 6
    match: tuple[Pattern[str], ...] = ()
    exclude: tuple[Pattern[str], ...] = ()
    request: RequestKeys = field(default_factory=RequestKeys)
    submit: str | None = None
    carry: tuple[Field, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Next:
    """With `param`, the rule's selection, if any, finds the cursor."""

    rule: LinkRule
    param: str | None = None
    within: Literal["query", "form", "body"] = "query"  # in
    start: int = 1
    step: int = 1
    condition: Field | None = None  # while
    max_pages: int | Field | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class PageType:
    name: str
    item_type: str
    fields: tuple[Field, ...] = ()
    each: Each | None = None
    page_fields: tuple[Field, ...] = ()
    detail: LinkRule | None = None
    where: tuple[Condition, ...] = ()
    unique: tuple[str, ...] = ()
    follow: tuple[LinkRule, ...] = ()
    next: Next | None = None
    format: Format | None = None
    render: Render | None = None
    process: str | None = None
    parse: str | None = None

    @property
    def has_items(self) -> bool:
        return bool(self.fields or self.page_fields or self.each or self.format == "csv")


@dataclass(frozen=True, slots=True, kw_only=True)
class Start:
    """An entry of `start_urls`. A sitemap's address is its request's `url`."""

    at: KeyPath = ()
    to: str
    request: RequestKeys
    loops: Mapping[str, range | tuple[Any, ...]] = field(default_factory=dict)  # for
    from_file: Template | None = None
    sitemap: bool = False
    match: tuple[Pattern[str], ...] = ()
    exclude: tuple[Pattern[str], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Login:
    request: RequestKeys
    submit: str | None = None
    success: Field | None = None
    expired: Field | None = None
    fields: tuple[Field, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Components:
    """Only what the definition lists."""

    scheduler: ComponentSpec | None = None
    downloader: ComponentSpec | None = None
    pipeline: ComponentSpec | None = None
    logger: ComponentSpec | None = None
    downloader_middlewares: tuple[ComponentSpec, ...] = ()
    spider_middlewares: tuple[ComponentSpec, ...] = ()
    pipeline_middlewares: tuple[ComponentSpec, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Output:
    path: Template
    append: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Expect:
    """Shares run from 0 to 1."""

    min_items: int | None = None
    max_failed: float = 0.05
    max_drop: float = 0.5
    fields: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Definition:
    path: Path
    name: str
    description: str = ""
    start_urls: tuple[Start, ...]
    pages: Mapping[str, PageType]
    vars: Mapping[str, Any] = field(default_factory=dict)  # after overrides
    login: Login | None = None
    settings: Settings = field(default_factory=Settings)
    components: Components = field(default_factory=Components)
    outputs: tuple[Output, ...] = ()
    expect: Expect = field(default_factory=Expect)
    python: Path | None = None
    # A hash of `start_urls`, `pages`, `login` and `python` as written, whatever their comments and layout.
    rules_digest: str = ""
    # The environment variables that it names, each with its value, or None if it is unset.
    environment: Mapping[str, str | None] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()  # each as `validate` shows it

    def check_environment(self) -> None:
        """For commands that make requests."""
        if unset := " and ".join(name for name, value in self.environment.items() if value is None):
            raise UsageError(f"{self.path} needs the environment variable {unset}; set it here, then run again")
