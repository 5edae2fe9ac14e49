"""Selections in messages."""

from declarative.definition.model import Selection
from declarative.definition.template import Template, as_text, render


def describe(selection: Selection) -> str:
    """A selection as its author would recognise it."""
    value = selection.value
    keys = {
        "from": selection.source and f"{{{describe(selection.source)}}}",
        "label": selection.label,
        "column": selection.column,
        "structured": ", ".join(selection.structured),
        "response_header": selection.response_header,
        "value": selection.has_value and (value.text if isinstance(value, Template) else as_text(render(value, {}))),
        "first": selection.first and f"[{', '.join(describe(field.selection) for field in selection.first)}]",
        "calc": selection.calc and selection.calc.text,
        "article": selection.article,
        "css": " or ".join(selection.css),
        "xpath": " or ".join(selection.xpath),
        "visible": selection.visible and "true",
        "remove": selection.remove,
        "attr": selection.attr,
        "lines": selection.lines and "true",
        "regex": selection.regex and selection.regex.pattern,
        "json": selection.json,
    }
    given = {key: text for key, text in keys.items() if text}
    if list(given) in (["css"], ["xpath"]):
        return str(*given.values())
    return ", ".join(f"{key}: {text}" for key, text in given.items()) or "the item itself"
