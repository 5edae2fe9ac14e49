"""The kinds of address that `init` knows. Each is a module with `recognises(page)` and `propose(job)`."""

from collections.abc import Sequence
from typing import Protocol

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.job import Job, Proposal
from declarative.authoring.init.kinds import api, api_view, calendar, feed, pdf, sheet, sitemap, web_page


class Kind(Protocol):
    def recognises(self, page: Outline) -> bool:
        """Tell whether a page is of this kind, without a request."""

    def propose(self, job: Job) -> Proposal:
        """Propose the rules for a job whose first page is of this kind."""


# The first that recognises a page takes it.
KINDS: Sequence[Kind] = (pdf, calendar, sheet, api, sitemap, feed, api_view, web_page)


def propose(job: Job) -> Proposal:
    for kind in KINDS:
        if kind.recognises(job.pages[0]):
            return kind.propose(job)
    raise job.failure(f"init cannot read {job.pages[0].response.content_type or 'this kind of file'}")
