"""What a value may refer to where it stands: placeholders, Python functions, and the language of a bare selector."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from declarative.definition.dates import DateChange
from declarative.definition.diagnostics import shown
from declarative.definition.model import Templated
from declarative.definition.template import (
    Template,
    as_text,
    is_unclosed,
    placeholders,
    plain,
    prefixes,
    with_dates_unchanged,
)
from declarative.definition.yaml.located import BROKEN, Located
from rubberneck import confinement
from rubberneck.registry import nearest

# None if a mistake leaves it unknown.
Bare: TypeAlias = Literal["html", "json", "row"] | None

RUN = ("run.date", "run.started_at")
SITE_NAME = "run.name"
PAGE = ("page.url", "page.status", "page.depth", "page.fetched_at")
SHEET = "page.sheet"
MAX_FILLED = 1_000_000
_RESERVED = ("run.", "page.", "login.", "env.")
_ENV = re.compile(r"env\.([^\s=\0]+)")
_WHERE_KNOWN = {
    "value": "${value} is what a link rule or a template transform has selected; nothing is selected here",
    **dict.fromkeys(PAGE, "there is no page here yet"),
    SHEET: "only the rules of a page type with format: xlsx know a sheet",
}


@dataclass
class Constants:
    """What is known before the run. A var is `unknown` if it needs an unset variable, or has a mistake."""

    vars: dict[str, Any] = field(default_factory=dict)
    unknown: set[str] = field(default_factory=set)
    environment: dict[str, str | None] = field(default_factory=dict)
    is_unsure: bool = False  # a mistake may hide more vars
    given: Mapping[str, str] = field(default_factory=dict, repr=False)  # these go before the environment's
    site_name: str = ""

    def lacks(self, name: str) -> bool:
        if variable := _ENV.fullmatch(name):
            return self.environment.get(variable[1]) is None
        root = name.split(".")[0]
        return root in self.unknown or (self.is_unsure and root not in self.vars)


@dataclass(frozen=True, slots=True)
class Scope:
    """What a value may refer to. `names` get their values at run time, and an open scope may get more then."""

    constants: Constants
    names: tuple[str, ...] = ()
    is_open: bool = False
    barred: Mapping[str, str] = field(default_factory=dict)  # names that can't be used here, and why
    has_python: bool = False
    format: str | None = None
    bare: Bare = "html"
    in_item: bool = False
    fields: Mapping[str, Located] = field(default_factory=dict)  # the rules of those names that are fields
    lookups: Mapping[str, list[str] | None] = field(default_factory=dict)  # each with its columns, if they are known
    timezone: str | None = None

    @property
    def plain_names(self) -> list[str]:
        return [name for name in (*self.names, *self.constants.vars) if "." not in name]

    def may_know(self, name: str) -> bool:
        """Whether it is, or at run time may be, a field, a carried value or a var."""
        is_known = name in self.names or name in self.constants.vars or self.constants.lacks(name)
        return is_known or (self.is_open and name not in self.barred)

    def knowing(self, names: Iterable[str], *, is_open: bool = False) -> "Scope":
        return replace(self, names=(*self.names, *names), is_open=self.is_open or is_open)

    def with_fields(self, rules: Iterable[tuple[str, Located]], *, is_open: bool = False) -> "Scope":
        fields = dict(rules)
        return replace(self.knowing(fields, is_open=is_open), fields={**self.fields, **fields})

    def barring(self, names: Iterable[str], why: str) -> "Scope":
        return replace(self, barred={**self.barred, **dict.fromkeys(names, why)})

    def template(self, node: Located) -> Template | None:
        """The node's text as a template, or None if it is empty or has a mistake."""
        text = node.value
        if not isinstance(text, str):
            return None
        if "${" not in text:
            return Template.literal(text)
        unsound = [name for name in placeholders(text) if not self._check(name, node)]
        if is_unclosed(text):
            node.error("bad-placeholder", "this ${ is never closed", "add the }; or write $${ for a literal ${")
            return None
        constants = self.constants.vars | {f"env.{name}": value for name, value in self.constants.environment.items()}
        constants[SITE_NAME] = self.constants.site_name
        shadows = {name for name in with_dates_unchanged(placeholders(text)) if self._is_live(name)}
        if self._size(text) > MAX_FILLED:
            message = f"this is too long with its placeholders filled in: the limit is {MAX_FILLED:,} characters"
            node.error("limit", message, "use shorter vars")
            return None
        return None if unsound else Template.parse(text, constants, shadows)

    def templated(self, node: Located) -> Templated:
        if isinstance(node.raw, dict):
            return {name: self.templated(inner) for name, inner in node.items()}
        if isinstance(node.raw, list):
            return [self.templated(entry) for entry in node.entries()]
        return self.template(node) if isinstance(node.raw, str) else plain(node.value)

    def fill(self, node: Located, values: Mapping[str, Any] | None = None, *, as_text: bool = False) -> Any:
        """The value with its placeholders filled in now. A text that cannot be becomes `BROKEN`."""
        if isinstance(node.raw, dict):
            return {name: self.fill(inner, values, as_text=as_text) for name, inner in node.items()}
        if isinstance(node.raw, list):
            return [self.fill(entry, values, as_text=as_text) for entry in node.entries()]
        if not isinstance(node.raw, str):
            return node.raw
        template = self.template(node)
        if template is None or self.awaits_a_value(node.raw):
            return BROKEN
        if as_text:
            return template.render_text(values or {})
        return template.render(values or {})

    def awaits_a_value(self, text: str) -> bool:
        """Whether the text needs an unset environment variable, or a var that does."""
        return any(self.constants.lacks(self._meant(name)) for name in placeholders(text))

    def function(self, node: Located) -> str | None:
        """The name of something in the Python file."""
        name: str | None = node.value
        if name is not None and not name.isidentifier():
            hint = "write only the name, without the file or brackets"
            node.error("bad-value", f"{shown(name)} is not the name of a Python function", hint)
        elif name is not None and not self.has_python:
            hint = "name the file that defines it at the top of the definition: python: hooks.py"
            node.error("missing-key", f"{shown(name)} needs a Python file", hint)
        return name

    def _size(self, text: str) -> int:
        size = 0
        for name in placeholders(text):
            size += len(str(self.constants.vars.get(name.split(".")[0], "")))
            if size > MAX_FILLED:
                break
        return size

    def _is_live(self, name: str) -> bool:
        if name.startswith("login."):
            return "login.*" in self.names or any(prefix in self.names for prefix in prefixes(name) if "." in prefix)
        if name.startswith(_RESERVED):
            return name in self.names
        return any(prefix in self.names for prefix in prefixes(name))

    def _meant(self, written: str) -> str:
        """A placeholder's name without a date's shift and format, unless the whole of it is a name."""
        change = DateChange.of(written)
        is_whole = written in self.names or written in self.constants.vars or written in self.constants.unknown
        return written if change is None or is_whole or re.fullmatch(r"env\.[\w-]+", written) else change.name

    def _check(self, written: str, node: Located) -> bool:
        """Whether a placeholder may stand here. If not, that is reported."""
        name = self._meant(written)
        if name != written and not self._is_live(name):
            if self._var(written) is not None:
                return True
            value = self._var(name)
            if value is not None:
                message = f"${{{written}}} needs a date, and {shown(name)} is {shown(as_text(value))}"
                node.error("bad-placeholder", message, "write the date as YEAR-MONTH-DAY, as in 2026-03-31")
                return False
        if self.is_open and name != written and not name.startswith(_RESERVED):
            return True
        if variable := _ENV.fullmatch(name):
            self.constants.environment[variable[1]] = self.constants.given.get(
                variable[1], confinement.variable(variable[1])
            )
            return True
        if self._is_live(name) or written == SITE_NAME:
            return True
        vars = self.constants.vars
        root = name.split(".")[0]
        if name in vars or root in self.constants.unknown:
            return True
        if root in vars and self._var(name) is not None:
            return True
        why = self.barred.get(name) or self.barred.get(root) or _WHERE_KNOWN.get(name)
        if self.is_open and name and root not in vars and not (why or name.startswith(_RESERVED)):
            return True
        defined_as = name.removeprefix("login.").split(".")[0]
        node.unknown("unknown-placeholder", defined_as, f"unknown placeholder ${{{name}}}", why or self._hint(name))
        return False

    def _var(self, name: str) -> Any:
        """What a placeholder gives from the vars alone."""
        return Template.parse(f"${{{name}}}", self.constants.vars).render({})

    def _hint(self, unknown: str) -> str:
        known = list(dict.fromkeys([*self.constants.vars, *self.names, SITE_NAME]))
        dated = re.match(r"(.+?)[+:-]", unknown)
        if dated and dated[1] in known:
            return "a date is shifted as in +7d, -2w, +1mo or +1y, and given a format as in :%d.%m.%Y"
        if near := nearest(unknown, known):
            return f"did you mean ${{{near}}}?"
        return f"known here: {', '.join([*known[:60], 'env.NAME'])}. Add it to vars, or write $${{ for a literal ${{"
