"""A PDF: its main table, or else its text."""

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.fetching import format_of
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.kinds import sheet
from declarative.definition.model import Each, Field, PageType, Selection

_MAIN_TABLE = Each(selection=Selection(css=("table.main",)), table=True)


def recognises(page: Outline) -> bool:
    return format_of(page.response) == "pdf"


def propose(job: Job) -> Proposal:
    if job.pages[0].page.elements("table.main"):
        return sheet.with_columns(job, PageType(name="rows", format="pdf", each=_MAIN_TABLE))
    if job.examples:
        raise job.failure("the PDF has no table, and init finds examples only in a PDF's table")
    text = Field(name="text", selection=Selection(), type="markdown")
    return Proposal([PageType(name="document", format="pdf", fields=(text,))], job.pages)
