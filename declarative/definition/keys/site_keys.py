"""The top-level keys and the settings, and the published schema that all keys make."""

from copy import deepcopy

from declarative.definition.keys.page_keys import FIELD, FIELDS, FILTER_KEYS, HEADERS, PAGE, REQUEST_KEYS, SUBMIT
from declarative.definition.keys.value_types import (
    ANYTHING,
    NAMED,
    NOTHING,
    PLACEHOLDER,
    SWITCH,
    TEXT,
    Shape,
    choice,
    either,
    key,
    keys,
    list_of,
    named,
    names_to,
    one_or_list,
    pattern,
    whole,
)

_AMOUNT = r"([0-9]{1,15}(\.[0-9]+)?|\.[0-9]+) ?"
_SECONDS = {"title": "a number of seconds", "type": "number", "minimum": 0}
_DURATION = named("duration", either(_SECONDS, pattern("a time such as 30s, 10m, 2h or 7d", f"^{_AMOUNT}[smhd]?$")))
_CACHE = either(
    _SECONDS,
    pattern("a time such as 30s, 10m, 2h or 7d", f"^({_AMOUNT}[smhd]?|off)$"),
    {"title": "off", "type": "boolean", "const": False},
    NOTHING,
)
_SIZE = either(whole(1), pattern("a size such as 500 KB or 64 MB", f"^{_AMOUNT}([KkMmGg]i?)?[Bb]$"))
_RATE = either({"title": "a number above 0", "type": "number", "exclusiveMinimum": 0}, choice("unlimited"))
_SHARE = named(
    "share",
    either(
        pattern("a share from 0% to 100%", r"^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?) ?%$"),
        {"title": "a fraction below 1", "type": "number", "minimum": 0, "exclusiveMaximum": 1},
    ),
)
_AUTH = keys(
    "{user: NAME, password: TEXT}",
    {"user": key(TEXT, "The user's name."), "password": key(TEXT, "The password, best as ${env.NAME}.")},
    "user",
    "password",
)


def _limit(least: int) -> Shape:
    return either(whole(least), choice("none"), NOTHING)


def _setting(shape: Shape, description: str) -> Shape:
    return key(either(PLACEHOLDER, shape), description)


_OPTIONAL_TEXT = either(TEXT, NOTHING)
SETTING_KEYS = {
    "concurrency": _setting(whole(1, 10_000), "Requests in flight, in all. Default: 16."),
    "per_host": _setting(whole(1, 10_000), "Requests in flight to one host. Default: 4."),
    "rate": _setting(_RATE, "Requests a second to one host, or unlimited. Default: 4, but unlimited on loopback."),
    "timeout": _setting(_DURATION, "The deadline for one whole response. Default: 30s."),
    "retries": _setting(whole(0), "How often to try again after a passing fault. Default: 3."),
    "retry_wait": _setting(_DURATION, "The wait before the first retry; it doubles each time. Default: 1s."),
    "max_bytes": _setting(_SIZE, "The largest page, after decompression. Default: 64 MB."),
    "robots": _setting(SWITCH, "Obey robots.txt. Default: true."),
    "allowed_domains": _setting(
        either(choice("any"), list_of(TEXT)), "Domains to crawl besides those of the start URLs, or any."
    ),
    "max_depth": _setting(_limit(0), "The most links to follow in a row from a start URL."),
    "max_pages": _setting(_limit(1), "The most pages to fetch."),
    "max_items": _setting(_limit(1), "The most items to keep."),
    "user_agent": _setting(TEXT, "How the crawler introduces itself. Default: rubberneck/VERSION."),
    "headers": _setting(HEADERS, "Headers for the hosts that the definition names."),
    "cookies": _setting(names_to(TEXT, "{name: value}"), "Cookies for the hosts that the definition names."),
    "auth": _setting(_AUTH, "HTTP basic authentication for the hosts that the definition names."),
    "proxy": _setting(_OPTIONAL_TEXT, "A proxy's URL, or '' for none. Default: the environment's."),
    "verify_tls": _setting(either(SWITCH, TEXT), "Check certificates: true, false, or the path of a CA file."),
    "cache": _setting(_CACHE, "Reuse responses younger than this, and revalidate older ones. Default: off."),
    "encoding": _setting(_OPTIONAL_TEXT, "Read pages in this encoding, whatever they say."),
    "locale": _setting(_OPTIONAL_TEXT, "The locale of fields that name none, such as de or en-GB."),
    "timezone": _setting(_OPTIONAL_TEXT, "The timezone of fields that name none, such as Europe/Oslo."),
    "files_dir": _setting(TEXT, "The folder for downloaded files and images. Default: files."),
    "state_dir": _setting(TEXT, "The folder where runs keep their state. Default: .rubberneck."),
    "resume_within": _setting(_DURATION, "A run that stopped longer ago is not resumed unasked. Default: 12h."),
    "chromium": _setting(_OPTIONAL_TEXT, "The path of the browser for render. Default: a Chromium on PATH."),
    "amqp_url": _setting(TEXT, "RabbitMQ's URL, for a cluster. Default: loopback."),
    "redis_url": _setting(TEXT, "Redis's URL, for a cluster. Default: loopback."),
}
SETTINGS = keys("the settings", SETTING_KEYS)

