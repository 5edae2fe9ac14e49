"""What a value may refer to where it stands: placeholders, Python functions, and the language of a bare selector."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from declarative.definition.diagnostics import nearest, shown
from declarative.definition.model import Templated
from declarative.definition.template import Template, is_unclosed, placeholders, plain, prefixes
from declarative.definition.yaml.located import BROKEN, Located

# None if a mistake leaves it unknown.
Bare: TypeAlias = Literal["html", "json", "row"] | None

RUN = ("run.date", "run.started_at")
PAGE = ("page.url", "page.status", "page.depth", "page.fetched_at")
MAX_FILLED = 1_000_000
_RESERVED = ("run.", "page.", "login.", "env.")
_ENV = re.compile(r"env\.([^\s=\0]+)")
_WHERE_KNOWN = {
    "value": "${value} is what a link rule or a template transform has selected; nothing is selected here",
    **dict.fromkeys(PAGE, "there is no page here yet"),
}


@dataclass
class Constants:
    """What is known before the run. A var is `unknown` if it needs an unset variable, or has a mistake."""

    vars: dict[str, Any] = field(default_factory=dict)
    unknown: set[str] = field(default_factory=set)
    environment: dict[str, str | None] = field(default_factory=dict)
    is_unsure: bool = False  # a mistake may hide more vars

    def lacks(self, name: str) -> bool:
        if variable := _ENV.fullmatch(name):
            return self.environment.get(variable[1]) is None
        root = name.split(".")[0]
        return root in self.unknown or (self.is_unsure and root not in self.vars)


@dataclass(frozen=True, slots=True)
class Scope:
    """`names` get their values at run time. An open scope has more, which only the run knows."""

    constants: Constants
    names: tuple[str, ...] = ()
    is_open: bool = False
    barred: Mapping[str, str] = field(default_factory=dict)  # names that can't be used here, and why
    has_python: bool = False
    format: str | None = None
    bare: Bare = "html"
    in_item: bool = False
    fields: Mapping[str, Located] = field(default_factory=dict)  # the rules of those names that are fields
    timezone: str | None = None

    def knowing(self, names: Iterable[str], *, is_open: bool = False) -> "Scope":
        return replace(self, names=(*self.names, *names), is_open=self.is_open or is_open)

    def with_fields(self, node: Located, *only: str, is_open: bool = False) -> "Scope":
        fields = {name: node[name] for name in only or node.names()}
        return replace(self.knowing(fields, is_open=is_open), fields={**self.fields, **fields})

    def barring(self, names: Iterable[str], why: str) -> "Scope":
        return replace(self, barred={**self.barred, **dict.fromkeys(names, why)})

    def template(self, node: Located) -> Template | None:
        """None if the node is empty or has a mistake."""
        text = node.value
        if not isinstance(text, str):
            return None
        if "${" not in text:
            return Template.literal(text)
        # A list, so that every unknown name is reported.
        is_sound = all([self._check(name, node) for name in placeholders(text)])  # noqa: C419
        if is_unclosed(text):
            node.error("bad-placeholder", "this ${ is never closed", "add the }; or write $${ for a literal ${")
            return None
        constants = self.constants.vars | {f"env.{name}": value for name, value in self.constants.environment.items()}
        shadows = {name for name in placeholders(text) if self._is_live(name)}
        if self._size(text) > MAX_FILLED:
            message = f"this is too long with its placeholders filled in: the limit is {MAX_FILLED:,} characters"
            node.error("limit", message, "use shorter vars")
            return None
        return Template.parse(text, constants, shadows) if is_sound else None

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
        return (template.render_text if as_text else template.render)(values or {})

    def awaits_a_value(self, text: str) -> bool:
        """Whether the text needs an unset environment variable, or a var that does."""
        return any(map(self.constants.lacks, placeholders(text)))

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

    def _check(self, name: str, node: Located) -> bool:
        if variable := _ENV.fullmatch(name):
            self.constants.environment[variable[1]] = os.environ.get(variable[1])
            return True
        if self._is_live(name):
            return True
        vars, root = self.constants.vars, name.split(".")[0]
        if name in vars or root in self.constants.unknown:
            return True
        if root in vars and Template.parse(f"${{{name}}}", vars).render({}) is not None:
            return True
        why = self.barred.get(name) or self.barred.get(root) or _WHERE_KNOWN.get(name)
        if self.is_open and name and root not in vars and not (why or name.startswith(_RESERVED)):
            return True
        known = list(dict.fromkeys([*vars, *self.names]))
        if why is None and (near := nearest(name, known)):
            why = f"did you mean ${{{near}}}?"
        elif why is None:
            why = f"known here: {', '.join([*known[:60], 'env.NAME'])}. Add it to vars, or write $${{ for a literal ${{"
        node.unknown(
            "unknown-placeholder", name.removeprefix("login.").split(".")[0], f"unknown placeholder ${{{name}}}", why
        )
        return False
