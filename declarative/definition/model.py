"""A checked definition, as immutable typed values. Each `key` declares a key of the language.

Shorthands are spelled out, and defaults filled in.
"""

import ast
import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from re import Pattern
from typing import Any, Literal, TypeAlias

from declarative.definition.formats import FORMATS, PageFormat, format_named
from declarative.definition.keys.declaration import declared, key
from declarative.definition.keys.value_types import (
    ANYTHING,
    COUNT_OR_SHARE,
    EXPRESSION,
    HEADERS,
    HEADING,
    NAMED,
    NOTHING,
    PLACEHOLDER,
    REGEX,
    REGEXES,
    SELECTOR,
    SELECTORS,
    SHARE,
    SWITCH,
    TEXT,
    TEXTS,
    Schema,
    choice,
    described,
    either,
    keys,
    list_of,
    named,
    names_to,
    one_or_list,
    optional,
    ref,
    whole,
)
from declarative.definition.settings import SETTINGS, Settings
from declarative.definition.template import Template
from rubberneck.errors import UsageError
from rubberneck.model import Render, Step
from rubberneck.registry import ComponentSpec

# The keys and list positions that lead to a value in the YAML text.
KeyPath: TypeAlias = tuple[str | int, ...]
# JSON whose texts are all `Template`s; `template.render` fills it in.
Templated: TypeAlias = Any
Patterns: TypeAlias = tuple[Pattern[str], ...]

# What a bound on a date may be.
TODAY, ISO_DATE = "today", re.compile(r"[0-9]{4}-[01][0-9](?:$|-[0-3][0-9])")
TYPES = (
    *("text", "int", "float", "price", "bool", "exists", "date", "datetime", "duration"),
    *("currency", "url", "html", "markdown", "file", "image"),
)
PLAIN_TRANSFORMS = ("lower", "upper", "title_case", "url_decode", "strip_html", "base64")
ARTICLE_PARTS = ("text", "markdown", "title", "author", "date")


@dataclass(frozen=True, slots=True, kw_only=True)
class Lookup:
    """The argument of the transform. `held` gives the rows, unless they are those of an entry of `lookups`."""

    name: str = key("", TEXT, "An entry of lookups, or a field, carried value or var that holds the rows.", name="in")
    by: str | None = key(None, TEXT, "The field of a row that the value must equal. Leave it out for an object's keys.")
    get: str | None = key(None, TEXT, "The field of that row to give. Default: the whole row.")
    held: Template | None = None


@dataclass(frozen=True, slots=True)
class Calc:
    """`operands` give the value of each name in it."""

    text: str
    tree: ast.expr = field(compare=False)
    operands: Mapping[str, Template]