_START = keys(
    "a start URL's keys",
    {
        **REQUEST_KEYS,
        "to": key(TEXT, "The page type that reads it. Default: the first."),
        "for": key(
            names_to(either(TEXT, list_of(ANYTHING, 1)), "{n: 1..50}"),
            "Placeholders, each with a list or a range such as 1..50. Every combination is requested.",
        ),
        "from_file": key(TEXT, "A file with a URL a line; or with url, a CSV file whose columns are placeholders."),
        "sitemap": key(TEXT, "The URL of a sitemap, a sitemap index, or a robots.txt that lists some."),
        **FILTER_KEYS,
    },
)
_LOGIN = keys(
    "the keys of login",
    {
        **REQUEST_KEYS,
        **SUBMIT,
        "success": key(FIELD, "Must match the answer to the login, or the run stops."),
        "expired": key(FIELD, "A page that matches this is fetched again after a new login."),
        "fields": key(FIELDS, "Read from the answer, for use as ${login.NAME}."),
    },
    "url",
)
_OPTIONS = either(names_to(ANYTHING, "{option: value}"), SWITCH, PLACEHOLDER, NOTHING)
_COMPONENT = named("component", either(TEXT, names_to(_OPTIONS, "{name: options}", 1)))
_COMPONENTS = keys(
    "the keys of components",
    {
        "scheduler": key(_COMPONENT, "What keeps the queue of requests. Default: sqlite."),
        "downloader": key(_COMPONENT, "What fetches pages. Default: session_pool."),
        "pipeline": key(_COMPONENT, "What gets every item, besides the run's own store."),
        "logger": key(_COMPONENT, "What gets the log records."),
        "downloader_middlewares": key(list_of(_COMPONENT), "Steps around each download, added to the defaults."),
        "spider_middlewares": key(list_of(_COMPONENT), "Steps around the reading of each page."),
        "pipeline_middlewares": key(list_of(_COMPONENT), "Steps around the pipeline."),
    },
)
_OUTPUT = keys(
    "an output's keys",
    {
        "path": key(TEXT, "A file whose extension picks the format, or a postgresql:// URL."),
        "append": key(either(PLACEHOLDER, SWITCH), "In a database, keep the rows of earlier runs."),
    },
    "path",
)
_EXPECT = keys(
    "the keys of expect",
    {
        "min_items": key(whole(0), "The fewest items of a healthy run. Default: 1."),
        "max_failed": key(_SHARE, "The largest share of requests that may fail. Default: 5%."),
        "max_drop": key(_SHARE, "The largest fall in items since the last healthy run. Default: 50%."),
        "fields": key(names_to(_SHARE, "{price: 99%}"), "For each field, the least share of items with a value."),
    },
)

SITE = keys(
    "the keys at the top",
    {
        "name": key(TEXT, "The site's name, which outputs and runs are named after. Default: the file's."),
        "description": key(_OPTIONAL_TEXT, "A note for whoever reads the definition."),
        "version": key({"title": "1", "type": "integer", "const": 1}, "The version of the language: 1."),
        "vars": key(
            either(names_to(ANYTHING, "{site: https://example.org}"), NOTHING),
            "Values for ${placeholders}. --var NAME=VALUE overrides one.",
        ),
        "start_urls": key(list_of(either(TEXT, _START), 1), "Where the crawl begins."),
        "pages": key(
            names_to(PAGE, "{main: {fields: {title: h1}}}", 1),
            "The page types, by name. The first reads the start URLs.",
        ),
        "login": key(_LOGIN, "How to log in before the crawl."),
        "settings": key(either(SETTINGS, NOTHING), "Speed, limits and more. --set KEY=VALUE overrides one."),
        "components": key(either(_COMPONENTS, NOTHING), "Parts of the engine to exchange or add."),
        "output": key(one_or_list(either(TEXT, _OUTPUT)), "Where the items go. Default: NAME.jsonl."),
        "expect": key(either(_EXPECT, NOTHING), "What a healthy run looks like."),
        "python": key(TEXT, "A Python file with hooks and components, relative to the definition."),
    },
    "start_urls",
    "pages",
) | {"patternProperties": {"^x-": key(ANYTHING, "Ignored; a home for YAML anchors.")}}


def schema() -> Shape:
    """The JSON Schema of a definition."""
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Rubberneck site definition"}
    return deepcopy(header | SITE | header | {"definitions": NAMED})
