"""Rows under a header, as in CSV."""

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

# A type has to suit all of these rows.
_JUDGED = 1000


def recognises(page: Outline) -> bool:
    return format_named(format_of(page.response)).has_rows


def propose(job: Job) -> Proposal:
    """Propose a field for each column, or for those that have the examples."""
    page = job.pages[0]
    page_type = PageType(name="rows", format=format_of(page.response))
    records = page.page.items(page_type).records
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
