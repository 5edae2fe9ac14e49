"""A new definition as the text of its file."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.yaml_text import inline, keys_of, shortest
from declarative.client.saved import NOWHERE
from declarative.definition.model import Field, PageType
from rubberneck.downloader import first_hop
from rubberneck.logger import printable
from rubberneck.model import Response

_WIDTH = 100
# Of the settings given, these decide what a page says, so the definition needs them too.
_KEPT = ("encoding", "locale", "timezone", "user_agent")


def definition_text(
    path: Path,
    page_type: PageType,
    examples: Sequence[Example],
    responses: Sequence[Response],
    overrides: Mapping[str, str],
    *,
    saved: bool,
) -> str:
    name = printable(shlex.quote(path.name))
    # The other pages of a list are reached by its next link.
    starts = responses[:1] if page_type.next else responses
    lines = [
        f"# Check it with: rubberneck-yaml try {name}",
        f"# Run it with:   rubberneck-yaml run {name}",
        "start_urls:",
        *_start_urls(starts, saved),
        "",
        "pages:",
        *_page_type(page_type, {one.name: ", ".join(one.values) for one in examples}),
    ]
    if settings := [f"  {key}: {inline(_literal(overrides[key]))}" for key in _KEPT if overrides.get(key)]:
        lines += ["", "settings:", *settings]
    return "\n".join([*lines, "", f"output: {inline(_literal(f'{path.stem}.csv'))}", ""])


def _literal(text: str) -> str:
    return text.replace("${", "$${")


def _start_urls(responses: Sequence[Response], saved: bool) -> Iterator[str]:
    for url in dict.fromkeys(response.url if saved else first_hop(response.request).url for response in responses):
        note = "  # PLACEHOLDER: put the address of the saved page here" if url == NOWHERE else ""
        yield f"  - {inline(_literal(url))}{note}"


def _page_type(page_type: PageType, examples: Mapping[str, str]) -> Iterator[str]:
    yield f"  {page_type.name}:" + ("" if page_type.each else "  # each page is one item")
    if page_type.page_fields:
        yield "    page_fields:  # read once, and put in every item of the page"
        yield from (line for field in page_type.page_fields for line in _field(field, examples[field.name]))
    if each := page_type.each:
        keys = keys_of(each.selection) | ({"siblings": True} if each.siblings else {})
        yield f"    each: {inline(shortest(keys))}  # one item for each match"
    yield "    fields:"
    yield from (line for field in page_type.fields for line in _field(field, examples[field.name]))
    if page_type.next and page_type.next.rule.selection:
        yield f"    next: {inline(shortest(keys_of(page_type.next.rule.selection)))}  # the link to the next page"


def _field(field: Field, example: str) -> Iterator[str]:
    options: dict[str, Any] = {
        "transform": [{step.name: step.argument} for step in field.transforms],
        "type": field.type,
        "many": field.many,
    }
    keys = keys_of(field.selection) | {key: value for key, value in options.items() if value}
    start = f"      {inline(field.name)}:"
    comment = f"  # such as {printable(example if len(example) <= 40 else example[:37] + '...')}"
    line = f"{start} {inline(shortest(keys))}"
    if len(line) <= _WIDTH or len(keys) == 1:
        yield line + comment
    else:
        yield start + comment
        yield from (f"        {key}: {inline(value)}" for key, value in keys.items())
