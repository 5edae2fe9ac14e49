"""A new definition as the text of its file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from declarative.client.saved import NOWHERE
from declarative.definition.model import Field, Next, PageType, Selection
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.definition.yaml.writing import inline
from declarative.extract.select.text import collapse
from rubberneck.logger import printable
from rubberneck.system import shell_word

_WIDTH = 100
# Of the settings given, these decide what a page says, so the definition needs them too.
_KEPT = ("encoding", "locale", "timezone", "user_agent")


def definition_text(
    path: Path,
    page_types: Sequence[PageType],
    examples: Mapping[str, str],
    doubts: Sequence[str],
    starts: Sequence[str],
    overrides: Mapping[str, str],
) -> str:
    """`examples` has a value for each field, to show beside it."""
    name = printable(shell_word(path.name))
    lines = [
        f"# Check it with: rubberneck-yaml try {name}",
        f"# Run it with:   rubberneck-yaml run {name}",
        *(f"# Doubt: {printable(doubt)}." for doubt in doubts),
        "start_urls:",
        *_start_urls(starts),
        "",
        "pages:",
        *(line for page_type in page_types for line in _page_type(page_type, examples)),
    ]
    if settings := [f"  {key}: {inline(literal(overrides[key]))}" for key in _KEPT if overrides.get(key)]:
        lines += ["", "settings:", *settings]
    return "\n".join([*lines, "", f"output: {inline(literal(f'{path.stem}.csv'))}", ""])


def blank_text(path: Path, url: str) -> str:
    """Write a definition that has no fields yet."""
    output = inline(path.stem + ".csv")
    return f"start_urls:\n  - {inline(literal(url))}\n\npages:\n  page: {{}}\n\noutput: {output}\n"


def literal(text: str) -> str:
    return text.replace("${", "$${")


def _start_urls(starts: Sequence[str]) -> Iterator[str]:
    for url in dict.fromkeys(starts):
        note = "  # PLACEHOLDER: put the address of the saved page here" if url == NOWHERE else ""
        yield f"  - {inline(literal(url))}{note}"


def _page_type(page_type: PageType, examples: Mapping[str, str]) -> Iterator[str]:
    # Where a selector on its own is a JSON path, it is written without its key.
    bare = "json" if page_type.page_format.shape == "json" else None
    what = "what each item's own page adds" if page_type.name == "detail" else "each page is one item"
    yield f"  {page_type.name}:" + ("" if page_type.each else f"  # {what}")
    if page_type.format:
        yield f"    format: {page_type.format}"
    if page_type.render:
        yield "    render: true  # its scripts fill it in, so it is read in a browser"
    if page_type.page_fields:
        yield "    page_fields:  # read once, and put in every item of the page"
        yield from (line for field in page_type.page_fields for line in _field(field, examples, bare))
    inner = bare
    if each := page_type.each:
        keys = keys_of(each.selection) | ({"siblings": True} if each.siblings else {})
        inner = "json" if each.selection.json else None
        yield f"    each: {_written(keys, bare)}  # one item for each match"
    yield "    fields:"
    yield from (line for field in page_type.fields for line in _field(field, examples, inner))
    for rule in page_type.details:
        if rule.selection:
            yield f"    detail: {inline(keys_of(rule.selection) | {'to': rule.to})}  # each item goes on at this link"
    if paging := page_type.next:
        what = "how to ask for" if paging.param else "the link to"
        yield f"    next: {_written(_next_keys(paging), bare)}  # {what} the next page"


def _written(keys: Mapping[str, Any], bare: str | None) -> str:
    return inline(keys[bare] if bare and list(keys) == [bare] else shortest(keys))


def _next_keys(paging: Next) -> dict[str, Any]:
    keys = keys_of(paging.rule.selection or Selection()) | ({"param": paging.param} if paging.param else {})
    keys |= {key: value for key, value in (("start", paging.start), ("step", paging.step)) if value != 1}
    return keys | ({"while": paging.condition.selection.json} if paging.condition else {})


def _field(field: Field, examples: Mapping[str, str], bare: str | None) -> Iterator[str]:
    options: dict[str, Any] = {
        "transform": [{step.name: step.argument} for step in field.transforms],
        "type": field.type,
        "locale": field.locale,
        "many": field.many,
        "join": field.join,
    }
    keys = keys_of(field.selection) | {key: value for key, value in options.items() if value}
    start, example = f"      {inline(field.name)}:", collapse(examples.get(field.name, ""))
    comment = example and f"  # such as {printable(example if len(example) <= 40 else example[:37] + '...')}"
    line = f"{start} {_written(keys, bare)}"
    if len(line) <= _WIDTH or len(keys) == 1:
        yield line + comment
    else:
        yield start + comment
        yield from (f"        {key}: {inline(value)}" for key, value in keys.items())
