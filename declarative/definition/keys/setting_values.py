"""Settings, from the file and from `--set`."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import yaml

from declarative.definition.checks import expressions
from declarative.definition.checks.references import RUN, Scope
from declarative.definition.checks.structure import checked
from declarative.definition.diagnostics import Report, shown, suggestion
from declarative.definition.keys import value_types
from declarative.definition.keys.requests import check_headers, check_one_line
from declarative.definition.keys.site_keys import SETTING_KEYS
from declarative.definition.keys.variables import is_broken_anywhere
from declarative.definition.settings import Settings
from declarative.definition.template import as_text, placeholders, plain
from declarative.definition.yaml.command_line import raise_first_error, read_typed
from declarative.definition.yaml.located import BROKEN, Document, Located
from rubberneck.errors import UsageError
from rubberneck.web import encoding

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "b": 1, "kb": 2**10, "mb": 2**20, "gb": 2**30}
_DOMAIN = re.compile(r"[^\s/:@*?#,\[\]]+|\[[0-9a-f:.]+\]|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*")
# What a filled-in value must be: a placeholder is no longer an alternative.
_SHAPES = {name: shape | {"anyOf": shape["anyOf"][1:]} for name, shape in SETTING_KEYS.items()}


def read_settings(overrides: Mapping[str, str] | None = None) -> Settings:
    """The default settings, with the values of `--set`."""
    return Settings(**_overrides(overrides or {}))


def read_site_settings(
    spot: Located, overrides: Mapping[str, str], scope: Scope, values: Mapping[str, str]
) -> Settings:
    """`scope` knows the login's names, and `values` are the run's."""
    found = _overrides(overrides)
    without_login = replace(scope, names=RUN).barring(["login"], "of the settings, only headers can use the login")
    for name, entry in spot.items():
        if name in overrides or entry.is_broken:
            continue
        # The login has not happened yet, so its placeholders stay as they are.
        used = placeholders(" ".join(str(inner.value) for _, inner in entry.items()))
        kept = {one: f"${{{one}}}" for one in used if one.startswith("login.")}
        filled = _filled(name, entry, scope if name == "headers" else without_login, {**values, **kept})
        if not is_broken_anywhere(value := _convert(name, entry.holding(filled), entry)):
            found[name] = value
    return Settings(**found)


def _filled(name: str, spot: Located, scope: Scope, values: Mapping[str, str]) -> Any:
    """Text that had a placeholder is read as `--set` would read it."""
    text = scope.fill(spot, values, as_text=True)
    if text == spot.raw or not isinstance(text, str):
        return text
    try:
        return read_typed(name, text, _SHAPES[name])
    except UsageError:
        return text


def _overrides(given: Mapping[str, str]) -> dict[str, Any]:
    found = {}
    for name, text in given.items():
        option = f"--set {name}"
        if name not in _SHAPES:
            raise UsageError(f"{option}: unknown setting {shown(name)}; {suggestion(name, _SHAPES)}")
        mark: Any = yaml.Mark(option, 0, 0, 0, None, 0)
        document = Document(Report(option), values={(name,): yaml.ScalarNode("", text, mark, mark)})
        spot = Located(document, (name,), read_typed(option, text, _SHAPES[name]))
        if isinstance(spot.raw, str) and value_types.pick(_SHAPES[name], {}):
            raise UsageError(f"{option}: write a mapping, as in --set '{name}={{NAME: VALUE}}'")
        found[name] = _convert(name, spot, spot)
        raise_first_error(document.report)
    return found


def _convert(name: str, spot: Located, written: Located) -> Any:
    """Messages quote `written`, since the value may come from the environment."""
    text = as_text(written.value)
    spot = checked(spot, _SHAPES[name], text if spot.raw != written.raw else None)
    if spot.value is None:
        return BROKEN if spot.is_broken else None
    check_one_line(spot)
    if name in _CONVERTERS:
        return _CONVERTERS[name](spot, text)
    return int(spot.value) if isinstance(spot.value, float) else spot.value


def _amount(spot: Located, _: str = "") -> float:
    if not isinstance(spot.value, str):
        return float(spot.value) if isinstance(spot.value, float) else spot.value
    number = spot.value.strip().rstrip("smhdKkMGgiBb")
    return float(number) * _UNITS[spot.value.strip()[len(number) :].lower().replace("i", "")]


def _above_zero(spot: Located, written: str) -> float:
    if (amount := _amount(spot)) <= 0:
        spot.error("bad-value", f"{spot.subject} must be above 0, not {shown(written)}", "for no limit, make it large")
    return amount


def _limit(spot: Located, _: str) -> int | None:
    return None if spot.value == "none" else int(spot.value)


def _domains(spot: Located, written: str) -> Any:
    if spot.value == "any":
        return "any"
    domains = []
    for entry in spot.texts():
        domain = entry.value.strip().lower().removeprefix("*.").strip(".")
        if not _DOMAIN.fullmatch(domain):
            hint = "write only the name, as in example.org, without https://, a port or a path"
            entry.error("bad-value", "an entry of 'allowed_domains' is not a domain", hint)
        domains.append(domain)
    return "any" if "any" in domains else tuple(domains)


def _headers(spot: Located, _: str) -> Any:
    check_headers(spot)
    return _set_entries(spot)


def _cookies(spot: Located, _: str) -> Any:
    for name, entry in spot.items():
        if not re.fullmatch(r"[^\s;=]+", name) or re.search(r"[;\x00-\x1f]", entry.get("")):
            hint = "give each cookie an entry of its own, without ; or line breaks"
            entry.error("bad-value", f"{shown(name)} cannot be sent as a cookie", hint, on_key=True)
    return _set_entries(spot)


def _set_entries(spot: Located) -> dict[str, str]:
    return {name: entry.value for name, entry in spot.items() if entry.value is not None}


def _encoding(spot: Located, written: str) -> Any:
    if not encoding.is_known(spot.value):
        spot.error("bad-value", f"unknown encoding {shown(written)}", "write one such as utf-8, windows-1252 or gbk")
    return spot.value


def _checked_by(check: Callable[[Located, str], None]) -> Callable[[Located, str], Any]:
    def convert(spot: Located, written: str) -> Any:
        check(spot, written)
        return spot.value

    return convert


def _url(example: str, *schemes: str) -> Callable[[Located, str], Any]:
    def check(spot: Located, _: str) -> None:
        scheme, separator, _ = spot.value.lower().partition("://")
        if (scheme if separator else "") not in schemes:
            spot.error("bad-url", f"{spot.subject} is not a URL of the right kind", f"write one such as {example}")

    return _checked_by(check)


def _not_empty(spot: Located, _: str) -> None:
    if spot.value == "":
        spot.error("empty-value", f"{spot.subject} is empty", "give it a value, or remove it")


def _ca_file(spot: Located, written: str) -> None:
    if str(spot.value).lower() in ("", "yes", "no", "on", "off", "true", "false") and isinstance(spot.value, str):
        message = f"'verify_tls' must be true, false or a CA file, not {shown(written)}"
        spot.error("bad-value", message, "write true or false, in small letters and without quotes")


_CONVERTERS: dict[str, Callable[[Located, str], Any]] = {
    "rate": lambda spot, _: math.inf if spot.value == "unlimited" else plain(spot.value),
    "timeout": _above_zero,
    "retry_wait": _amount,
    "resume_within": _amount,
    "cache": lambda spot, _: None if spot.value is False or spot.value == "off" else _amount(spot),
    "max_bytes": lambda spot, written: math.ceil(_above_zero(spot, written)),
    "max_depth": _limit,
    "max_pages": _limit,
    "max_items": _limit,
    "allowed_domains": _domains,
    "headers": _headers,
    "cookies": _cookies,
    "auth": lambda spot, _: (spot["user"].get(""), spot["password"].get("")),
    "proxy": _url("http://proxy.example.org:8080", "", "http", "https"),
    "verify_tls": _checked_by(_ca_file),
    "encoding": _encoding,
    "locale": _checked_by(expressions.check_locale),
    "timezone": _checked_by(expressions.check_timezone),
    "files_dir": _checked_by(_not_empty),
    "state_dir": _checked_by(_not_empty),
    "amqp_url": _url("amqp://127.0.0.1:5672/%2F", "amqp", "amqps"),
    "redis_url": _url("redis://127.0.0.1:6379/0", "redis", "rediss", "unix"),
}
