"""Values as they are typed on a command line, or kept in an environment variable."""

from typing import Any

from declarative.definition.diagnostics import Report, StopChecking, split_lines
from declarative.definition.model import value_types
from declarative.definition.model.value_types import Schema
from declarative.definition.yaml.reader import fitted, read
from rubberneck.errors import UsageError


def read_typed(option: str, text: str, schema: Schema) -> Any:
    """Read an option's value. Text is taken as it is, a list is `a,b` or `[a, b]`, and a mapping is `{a: b}`."""
    takes_list = value_types.pick(schema, [])
    takes_mapping = value_types.pick(schema, {})
    opener = text.lstrip()[:1]
    if (opener == "[" and takes_list) or (opener == "{" and takes_mapping):
        report = Report(option)
        report.lines = split_lines(text)
        try:
            value = read(report, schema).raw
        except StopChecking:
            value = None
        raise_first_error(report)
        return value
    if takes_list and text not in (value_types.pick(schema, text) or {}).get("enum", ()):
        return [part.strip() for part in text.split(",") if part.strip()]
    return fitted(text, schema) if text else text


def raise_first_error(report: Report) -> None:
    for found in report.diagnostics:
        if found.severity == "error":
            raise UsageError(f"{report.file}: {found.message}; {found.hint}")
