"""Rows under a header, as in CSV or a workbook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.naming import plain_name, unused
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.types import typed
from declarative.authoring.init.fetching import format_of
from declarative.authoring.init.job import Job, Proposal
from declarative.definition.diagnostics import shown
from declarative.definition.formats import format_named
from declarative.definition.model import Field, PageType, Selection
from declarative.definition.template import Template
from declarative.extract import Extractor, Record

# A type has to suit all of these rows.
_JUDGED = 1000


def recognises(page: Outline) -> bool:
    return format_named(format_of(page.response)).has_rows


def propose(job: Job) -> Proposal:
    page_type = PageType(name="rows", format=format_of(job.pages[0].response))
    return with_columns(job, _with_sheet(job, page_type) if page_type.format == "xlsx" else page_type)


def _with_sheet(job: Job, page_type: PageType) -> PageType:
    """Choose all sheets if they have the same columns, else the one that has the examples, or the most cells."""
    name = Field(name="sheet", selection=Selection(value=Template.parse("${page.sheet}"), has_value=True))
    key = "\n"  # no header has this name
    whole = replace(page_type, sheet=Template.literal("all"), page_fields=(replace(name, name=key),))
    sheets: dict[str, list[dict[str, Any]]] = {}
    for record in _records(job, whole):
        sheets.setdefault(record.values.pop(key), []).append(record.values)
    if not sheets:
        return page_type
    headers = {tuple(rows[0]) for rows in sheets.values()}
    if len(sheets) > 1 and len(headers) == 1:
        taken = [*map(plain_name, headers.pop()), *(example.name for example in job.examples)]
        return replace(whole, page_fields=(replace(name, name=unused("sheet", taken)),))

    def worth(sheet: str) -> tuple[int, int]:
        cells = [value for row in sheets[sheet] for value in row.values() if value]
        return sum(any(map(example.is_in, cells)) for example in job.examples), len(cells)

    return replace(page_type, sheet=Template.literal(max(sheets, key=worth)))


def _records(job: Job, page_type: PageType) -> list[Record]:
    page = job.pages[0]
    if page_type.sheet:
        return Extractor().page_of(page.response, page_type, {}).items(page_type).records
    return page.page.items(page_type).records


def with_columns(job: Job, page_type: PageType) -> Proposal:
    """Propose a field for each column, or for those that have the examples."""
    page = job.pages[0]
    records = _records(job, replace(page_type, page_fields=()))
    if not records:
        raise job.failure("the file has no rows under a header")
    cells = [record.values for record in records]
    if job.examples:
        fields = [_for_example(job, example, cells) for example in job.examples]
    else:
        fields = list(_for_headers(list(cells[0])))
    rows = [page.at(record.node) for record in islice(records, _JUDGED)]
    as_text = {example.name for example in job.examples if example.as_text}
    fields = [field if field.name in as_text else _typed_without_loss(field, rows) for field in fields]
    return Proposal([replace(page_type, fields=tuple(fields))], job.pages)


def _for_headers(headers: Sequence[str]) -> Iterator[Field]:
    names: list[str] = []
    for number, header in enumerate(headers, 1):
        names.append(unused(plain_name(header) or f"column_{number}", names))
        yield Field(name=names[-1], selection=Selection(column=header))


def _for_example(job: Job, example: Example, rows: Sequence[Mapping[str, Any]]) -> Field:
    for row in rows:
        for header, value in row.items():
            if example.is_in(value):
                return Field(name=example.name, selection=Selection(column=header))
    raise job.failure("not every example was found", f"{example.name}: no cell has {shown(example.values[0])}")


def _typed_without_loss(field: Field, rows: Sequence[Region]) -> Field:
    converting = typed(field, rows)
    is_lossless = all(row.read(converting) is not None for row in rows if row.read(field) is not None)
    return converting if is_lossless else field
