"""The `settings` of a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.value_types import (
    HEADERS,
    NOTHING,
    PLACEHOLDER,
    SWITCH,
    TEXT,
    Schema,
    choice,
    described,
    either,
    keys,
    list_of,
    named,
    names_to,
    optional,
    pattern,
    text,
    whole,
)
from rubberneck.version import USER_AGENT

_AMOUNT = r"([0-9]{1,15}(\.[0-9]+)?|\.[0-9]+) ?"
_SECONDS = {"title": "a number of seconds", "type": "number", "minimum": 0}
DURATION = named("duration", either(_SECONDS, pattern("a time such as 30s, 10m, 2h or 7d", f"^{_AMOUNT}[smhd]?$")))
_CACHE = either(
    _SECONDS,
    pattern("a time such as 30s, 10m, 2h or 7d", f"^({_AMOUNT}[smhd]?|off)$"),
    {"title": "off", "type": "boolean", "const": False},
    NOTHING,
)
_SIZE = either(whole(1), pattern("a size such as 500 KB or 64 MB", f"^{_AMOUNT}([KkMmGg]i?)?[Bb]$"))
_RATE = either({"title": "a number above 0", "type": "number", "exclusiveMinimum": 0}, choice("unlimited"))
_AUTH = keys(
    "{user: NAME, password: TEXT}",
    {"user": described(TEXT, "The user's name."), "password": described(TEXT, "The password, best as ${env.NAME}.")},
    "user",
    "password",
)


def _limit(least: int) -> Schema:
    return either(whole(least), choice("none"), NOTHING)


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """How a run behaves. Durations are seconds. A `rate` of None is the default, and `unlimited` is infinity."""

    concurrency: int = key(16, whole(1, 10_000), "Requests in flight, in all. Default: 16.")
    per_host: int = key(4, whole(1, 10_000), "Requests in flight to one host. Default: 4.")
    rate: float | None = key(
        None, _RATE, "Requests a second to one host, or unlimited. Default: 4, but unlimited on loopback."
    )
    timeout: float = key(30, DURATION, "The deadline for one whole response. Default: 30s.")
    retries: int = key(3, whole(0), "How often to try again after a passing fault. Default: 3.")
    retry_wait: float = key(1, DURATION, "The wait before the first retry; it doubles each time. Default: 1s.")
    max_bytes: int = key(64 * 2**20, _SIZE, "The largest page, after decompression. Default: 64 MB.")
    robots: bool = key(True, SWITCH, "Obey robots.txt. Default: true.")
    allowed_domains: tuple[str, ...] | Literal["any"] = key(
        (), either(choice("any"), list_of(TEXT)), "Domains to crawl besides those of the start URLs, or any."
    )
    trusted_hosts: tuple[str, ...] = key((), list_of(TEXT), "Further hosts that get headers, cookies and auth.")
    max_depth: int | None = key(None, _limit(0), "The most links to follow in a row from a start URL.")
    max_pages: int | None = key(None, _limit(1), "The most pages to fetch.")
    max_items: int | None = key(None, _limit(1), "The most items to keep.")
    user_agent: str = key(USER_AGENT, TEXT, "How the crawler introduces itself. Default: rubberneck/VERSION.")
    headers: Mapping[str, str] = key({}, HEADERS, "Headers for the site's own hosts, and trusted_hosts.")
    cookies: Mapping[str, str] = key(
        {},
        either(names_to(TEXT, "{name: value}"), text("the path of a cookies.txt")),
        "Cookies for the site's own hosts and trusted_hosts, or a file of a browser's exported cookies.",
    )
    cookie_file: Path | None = None  # what `cookies` names, if it is not a mapping
    auth: tuple[str, str] | None = key(
        None, _AUTH, "HTTP Basic or Digest authentication for the site's own hosts, and trusted_hosts."
    )
    proxy: str | None = key(
        None, optional(TEXT), "An HTTP or SOCKS5 proxy's URL, or '' for none. Default: the environment's."
    )
    verify_tls: bool | str = key(
        True, either(SWITCH, TEXT), "Check certificates: true, false, or the path of a CA file."
    )
    legacy_tls: bool = key(False, SWITCH, "Allow old TLS protocols and ciphers. Default: false.")
    cache: float | None = key(
        None, _CACHE, "Reuse responses younger than this, and revalidate older ones. Default: off."
    )
    encoding: str | None = key(None, optional(TEXT), "Read pages in this encoding, whatever they say.")
    locale: str | None = key(None, optional(TEXT), "The locale of fields that name none, such as de or en-GB.")
    timezone: str | None = key(None, optional(TEXT), "The timezone of fields that name none, such as Europe/Oslo.")
    files_dir: str = key("files", TEXT, "The folder for downloaded files and images. Default: files.")
    state_dir: str = key(".rubberneck", TEXT, "The folder where runs keep their state. Default: .rubberneck.")
    resume_within: float = key(
        12 * 3600, DURATION, "A run that stopped longer ago is not resumed unasked. Default: 12h."
    )
    keep_runs: int | None = key(None, _limit(1), "After a healthy run, keep only so many finished runs. Default: all.")
    chromium: str | None = key(None, optional(TEXT), "The path of the browser for render. Default: an installed one.")
    amqp_url: str = key(
        "amqp://guest:guest@127.0.0.1:5672/%2F", TEXT, "RabbitMQ's URL, for a cluster. Default: loopback."
    )
    redis_url: str = key("redis://127.0.0.1:6379/0", TEXT, "Redis's URL, for a cluster. Default: loopback.")


# In a definition, a placeholder may stand for any setting.
SETTINGS = keys(
    "the settings",
    {
        name: described(either(PLACEHOLDER, schema), schema["description"])
        for name, schema in declared(Settings).items()
    },
)
