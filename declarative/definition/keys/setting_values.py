"""Settings, from the file and from `--set`."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import yaml

from declarative.definition.checks import expressions
from declarative.definition.checks.references import RUN, Scope
from declarative.definition.checks.structure import checked
from declarative.definition.diagnostics import Report, shown
from declarative.definition.keys.requests import check_headers, check_one_line
from declarative.definition.keys.variables import is_broken_anywhere
from declarative.definition.model import Settings, value_types
from declarative.definition.model.declaration import declared
from declarative.definition.model.value_types import described, either
from declarative.definition.template import as_text, placeholders, plain
from declarative.definition.yaml.command_line import raise_first_error, read_typed
from declarative.definition.yaml.located import BROKEN, Located, SourceMap
from rubberneck import confinement
from rubberneck.errors import UsageError
from rubberneck.registry import suggest
from rubberneck.system import legal_path
from rubberneck.web import encoding

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "b": 1, "kb": 2**10, "mb": 2**20, "gb": 2**30}
_DOMAIN = re.compile(r"[^\s/:@*?#,\[\]]+|\[[0-9a-f:.]+\]|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*")
_SCHEMAS = {name: described(either(schema), schema["description"]) for name, schema in declared(Settings).items()}


def read_settings(overrides: Mapping[str, str] | None = None) -> Settings:
    """The default settings, with the values of `--set`."""
    return _settings(_overrides(overrides or {}), Path())


def read_site_settings(
    node: Located, overrides: Mapping[str, str], scope: Scope, values: Mapping[str, str]
) -> Settings:
    """Read `settings`, with `--set` laid over them. `scope` knows the login's names, and `values` the run's."""
    found = _overrides(overrides)
    without_login = replace(scope, names=RUN).barring(["login"], "of the settings, only headers can use the login")
    for name, entry in node.items():
        if name in overrides or entry.is_broken:
            continue
        # The login has not happened yet, so its placeholders stay as they are.
        used = placeholders(" ".join(str(inner.value) for _, inner in entry.items()))
        kept = {placeholder: f"${{{placeholder}}}" for placeholder in used if placeholder.startswith("login.")}
        filled = _filled(name, entry, scope if name == "headers" else without_login, {**values, **kept})
        value = _convert(name, entry.holding(filled), entry)
        if not is_broken_anywhere(value):
            found[name] = value
    folder = Path(node.source_map.report.file).parent if "cookies" in overrides else node["cookies"].folder
    settings = _settings(found, folder)
    # No error, since only a command that downloads needs it, and it is kept out of version control.
    if settings.cookie_file and "cookies" not in overrides and not os.path.isfile(settings.cookie_file):  # noqa: PTH113
        node["cookies"].warn(
            "missing-file", "there is no such cookie file", "its path counts from the definition's folder"
        )
    return settings


def _settings(found: dict[str, Any], folder: Path) -> Settings:
    if isinstance(found.get("cookies"), str):
        found["cookie_file"] = folder / os.path.expanduser(found.pop("cookies"))  # noqa: PTH111 (Path may raise)
        confinement.check_read(found["cookie_file"])
    return Settings(**found)


def read_page_cache(node: Located) -> float | Literal["off"] | None:
    """A page type's `cache`, in seconds."""
    if node.value is None:
        return None
    seconds: float | None = _CONVERTERS["cache"](node, "")
    return "off" if seconds is None else seconds


def _filled(name: str, node: Located, scope: Scope, values: Mapping[str, str]) -> Any:
    """Fill in a setting. Text that had a placeholder is read as `--set` would read it."""
    text = scope.fill(node, values, as_text=True)
    if text == node.raw or not isinstance(text, str):
        return text
    try:
        return read_typed(name, text, _SCHEMAS[name])
    except UsageError:
        return text


def _overrides(given: Mapping[str, str]) -> dict[str, Any]:
    found = {}
    for name, text in given.items():
        option = f"--set {name}"
        if name not in _SCHEMAS:
            raise UsageError(f"{option}: unknown setting {shown(name)}; {suggest(name, _SCHEMAS)}")
        mark: Any = yaml.Mark(option, 0, 0, 0, None, 0)
        source_map = SourceMap(Report(option), values={(name,): yaml.ScalarNode("", text, mark, mark)})
        node = Located(source_map, (name,), read_typed(option, text, _SCHEMAS[name]))
        if isinstance(node.raw, str) and value_types.pick(_SCHEMAS[name], {}) and not _is_cookie_file(name, node.raw):
            raise UsageError(f"{option}: write a mapping, as in --set '{name}={{NAME: VALUE}}'")
        found[name] = _convert(name, node, node)
        raise_first_error(source_map.report)
    return found


def _convert(name: str, node: Located, written: Located) -> Any:
    """Check and convert a setting. Messages quote `written`, since the value may come from the environment."""
    text = as_text(written.value)
    node = checked(node, _SCHEMAS[name], text if node.raw != written.raw else None)
    if node.value is None:
        return BROKEN if node.is_broken else None
    check_one_line(node)
    if name in _CONVERTERS:
        return _CONVERTERS[name](node, text)
    return int(node.value) if isinstance(node.value, float) else node.value


