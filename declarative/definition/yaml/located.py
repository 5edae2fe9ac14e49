"""A value of the definition together with its place, so that checks need not pass positions around."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from declarative.definition.diagnostics import Report, Severity
from declarative.definition.model import KeyPath

# Stands in for a value that has been reported. Its key still counts as given.
BROKEN: Any = object()


@dataclass
class SourceMap:
    """Where each key and value stands in the YAML text, and the report that a mistake there goes to.

    `unsure` has the mappings that an unknown key was taken out of. `reports` has those of a base's values.
    """

    report: Report
    keys: dict[KeyPath, yaml.Node] = field(default_factory=dict)
    values: dict[KeyPath, yaml.Node] = field(default_factory=dict)
    unsure: set[KeyPath] = field(default_factory=set)
    reports: dict[KeyPath, Report] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Located:
    """A value with its place. A step to an absent key, or into a broken value, gives a node whose value is None."""

    source_map: SourceMap
    at: KeyPath
    raw: Any

    @property
    def value(self) -> Any:
        return None if self.raw is BROKEN else self.raw

    @property
    def is_broken(self) -> bool:
        return self.raw is BROKEN

    @property
    def is_unsure(self) -> bool:
        """Whether a key that seems to be missing may be a mistake that was reported already."""
        return self.is_broken or self.at in self.source_map.unsure

    @property
    def subject(self) -> str:
        """What a message calls this value."""
        name = next((step for step in reversed(self.at) if isinstance(step, str)), None)
        if name is None:
            return "a definition"
        return f"'{name}'" if isinstance(self.at[-1], str) else f"an entry of '{name}'"

    @property
    def folder(self) -> Path:
        """The folder of the file in which this value is written."""
        return Path(self.source_map.reports.get(self.at, self.source_map.report).file).parent

    def get(self, default: Any) -> Any:
        return default if self.value is None else self.value

    def holding(self, value: Any) -> "Located":
        return Located(self.source_map, self.at, value)

    def __contains__(self, key: str) -> bool:
        return isinstance(self.raw, dict) and key in self.raw

    def __getitem__(self, key: str) -> "Located":
        return Located(self.source_map, (*self.at, key), self.raw[key] if key in self else None)

    def names(self) -> list[str]:
        return list(self.raw) if isinstance(self.raw, dict) else []

    def items(self) -> Iterator[tuple[str, "Located"]]:
        return ((name, self[name]) for name in self.names())

    def entries(self) -> list["Located"]:
        """The entries of a list, or the one value that stands for a list; broken ones too."""
        if isinstance(self.raw, list):
            return [Located(self.source_map, (*self.at, index), entry) for index, entry in enumerate(self.raw)]
        return [] if self.raw is None else [self]

    def texts(self) -> list["Located"]:
        return [entry for entry in self.entries() if isinstance(entry.raw, str)]

    def error(self, id: str, message: str, hint: str, *, on_key: bool = False) -> None:
        self._add(id, message, hint, "error", on_key)

    def unknown(self, id: str, name: str, message: str, hint: str, *, on_key: bool = False) -> None:
        """Report a name that is not defined, unless a line that was left unread may define it."""
        reports = {self.source_map.report, *self.source_map.reports.values()}
        if not any(report.may_have(name) for report in reports):
            self.error(id, message, hint, on_key=on_key)

    def warn(self, id: str, message: str, hint: str, *, on_key: bool = False) -> None:
        self._add(id, message, hint, "warning", on_key)

    def only_one_of(self, *names: str, hint: str = "keep one of them") -> None:
        given = [name for name in self.names() if name in names and self[name].raw is not False]
        for name in given[1:]:
            self[name].error("conflict", f"'{name}' cannot go with '{given[0]}'", hint, on_key=True)

    def only_with(self, needed: str, *names: str) -> None:
        for name in names:
            if name in self and needed not in self and not self.is_unsure:
                message = f"'{name}' does nothing without '{needed}'"
                self[name].error("missing-key", message, f"add '{needed}', or remove '{name}'", on_key=True)

    def _add(self, id: str, message: str, hint: str, severity: Severity, on_key: bool) -> None:
        at = self.at
        source_map = self.source_map
        while at not in source_map.values:
            at = at[:-1]
        node = source_map.keys[at] if on_key and at in source_map.keys else source_map.values[at]
        report = source_map.reports.get(at, source_map.report)
        report.add(node.start_mark.line, node.start_mark.column, id, message, hint, severity, self.at)
