"""Text with `${placeholders}`."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self, TypeAlias
from urllib.parse import quote

from declarative.definition.dates import DateChange

# JSON whose texts are all `Template`s; `render` fills it in.
Templated: TypeAlias = Any

_TOKEN = re.compile(r"\$\$\{|\$\{([^{}]*)\}")
_IN_AUTHORITY = re.compile(r"(?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]*")
# Where an address has its user name and password: before the host, or in the query.
_LOGIN = re.compile(r"^\s*[\w+\0]+://([^/?#:]*:[^/?#]*)@|[?&]pass(?:word)?=([^&]*)")
_ENCODED = re.compile(r"(?:[A-Za-z0-9._~-]|%[0-9A-Fa-f]{2})*")
_MISSING: Any = object()


class Number(float):
    """A decimal number that reads as it was typed wherever text is wanted: `1.10` is not `1.1`."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


def as_text(value: Any) -> str:
    """How a value reads inside longer text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def plain(value: Any) -> Any:
    """The same JSON, with each `Number` as a float."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [plain(inner) for inner in value]
    return float(value) if isinstance(value, Number) else value


def prefixes(name: str) -> Iterator[str]:
    """`a.b.c`, `a.b`, `a`: the names whose value a dotted placeholder may lead into."""
    while name:
        yield name
        name = name.rpartition(".")[0]


def _look_up(name: str, values: Mapping[str, Any]) -> Any:
    value = values.get(name, _MISSING)
    if value is not _MISSING or "." not in name:
        return value
    for prefix in prefixes(name):
        value = values.get(prefix, _MISSING)
        if value is _MISSING:
            continue
        for key in name[len(prefix) + 1 :].split("."):
            if isinstance(value, list) and key.isdecimal():
                value = value[int(key)] if int(key) < len(value) else None
            else:
                value = value.get(key) if isinstance(value, Mapping) else None
        break
    return value


@dataclass(frozen=True, slots=True)
class _Placeholder:
    """A name in a template. One that is `live` is looked up at run time, and else has its `constant`.

    If the name looks like a date's with a shift or a format, that is what it means where it has no value of its own.
    """

    name: str
    constant: Any
    live: bool
    date: "tuple[_Placeholder, DateChange] | None" = None

    @classmethod
    def of(cls, name: str, constants: Mapping[str, Any], shadows: Container[str]) -> "_Placeholder":
        constant = _look_up(name, constants)
        is_shadowed = any(prefix in shadows for prefix in prefixes(name))
        change = DateChange.of(name)
        date = (cls.of(change.name, constants, shadows), change) if change else None
        is_dated = date is not None and (not date[0].live or date[0].name in shadows)
        live = is_shadowed or (constant is _MISSING and not is_dated)
        return cls(name, None if constant is _MISSING else constant, live, date)

    @property
    def names(self) -> list[str]:
        """The names that it needs at run time."""
        if self.live:
            return [self.name]
        if self.date and self.constant is None:
            return self.date[0].names
        return []

    def find(self, values: Mapping[str, Any]) -> Any:
        value = _look_up(self.name, values) if self.live else _MISSING
        if value is _MISSING:
            value = self.constant
        if value is None and self.date:
            unchanged, change = self.date
            return change.apply(unchanged.find(values))
        return value

    def is_var(self, values: Mapping[str, Any]) -> bool:
        if self.date and self.constant is None:
            return False
        if self.live:
            return _look_up(self.name, values) is _MISSING
        return not self.name.startswith("env.")