TRANSFORM_KEYS = {
    "strip": described(TEXT, "Take these characters off both ends."),
    "replace": described(names_to(TEXT, "{OLD: NEW}", 1), "Replace each old text with the new."),
    "regex_replace": described(names_to(TEXT, "{PATTERN: NEW}", 1), "Replace each match. \\1 is the first group."),
    "split": described(TEXT, "Make several trimmed values of one, at this separator."),
    "map": described(names_to(ANYTHING, "{OLD: NEW}", 1), "Exchange whole values. Others pass, unless '*' is a key."),
    "query_param": described(TEXT, "Read this parameter of a URL."),
    "lookup": described(
        keys("the keys of lookup", declared(Lookup), "in"), "Exchange the value for a row that has it."
    ),
    "template": described(TEXT, "Text in which ${value} is the value so far."),
    "python": described(TEXT, "Call this function of the Python file with the value."),
}
_TRANSFORM = either(choice(*PLAIN_TRANSFORMS), keys("a transform's keys", TRANSFORM_KEYS) | {"minProperties": 1})
STEP_KEYS = {
    "fill": described(names_to(TEXT, "{'#search': green tea}", 1), "Replace the text in each of these boxes."),
    "select": described(names_to(TEXT, "{'#size': Large}", 1), "Choose the option with this label or value."),
    "click": described(SELECTOR, "Click what this CSS matches, once."),
    "press": described(TEXT, "Press this key, such as Enter."),
    "wait_for": described(SELECTOR, "Wait until this CSS matches."),
}
_OPTIONAL = {"optional": described(SWITCH, "Skip the step if nothing matches soon.")}
_RENDER_KEYS = {
    "steps": described(list_of(keys("a step's keys", STEP_KEYS | _OPTIONAL)), "What to do first, in order."),
    "wait_for": described(SELECTOR, "Wait until this CSS matches."),
    "click": described(SELECTORS, "Click what this CSS matches, for as long as that adds content."),
    "scroll": described(whole(0), "Scroll to the bottom this many times."),
    "capture": described(REGEX, "Read the JSON answers to the page's own requests whose URL has this regex."),
}
_RENDER = named("render", either(SWITCH, keys("the keys of render", _RENDER_KEYS)))
_FIELD = ref("field")
_TRANSFORMS = list_of(_TRANSFORM)
_CONDITIONS = ref("conditions")
_FIELDS = named("fields", names_to(_FIELD, "{title: h1}"))
_COLUMN = named("column", either(whole(1), HEADING))
_XPATHS = named("expressions", one_or_list(EXPRESSION))
_BOUND = either({"title": "a number", "type": "number"}, TEXT)
_PARAMETERS = named("parameters", names_to(either(TEXT, list_of(TEXT)), "{name: value}"))
_BODY = named("body", either(TEXT, names_to(ANYTHING, "{name: value}"), list_of(ANYTHING)))
_OPTIONS = either(names_to(ANYTHING, "{option: value}"), SWITCH, PLACEHOLDER, NOTHING)
_COMPONENT = named("component", either(TEXT, names_to(_OPTIONS, "{name: options}", 1)))
_SUBMIT = "CSS of a form to send as a browser would, with the values of form laid over it."


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Steps 1 to 6. A bare selector is already under the key that its context gives it."""

    at: KeyPath = ()
    source: "Selection | None" = key(
        None, ref("selection"), "Start from the result of another selection. Text is parsed as HTML.", name="from"
    )
    source_transforms: "tuple[Transform, ...]" = ()
    label: str | None = key(
        None, HEADING, "Read the value beside this label. Letter case and a final colon don't count."
    )
    column: str | int | None = key(None, _COLUMN, "Read a cell of the current row, by its header or its number from 1.")
    structured: tuple[str, ...] = key(
        (), TEXTS, "Read JSON-LD and microdata of a schema.org type, or OpenGraph, or all."
    )
    response_header: str | None = key(None, TEXT, "Read this header of the response.")
    value: Templated = key(None, ANYTHING, "A constant, or text with ${placeholders}.")
    first: "tuple[Field, ...]" = key((), list_of(_FIELD, 1), "Fields of any kind. The first that has a value wins.")
    calc: Calc | None = key(None, EXPRESSION, "Arithmetic on the fields above and on vars, such as price * 1.25.")
    article: str | None = key(None, choice(*ARTICLE_PARTS), "Read this part of an article, with no selector.")
    has_value: bool = False  # `value: null` is a value
    css: tuple[str, ...] = key((), SELECTORS, "A CSS selector. Of a list, the first that gives a value wins.")
    xpath: tuple[str, ...] = key((), _XPATHS, "An XPath. Of a list, the first that gives a value wins.")
    visible: bool = key(False, SWITCH, "Leave out the matches and the descendants that the markup hides.")
    remove: str | None = key(None, SELECTOR, "Leave out the descendants that match this CSS.")
    attr: str | None = key(None, TEXT, "Read this attribute in place of the text.")
    lines: bool = key(False, SWITCH, "Make a value of each line, split at <br> and at blocks.")
    regex: Pattern[str] | None = key(None, REGEX, "Keep group 1 of this regex, or its whole match.")
    json: str | None = key(None, EXPRESSION, "A JMESPath expression. Text is parsed as JSON first.")


def _selector_or(title: str, *kinds: type, without: tuple[str, ...] = ()) -> Schema:
    return either(SELECTOR, keys(title, declared(Selection, *kinds, without=without)))


@dataclass(frozen=True, slots=True)
class Transform:
    """`argument` is as written, but a `Template` for `template` and a `Lookup` for `lookup`."""

    name: str
    argument: Any = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Field:
    name: str
    selection: Selection
    transforms: tuple[Transform, ...] = key((), _TRANSFORMS, "Steps that change the value, in order.", name="transform")
    type: str | None = key(None, choice(*TYPES), "What to convert the value to.")
    fields: "tuple[Field, ...]" = key((), _FIELDS, "Build a nested object from each match.")
    many: bool = key(False, SWITCH, "Give all values as a list, not just the first.")
    join: str | None = key(None, TEXT, "Give all values, joined by this text.")
    default: Any = key(None, ANYTHING, "What a missing value becomes, in place of null.")
    when: "tuple[Condition, ...]" = key(
        (), _CONDITIONS, "It has a value only if all of these hold for the fields above."
    )
    required: bool = key(False, SWITCH, "Drop the item if this field has no value.")
    date_format: tuple[str, ...] = key((), TEXTS, "How the page writes dates, such as '%d/%m/%Y'.")
    locale: str | None = key(None, TEXT, "The language and region of its numbers and dates, such as de or en-GB.")
    timezone: str | None = key(None, TEXT, "The zone of times that name none, such as Europe/Oslo.")
    year: Literal["nearest", "next", "previous"] = key(
        "nearest", choice("nearest", "next", "previous"), "Which year a date without one is in, seen from the fetch."
    )

    @property
    def hidden(self) -> bool:
        return self.name.startswith("_")

    @property
    def may_be_objects(self) -> bool:
        """As JSON may give them, with keys that only the run knows."""
        selection = self.selection
        is_json = selection.json is not None or selection.structured or selection.has_value or selection.first
        return bool(self.fields) or (self.type is None and bool(is_json or self.transforms))


_SOURCE_KEYS = declared(Selection) | {"transform": declared(Field)["transform"]}
named("selection", either(SELECTOR, keys("a selection's keys", _SOURCE_KEYS)))
named("field", _selector_or("a field's keys", Field))


@dataclass(frozen=True, slots=True, kw_only=True)
class Each:
    """With `table`, the selection's `css` finds the tables."""

    selection: Selection
    table: bool = key(False, SELECTORS, "CSS of a table. Each row under its header is an item.")
    header_row: int | None = key(None, whole(1), "Which row of the table is its header, from 1.")
    siblings: bool = key(False, SWITCH, "Make one item of each match and its siblings up to the next match.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    match: Patterns = key((), REGEXES, "Keep only what one of these regexes is found in.")
    exclude: Patterns = key((), REGEXES, "Leave out what one of these regexes is found in.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Condition(Filter):
    """One entry of `where` or `when`. `timezone` is the one in which a bound is `today`."""

    field: str
    min: Templated = key(None, _BOUND, "The least number, or the earliest date, to keep.")
    max: Templated = key(None, _BOUND, "The greatest number, or the latest date, to keep.")
    equals: Templated = key(None, one_or_list(either(SWITCH, _BOUND)), "The value that it must be, or a list of them.")
    exists: bool | None = key(None, SWITCH, "Whether it must have a value, or must have none.")
    timezone: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class RequestKeys:
    """None means that the key was not given."""

    url: Template | None = key(None, TEXT, "The address to request.")
    method: str | None = key(None, TEXT, "The HTTP method. Default: GET, or POST with form or body.")
    headers: Mapping[str, Templated] = key({}, HEADERS, "Headers to send.")
    query: Mapping[str, Templated] = key({}, _PARAMETERS, "Parameters to add to the URL.")
    form: Mapping[str, Templated] | None = key(None, _PARAMETERS, "Values to send as a URL-encoded form.")
    body: Templated = key(None, _BODY, "What to send: a mapping or list goes as JSON, text as it is.")


@dataclass(frozen=True, slots=True, kw_only=True)
class LinkRule(Filter):
    at: KeyPath = ()
    selection: Selection | None = None  # None if the rule builds its request and has none of steps 1 to 6
    request: RequestKeys = field(default_factory=RequestKeys)
    submit: str | None = key(None, SELECTOR, _SUBMIT)
    to: str = key("", TEXT, "The page type that reads what the link leads to. Default: this one.")
    when: tuple[Condition, ...] = key((), _CONDITIONS, "Follow the link only if all of these hold.")
    carry: tuple[Field, ...] = key(
        (), _FIELDS, "Fields read on this page, and put first in every item beyond this link."
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Next:
    """With `param`, the rule's selection, if any, finds the cursor."""

    rule: LinkRule
    param: str | None = key(None, TEXT, "The parameter that counts pages, or takes the cursor that is selected.")
    within: Literal["query", "form", "body"] = key(
        "query", choice("query", "form", "body"), "Where param is. Default: query.", name="in"
    )
    click: str | None = key(None, SELECTOR, "With render: CSS of the button that shows the next page.")
    start: int = key(1, whole(), "What param counts as when the request doesn't have it. Default: 1.")
    step: int = key(1, whole(), "What is added to param for each page. Default: 1.")
    condition: Field | None = key(None, _FIELD, "Go on only while this finds something not false.", name="while")
    max_pages: int | Field | None = key(
        None, either(whole(1), _FIELD), "Stop after this many pages: a number, or a field that reads one."
    )


@dataclass(frozen=True, slots=True)
class StepRule:
    """A step of `render`, whose `value` is filled in for each request."""

    step: Step
    value: Template


_EACH = _selector_or("the keys of each", Each)
_DETAIL = _selector_or("the keys of detail", RequestKeys, LinkRule, without=("carry",))
_FOLLOW = _selector_or("the keys of a follow rule", RequestKeys, LinkRule)
_NEXT = _selector_or("the keys of next", RequestKeys, LinkRule, Next, without=("to", "carry"))
named("conditions", names_to(keys("a condition's keys", declared(Condition)), "{price: {max: 20}}"))


@dataclass(frozen=True, slots=True, kw_only=True)
class PageType:
    name: str
    is_for_lookups: bool = False  # and for nothing else, so that its items are no output
    fields: tuple[Field, ...] = key((), _FIELDS, "What one item holds. Without each, the page is one item.")
    each: Each | None = key(None, _EACH, "Make one item of each match.")
    page_fields: tuple[Field, ...] = key(
        (), _FIELDS, "Fields read once from the whole page, and put first in each item."
    )
    expand: tuple[str, ...] = key((), TEXTS, "Make an item of each element of this many field, then of the next.")
    detail: LinkRule | None = key(None, _DETAIL, "A link inside each item, to a page whose fields are added to it.")
    where: tuple[Condition, ...] = key((), _CONDITIONS, "Keep an item only if all of these hold.")
    unique: tuple[str, ...] = key((), TEXTS, "The fields that identify an item. Of equal items, the first is kept.")
    item_type: str = key("", TEXT, "The name of the items' table or sheet.")
    follow: tuple[LinkRule, ...] = key((), list_of(_FOLLOW), "The links to follow.")
    next: Next | None = key(None, _NEXT, "How to get the next page of a list.")
    blocked: Field | None = key(None, _FIELD, "Where this finds something, the page is a refusal, and is retried.")
    empty: Field | None = key(None, _FIELD, "Where this finds something, the page is rightly empty.")
    format: str | None = key(None, choice(*FORMATS), "How to read the page. Default: XML if served so, else HTML.")
    render: Render | None = key(None, _RENDER, "Read it in a browser.")
    steps: tuple[StepRule, ...] = ()
    cache: float | Literal["off"] | None = key(
        None, declared(Settings)["cache"], "The setting cache, for the pages of this type."
    )
    process: str | None = key(None, TEXT, "A function of the Python file that changes or drops each item.")
    parse: str | None = key(None, TEXT, "A generator or Spider class of the Python file that reads the page.")

    @property
    def page_format(self) -> PageFormat:
        return format_named(self.format)

    @property
    def has_rows(self) -> bool:
        """Whether its items are the rows of a table or a sheet."""
        return self.each.table if self.each else self.page_format.has_rows

    @property
    def has_items(self) -> bool:
        return bool(self.fields or self.page_fields or self.each or self.page_format.has_rows)

    @property
    def is_list(self) -> bool:
        """Whether to lose one of its pages is to lose others' data too. In a broad crawl, other ways lead there."""
        if self.each or self.page_format.has_rows:
            return True
        if any(rule.to == self.name for rule in self.follow):
            return False
        return bool(self.next or (self.follow and not self.fields))


@dataclass(frozen=True, slots=True, kw_only=True)
class Start(Filter):
    """An entry of `start_urls` or `lookups`.

    A sitemap's address is its request's `url`, and `listed` builds the request for each address in it, if that is not
    asked for as it is. `from_file` counts from `folder`. A loop is as `ranges.choices` takes it.
    """

    at: KeyPath = ()
    request: RequestKeys
    listed: RequestKeys | None = None
    folder: Path = Path()
    to: str = key("", TEXT, "The page type that reads it. Default: the first.")
    loops: Mapping[str, Any] = key(
        {},
        names_to(either(TEXT, list_of(ANYTHING, 1)), "{n: 1..50}"),
        "Placeholders, each with a list or a range such as 1..50. Every combination is requested.",
        name="for",
    )
    from_file: Template | None = key(None, TEXT, "A file with a URL a line; or with url, a CSV file of placeholders.")
    sitemap: bool = key(False, TEXT, "The URL of a sitemap, a sitemap index, or a robots.txt that lists some.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Login:
    request: RequestKeys
    submit: str | None = key(None, SELECTOR, _SUBMIT)
    render: Render | None = key(None, _RENDER, "Log in with a browser, by its steps.")
    steps: tuple[StepRule, ...] = ()
    success: Field | None = key(None, _FIELD, "Must match the answer to the login, or the run stops.")
    expired: Field | None = key(None, _FIELD, "A page that matches this is fetched again after a new login.")
    fields: tuple[Field, ...] = key((), _FIELDS, "Read from the answer, for use as ${login.NAME}.")


_Specs: TypeAlias = tuple[ComponentSpec, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Components:
    """Only what the definition lists."""

    scheduler: ComponentSpec | None = key(None, _COMPONENT, "What keeps the queue of requests. Default: sqlite.")
    downloader: ComponentSpec | None = key(None, _COMPONENT, "What fetches pages. Default: session_pool.")
    pipeline: ComponentSpec | None = key(None, _COMPONENT, "What gets every item, besides the run's own store.")
    logger: ComponentSpec | None = key(None, _COMPONENT, "What gets the log records.")
    downloader_middlewares: _Specs = key((), list_of(_COMPONENT), "Steps around each download, added to the defaults.")
    spider_middlewares: _Specs = key((), list_of(_COMPONENT), "Steps around the reading of each page.")
    pipeline_middlewares: _Specs = key((), list_of(_COMPONENT), "Steps around the pipeline.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Output:
    path: Template = key(None, TEXT, "A file whose extension picks the format, or a postgresql:// URL.")
    append: bool = key(False, either(PLACEHOLDER, SWITCH), "In a database, keep the rows of earlier runs.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Expect:
    """Shares are floats, from 0 to 1."""

    min_items: int | None = key(None, whole(0), "The fewest items of a healthy run. Default: 1.")
    max_failed: float = key(0.05, SHARE, "The largest share of requests that may fail. Default: 5%.")
    max_drop: float = key(0.5, SHARE, "The largest fall in items from the recent healthy runs. Default: 50%.")
    max_gaps: int | float = key(0, COUNT_OR_SHARE, "How many list pages may be lost, or what share. Default: 0.")
    ignore_vars: tuple[str, ...] = key((), TEXTS, "Vars that may change without making it another crawl.")
    fields: Mapping[str, float] = key(
        {}, names_to(SHARE, "{price: 99%}"), "For each field, the least share of items with a value."
    )


PAGE = keys("a page type's keys", declared(PageType))
_PAGES = names_to(PAGE, "{main: {fields: {title: h1}}}", 1)
_START = keys("a start URL's keys", declared(RequestKeys, Start))
_STARTS = list_of(either(TEXT, _START), 1)
_LOOKUPS = optional(names_to(_START, "{owners: {from_file: owners.csv}}"))
_VARS = optional(names_to(ANYTHING, "{site: https://example.org}"))
_LOGIN = keys("the keys of login", declared(RequestKeys, Login), "url")
_COMPONENTS = optional(keys("the keys of components", declared(Components)))
_OUTPUTS = one_or_list(either(TEXT, keys("an output's keys", declared(Output), "path")))
_EXPECT = optional(keys("the keys of expect", declared(Expect)))
CHANGES = ("new", "changed", "gone", "back")


@dataclass(frozen=True, slots=True, kw_only=True)
class Watch:
    """An `identity` of None stands for the page type's `unique`."""

    identity: tuple[str, ...] | None = key(
        None, either(TEXT, list_of(TEXT)), "The fields that identify an item. Default: its unique.", name="key"
    )
    ignore: tuple[str, ...] = key((), TEXTS, "Fields whose change doesn't count.")
    fields: tuple[str, ...] = key((), TEXTS, "The only fields whose change counts.")
    events: tuple[str, ...] = key(CHANGES, one_or_list(choice(*CHANGES)), "The changes to report. Default: all.")
    where: tuple[Condition, ...] = key((), _CONDITIONS, "Report only the items for which all of these hold.")
    outputs: tuple[Output, ...] = key((), _OUTPUTS, "Where the history of changes goes.", name="output")
    notify: tuple[Template, ...] = key((), TEXTS, "Addresses to tell: a webhook's URL, or one that Apprise knows.")


_WATCH = optional(keys("the keys of watch", declared(Watch)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Definition:
    path: Path
    name: str = key("", TEXT, "The site's name, which outputs and runs are named after. Default: the file's.")
    description: str = key("", optional(TEXT), "A note for whoever reads the definition.")
    version: int = key(1, {"title": "1", "type": "integer", "const": 1}, "The version of the language: 1.")
    extends: str | None = key(None, TEXT, "Another definition to start from, relative to this one.")
    vars: Mapping[str, Any] = key({}, _VARS, "Values for ${placeholders}. --var NAME=VALUE overrides one.")
    lookups: Mapping[str, Start] = key({}, _LOOKUPS, "Tables for the transform lookup, from a file or from pages.")
    start_urls: tuple[Start, ...] = key((), _STARTS, "Where the crawl begins.")
    pages: Mapping[str, PageType] = key({}, _PAGES, "The page types, by name. The first reads the start URLs.")
    blocked: Field | None = key(None, _FIELD, "The blocked of each HTML page type that has none of its own.")
    login: Login | None = key(None, _LOGIN, "How to log in before the crawl.")
    settings: Settings = key(Settings(), optional(SETTINGS), "Speed, limits and more. --set KEY=VALUE overrides one.")
    components: Components = key(Components(), _COMPONENTS, "Parts of the engine to exchange or add.")
    outputs: tuple[Output, ...] = key((), _OUTPUTS, "Where the items go. Default: NAME.jsonl.", name="output")
    expect: Expect = key(Expect(), _EXPECT, "What a healthy run looks like.")
    watch: Watch | None = key(None, _WATCH, "Report what is new, changed or gone since the earlier runs.")
    python: Path | None = key(None, TEXT, "A Python file with hooks and components, relative to the definition.")
    # The rules and the settings (with those of `--set`) as plain values, with their placeholders unfilled.
    written: Mapping[str, Any] = field(default_factory=dict)
    # A hash of the keys that say what to fetch and read, whatever their comments and layout.
    rules_digest: str = ""
    # The environment variables that it names, each with its value, or None if it is unset.
    environment: Mapping[str, str | None] = field(default_factory=dict)
    bases: tuple[Path, ...] = ()  # the files that it extends
    warnings: tuple[str, ...] = ()  # each as `validate` shows it

    def check_environment(self) -> None:
        """For commands that make requests."""
        if unset := " and ".join(name for name, value in self.environment.items() if value is None):
            raise UsageError(f"{self.path} needs the environment variable {unset}; set it here, then run again")


SITE = keys("the keys at the top", declared(Definition), "start_urls", "pages")
SITE["patternProperties"] = {"^x-": described(ANYTHING, "Ignored; a home for YAML anchors.")}


def schema() -> Schema:
    """The JSON Schema of a definition."""
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Rubberneck site definition"}
    return deepcopy(header | SITE | header | {"definitions": NAMED})
