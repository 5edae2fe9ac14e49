"""Which values must not be recorded."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote

from declarative.definition import Definition, walk
from declarative.definition.model import RequestKeys
from declarative.definition.template import Template, as_text
from rubberneck.model import Response

_SECRET_NAME = re.compile(
    r"passw|passphrase|passcode|secret|token|csrf|xsrf|credential|authori[sz]ation|cookie|"
    r"(?:api|access|private|subscription|license)[\W_]?key|"
    r"(?<![a-z])(?:pass|pwd?|pin|auth|jwt|otp)(?![a-z])|^key$|^x-.*-key$",
    re.IGNORECASE,
)
_SESSION_NAME = re.compile(r"sess|sid|login|remember", re.IGNORECASE)
# A cookie such as `theme=dark` or `year=2026` is no secret, and masking its value would spoil the page.
_RANDOM = re.compile(r"(?=.*\d).{8,}|.{16,}", re.DOTALL)
_USERINFO = re.compile(r"://[^/:@]*:([^/@]+)@")


def is_secret_name(name: str) -> bool:
    return _SECRET_NAME.search(name) is not None


def written_secrets(definition: Definition) -> Iterator[str]:
    """Passwords, keys and cookies that the definition, `--var` or `--set` spell out."""
    settings = definition.settings
    if settings.auth:
        yield settings.auth[1]
        yield b64encode(":".join(settings.auth).encode("utf-8", "replace")).decode()
    yield from _cookies(settings.cookies.items())
    yield from _named([definition.vars, settings.headers])
    for keys in walk(definition, RequestKeys):
        yield from _in_request(keys)


def session_secrets(sections: Mapping[str, Mapping[str, Any]], login: Mapping[str, Any]) -> Iterator[str]:
    """The cookies in a run's shared state, and what its login gave."""
    for section, entries in sections.items():
        if section.startswith("cookies "):
            yield from _cookies((entry[0], entry[1]) for entry in entries.values())
    for name, value in _leaves(login):
        if _is_telling(name.removeprefix("login."), value):
            yield value


def page_secrets(response: Response) -> Iterator[str]:
    """Cookies and tokens that come with a page, those of its forms too."""
    yield from _cookies(response.cookies.items())
    yield from _named(dict(response.headers.merged({"set-cookie": None})))
    if response.kind == "html" and "json" not in response.content_type:
        for element in response.html.iter("input", "meta"):
            value = element.get("value") or element.get("content") or ""
            is_token = is_secret_name(element.get("name", "")) and _RANDOM.fullmatch(value) and " " not in value
            if is_token or element.get("type") == "password":
                yield value


def _in_request(keys: RequestKeys) -> Iterator[str]:
    yield from _named([keys.headers, keys.query, keys.form, keys.body])
    if keys.url and (url := keys.url.render_url({})):
        yield from _named(dict(parse_qsl(url.partition("?")[2])))
        yield from map(unquote, _USERINFO.findall(url))


def _named(data: Any) -> Iterator[str]:
    for name, value in _leaves(data):
        if name.lower() == "cookie":
            yield from _cookies(pair.strip().partition("=")[::2] for pair in value.split(";"))
        elif name.lower().endswith("authorization"):
            yield value.rpartition(" ")[2]
        elif is_secret_name(name) and "${" not in value:
            yield value


def _leaves(data: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(data, Template):
        data = data.render({})
    if isinstance(data, Mapping):
        for key, inner in data.items():
            yield from _leaves(inner, str(key))
    elif isinstance(data, list | tuple):
        for inner in data:
            yield from _leaves(inner, name)
    elif data is not None and not isinstance(data, bool):
        yield name, as_text(data)


def _cookies(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    for name, value in pairs:
        if _is_telling(name, value):
            yield from (value.strip('"'), unquote(value.strip('"')))


def _is_telling(name: str, value: str) -> bool:
    return bool(is_secret_name(name) or _SESSION_NAME.search(name) or _RANDOM.fullmatch(value))