@dataclass(frozen=True, slots=True)
class Template:
    """Text with placeholders. `text` is as written, and `names` are those that are filled in at run time."""

    text: str
    names: tuple[str, ...]
    _parts: tuple[str | _Placeholder, ...]

    def __repr__(self) -> str:
        # The parts may hold secrets from the environment.
        return f"Template({self.text!r})"

    @classmethod
    def literal(cls, text: str) -> Self:
        """Text in which `${` means nothing."""
        return cls(text, (), (text,))

    @classmethod
    def parse(cls, text: str, constants: Mapping[str, Any] | None = None, shadows: Container[str] = ()) -> Self:
        """Bind `constants` (vars, and `env.NAME`) now. A run-time value hides the constants named in `shadows`."""
        parts: list[str | _Placeholder] = []
        end = 0
        for token in _TOKEN.finditer(text):
            parts.append(text[end : token.start()])
            end = token.end()
            if token[1] is None:
                parts.append("${")
                continue
            parts.append(_Placeholder.of(token[1].strip(), constants or {}, shadows))
        parts.append(text[end:])
        names = dict.fromkeys(name for part in parts if isinstance(part, _Placeholder) for name in part.names)
        return cls(text, tuple(names), tuple(part for part in parts if part != ""))

    def split(self) -> list["Template"]:
        """A template for each placeholder, and for each text between them."""
        return [
            Template.literal(part)
            if isinstance(part, str)
            else Template(f"${{{part.name}}}", tuple(part.names), (part,))
            for part in self._parts
        ]

    def render(self, values: Mapping[str, Any]) -> Any:
        """Fill it in. A lone placeholder keeps its value's type, and any null makes the whole null."""
        if len(self._parts) == 1:
            part = self._parts[0]
            if isinstance(part, str):
                return part
            value = part.find(values)
            return plain(value) if value is part.constant else value
        return self.render_text(values)

    def render_text(self, values: Mapping[str, Any]) -> str | None:
        """Fill it in as text, whatever the types of the values."""
        text = ""
        for part in self._parts:
            value = part if isinstance(part, str) else part.find(values)
            if value is None:
                return None
            text += as_text(value)
        return text

    @property
    def bound_text(self) -> str:
        """The text with its vars and environment values filled in, and the other placeholders as they are."""
        text = ""
        for part in self._parts:
            if isinstance(part, str):
                text += part
            else:
                value = part.find({})
                text += f"${{{part.name}}}" if value is None else as_text(value)
        return text

    def render_address(self, values: Mapping[str, Any]) -> str | None:
        """Fill it in as text. If it is a server's address, a value in its user name or password is percent-encoded."""
        outline = "".join(part if isinstance(part, str) else "\0" for part in self._parts)
        logins = [range(*found.span(found.lastindex or 0)) for found in _LOGIN.finditer(outline)]
        address = ""
        position = 0
        for part in self._parts:
            if isinstance(part, str):
                address += part
                position += len(part)
                continue
            if (value := part.find(values)) is None:
                return None
            text = as_text(value)
            if any(position in login for login in logins) and not _ENCODED.fullmatch(text):
                text = quote(text, safe="", errors="surrogateescape")
            address += text
            position += 1
        return address

    def render_url(self, values: Mapping[str, Any]) -> str | None:
        """Fill it in as a URL. Vars and a leading placeholder go in as they are, and the rest is percent-encoded."""
        url = ""
        for index, part in enumerate(self._parts):
            if isinstance(part, str):
                url += part
            elif (value := part.find(values)) is None:
                return None
            elif index == 0 or part.is_var(values):
                url += as_text(value)
            else:
                url += quote(as_text(value), safe=self._safe(url, index), errors="replace")
        return url

    def _safe(self, before: str, index: int) -> str:
        if "?" in before or "#" in before:
            return ""
        if not _IN_AUTHORITY.fullmatch(before):
            return "/"
        # In `https://${shop}.example.org`, a slash would end the host early.
        after = self._parts[index + 1] if index + 1 < len(self._parts) else "/"
        return ":" if isinstance(after, str) and after[0] not in "/?#" else ":/"


def placeholders(text: str) -> list[str]:
    """Every name in the text, in order."""
    return [token[1].strip() for token in _TOKEN.finditer(text) if token[1] is not None]


def with_dates_unchanged(names: Iterable[str]) -> set[str]:
    """The names, and what each would be without a date's shift and format."""
    found = set()
    for name in names:
        found.add(name)
        if change := DateChange.of(name):
            found.add(change.name)
    return found


def is_unclosed(text: str) -> bool:
    return "${" in _TOKEN.sub(" ", text)


def render(templated: Any, values: Mapping[str, Any]) -> Any:
    """Fill in JSON whose texts are `Template`s."""
    if isinstance(templated, Template):
        return templated.render(values)
    if isinstance(templated, Mapping):
        return {key: render(inner, values) for key, inner in templated.items()}
    if isinstance(templated, list | tuple):
        return [render(inner, values) for inner in templated]
    return templated


def run_values(started_at: datetime) -> dict[str, str]:
    """The `run.` placeholders."""
    moment = started_at.astimezone(UTC)
    return {"run.date": moment.date().isoformat(), "run.started_at": moment.isoformat(timespec="seconds")}