def read_amount(node: Located, _: str = "") -> float:
    if not isinstance(node.value, str):
        return float(node.value) if isinstance(node.value, float) else node.value
    number = node.value.strip().rstrip("smhdKkMGgiBb")
    return float(number) * _UNITS[node.value.strip()[len(number) :].lower().replace("i", "")]


def _above_zero(node: Located, written: str) -> float:
    amount = read_amount(node)
    if amount <= 0:
        node.error("bad-value", f"{node.subject} must be above 0, not {shown(written)}", "for no limit, make it large")
    return amount


def _limit(node: Located, _: str) -> int | None:
    return None if node.value == "none" else int(node.value)


def _domains(node: Located, written: str) -> Any:
    if node.value == "any":
        return "any"
    domains = []
    for entry in node.texts():
        domain = entry.value.strip().lower().removeprefix("*.").strip(".")
        if not _DOMAIN.fullmatch(domain):
            hint = "write only the name, as in example.org, without https://, a port or a path"
            entry.error("bad-value", "an entry of 'allowed_domains' is not a domain", hint)
        domains.append(domain)
    return "any" if "any" in domains else tuple(domains)


def _hosts(node: Located, _: str) -> tuple[str, ...]:
    hosts = []
    for entry in node.texts():
        host = entry.value.strip().lower().strip(".")
        if host == "any" or not _DOMAIN.fullmatch(host.removeprefix("*.")):
            hint = "write only the name, as in api.example.org or *.example.org, without https://, a port or a path"
            entry.error("bad-value", "an entry of 'trusted_hosts' is not a host", hint)
        hosts.append(host)
    return tuple(hosts)


def _headers(node: Located, _: str) -> Any:
    check_headers(node)
    return _set_entries(node)


def _is_cookie_file(name: str, text: str) -> bool:
    """Whether the text names a cookie file. Other text may be a pasted Cookie header, which no message may quote."""
    return name == "cookies" and re.fullmatch(r"(?!(?:true|false|on|off)$)[^=\x00-\x1f]+", text) is not None


def _cookies(node: Located, _: str) -> Any:
    if isinstance(node.value, str):
        if _is_cookie_file("cookies", node.value):
            return node.value
        node.error("wrong-type", "'cookies' is not a file's path", "write {name: value}, or a path such as cookies.txt")
    for name, entry in node.items():
        if not re.fullmatch(r"[^\s;=]+", name) or re.search(r"[;\x00-\x1f]", entry.get("")):
            hint = "give each cookie an entry of its own, without ; or line breaks"
            entry.error("bad-value", f"{shown(name)} cannot be sent as a cookie", hint, on_key=True)
    return _set_entries(node)


def _set_entries(node: Located) -> dict[str, str]:
    return {name: entry.value for name, entry in node.items() if entry.value is not None}


def _encoding(node: Located, written: str) -> Any:
    if not encoding.is_known(node.value):
        node.error("bad-value", f"unknown encoding {shown(written)}", "write one such as utf-8, windows-1252 or gbk")
    return node.value


def _checked_by(check: Callable[[Located, str], None]) -> Callable[[Located, str], Any]:
    def convert(node: Located, written: str) -> Any:
        check(node, written)
        return node.value

    return convert


def _url(example: str, *schemes: str) -> Callable[[Located, str], Any]:
    def check(node: Located, _: str) -> None:
        scheme, separator, _ = node.value.lower().partition("://")
        if (scheme if separator else "") not in schemes:
            node.error("bad-url", f"{node.subject} is not a URL of the right kind", f"write one such as {example}")

    return _checked_by(check)


def _folder(node: Located, _: str) -> str:
    if node.value == "":
        node.error("empty-value", f"{node.subject} is empty", "give it a value, or remove it")
    return legal_path(node.value)


def _ca_file(node: Located, written: str) -> None:
    if str(node.value).lower() in ("", "yes", "no", "on", "off", "true", "false") and isinstance(node.value, str):
        message = f"'verify_tls' must be true, false or a CA file, not {shown(written)}"
        node.error("bad-value", message, "write true or false, in small letters and without quotes")


_CONVERTERS: dict[str, Callable[[Located, str], Any]] = {
    "rate": lambda node, _: math.inf if node.value == "unlimited" else plain(node.value),
    "timeout": _above_zero,
    "retry_wait": read_amount,
    "resume_within": read_amount,
    "cache": lambda node, _: None if node.value is False or node.value == "off" else read_amount(node),
    "max_bytes": lambda node, written: math.ceil(_above_zero(node, written)),
    "max_depth": _limit,
    "max_pages": _limit,
    "max_items": _limit,
    "keep_runs": _limit,
    "allowed_domains": _domains,
    "trusted_hosts": _hosts,
    "headers": _headers,
    "cookies": _cookies,
    "auth": lambda node, _: (node["user"].get(""), node["password"].get("")),
    "proxy": _url("http://proxy.example.org:8080", "", "http", "https", "socks5", "socks5h"),
    "verify_tls": _checked_by(_ca_file),
    "encoding": _encoding,
    "locale": _checked_by(expressions.check_locale),
    "timezone": _checked_by(expressions.check_timezone),
    "files_dir": _folder,
    "state_dir": _folder,
    "amqp_url": _url("amqp://127.0.0.1:5672/%2F", "amqp", "amqps"),
    "redis_url": _url("redis://127.0.0.1:6379/0", "redis", "rediss", "unix"),
}
