"""A new definition as the text of its file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from declarative.authoring.infer.doubts import Doubt
from declarative.authoring.init.fetching import literal
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.wording import doubt_text
from declarative.client.saved import NOWHERE
from declarative.definition.model import Field, Next, PageType, Selection
from declarative.definition.template import Template
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.definition.yaml.writing import inline
from declarative.extract.select.text import collapse
from rubberneck.logger import printable
from rubberneck.system import shell_word

_WIDTH = 100


def definition_text(job: Job, proposal: Proposal, examples: Mapping[str, str], doubts: Sequence[Doubt]) -> str:
    """`examples` has a value for each field, to show beside it."""
    name = printable(shell_word(job.path.name))
    lines = [f"# Check it with: rubberneck-yaml try {name}", f"# Run it with:   rubberneck-yaml run {name}"]
    lines += (f"# Doubt: {printable(doubt_text(doubt))}." for doubt in doubts)
    if job.source.login:
        lines += [*_section("login", job.source.login.written()), ""]
    lines += ["start_urls:", *map(_start_url, proposal.starts), "", "pages:"]
    for page_type in proposal.page_types:
        lines += _page_type(page_type, examples)
    if settings := _settings(job):
        lines += ["", *_section("settings", settings)]
    output = proposal.output or literal(f"{job.path.stem}.csv")
    return "\n".join([*lines, "", f"output: {inline(output)}", ""])


def blank_text(path: Path, url: str) -> str:
    """Write a definition that has no fields yet."""
    output = inline(path.stem + ".csv")
    return f"start_urls:\n  - {inline(literal(url))}\n\npages:\n  page: {{}}\n\noutput: {output}\n"


def _section(name: str, keys: Mapping[str, Any]) -> Iterator[str]:
    yield f"{name}:"
    yield from (f"  {key}: {inline(value)}" for key, value in keys.items())


def _settings(job: Job) -> dict[str, Any]:
    kept = job.source.settings
    if kept.cookie_file is None:
        return kept.values
    # In a definition, its path counts from the definition's folder.
    is_relative = not (kept.cookie_file.is_absolute() or job.path.is_absolute())
    path = os.path.relpath(kept.cookie_file, job.path.parent) if is_relative else kept.cookie_file.absolute()
    return kept.values | {"cookies": literal(Path(path).as_posix())}


def _start_url(keys: Mapping[str, Any]) -> str:
    note = "  # PLACEHOLDER: put the address of the saved page here" if keys.get("url") == NOWHERE else ""
    return f"  - {inline(keys['url'] if list(keys) == ['url'] else keys)}{note}"


def _page_type(page_type: PageType, examples: Mapping[str, str]) -> Iterator[str]:
    # Where a selector on its own is a JSON path or a column's header, it is written without its key.
    bare = {"json": "json", "records": "json", "rows": "column"}.get(page_type.page_format.shape)
    yield f"  {page_type.name}:{_purpose(page_type)}"
    if page_type.format:
        yield f"    format: {page_type.format}"
    if isinstance(page_type.sheet, Template):
        name = literal(page_type.sheet.text)
        yield f"    sheet: {inline(name)}  # a sheet's name, its number, or all"
    if page_type.render:
        yield "    render: true  # its scripts fill it in, so it is read in a browser"
    if page_type.page_fields:
        yield "    page_fields:  # read once, and put in every item of the page"
        yield from (line for field in page_type.page_fields for line in _field(field, examples, bare))
    inner = bare
    if page_type.each and page_type.each.table:
        inner = "column"
        yield f"    each: {inline({'table': page_type.each.selection.css[0]})}  # one item for each row"
    elif each := page_type.each:
        keys = keys_of(each.selection) | ({"siblings": True} if each.siblings else {})
        inner = "json" if each.selection.json else None
        yield f"    each: {_written(keys, bare)}  # one item for each match"
    yield "    fields:"
    yield from (line for field in page_type.fields for line in _field(field, examples, inner))
    if page_type.unique:
        yield f"    unique: {inline(list(page_type.unique))}  # an item that comes again is kept once"
    yield from _links(page_type, bare)
    if page_type.total:
        total = _written(_field_keys(page_type.total), bare)
        yield f"    total: {total}  # the site's own count; a run that finds fewer is unhealthy"


def _purpose(page_type: PageType) -> str:
    if page_type.each:
        return ""
    if page_type.format == "ical":
        return "  # each event is one item; to keep only some days, add between: 2026-01-01..2026-12-31"
    if page_type.page_format.has_rows:
        return "  # each row is one item"
    return "  # what each item's own page adds" if page_type.name == "detail" else "  # each page is one item"


def _links(page_type: PageType, bare: str | None) -> Iterator[str]:
    for rule in page_type.details:
        if rule.selection:
            yield f"    detail: {inline(keys_of(rule.selection) | {'to': rule.to})}  # each item goes on at this link"
    if page_type.follow:
        yield "    follow:"
    for link in page_type.follow:
        yield f"      - match: {inline([pattern.pattern for pattern in link.match])}"
        yield f"        exclude: {inline([pattern.pattern for pattern in link.exclude])}"
    if paging := page_type.next:
        what = "how to ask for" if paging.param else "the link to"
        yield f"    next: {_written(_next_keys(paging), bare)}  # {what} the next page"


def _written(keys: Mapping[str, Any], bare: str | None) -> str:
    if bare == "column" and str(keys.get(bare)).isdecimal():
        return inline(keys)
    return inline(keys[bare] if bare and list(keys) == [bare] else shortest(keys))


def _next_keys(paging: Next) -> dict[str, Any]:
    keys = keys_of(paging.rule.selection or Selection()) | ({"param": paging.param} if paging.param else {})
    keys |= {key: value for key, value in (("start", paging.start), ("step", paging.step)) if value != 1}
    return keys | ({"while": paging.condition.selection.json} if paging.condition else {})


def _field_keys(field: Field) -> dict[str, Any]:
    value = field.selection.value
    options: dict[str, Any] = {
        "value": value.text if isinstance(value, Template) else None,
        "transform": [step.name if step.argument is None else {step.name: step.argument} for step in field.transforms],
        "type": field.type,
        "locale": field.locale,
        "many": field.many,
        "join": field.join,
    }
    return keys_of(field.selection) | {key: option for key, option in options.items() if option}


def _field(field: Field, examples: Mapping[str, str], bare: str | None) -> Iterator[str]:
    keys = _field_keys(field)
    start = f"      {inline(field.name)}:"
    example = collapse(examples.get(field.name, ""))
    comment = example and f"  # such as {printable(example if len(example) <= 40 else example[:37] + '...')}"
    line = f"{start} {_written(keys, bare)}"
    if len(line) <= _WIDTH or len(keys) == 1:
        yield line + comment
    else:
        yield start + comment
        yield from (f"        {key}: {inline(value)}" for key, value in keys.items())
