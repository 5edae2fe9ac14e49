"""From a definition's file to its repaired text."""

import codecs
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from declarative.authoring.infer.lists.unclosed import with_rows_closed
from declarative.authoring.infer.region import Region
from declarative.authoring.repair.apply import Loader, applied
from declarative.authoring.repair.diagnosis import Diagnosis
from declarative.authoring.repair.known import KnownPage, at_todays_address, link_key, read_known
from declarative.authoring.repair.pages import FetchedPage, PageTypeCheck
from declarative.client.client import Client, explained
from declarative.definition import Definition
from rubberneck import files
from rubberneck.errors import OutputError, RequestError
from rubberneck.model import Request

_FETCHED = 8
_STARTS = 50


@dataclass(frozen=True)
class Proposal:
    """`data` is the file as it was read. `unchecked` names the page types that could not be checked, and why."""

    path: Path
    data: bytes
    text: str
    source: str
    pages: int
    diagnoses: list[Diagnosis]
    unchecked: list[str]

    @property
    def repairs(self) -> list[Diagnosis]:
        return [diagnosis for diagnosis in self.diagnoses if diagnosis.new]

    @property
    def unsure(self) -> list[Diagnosis]:
        """The selectors that seem broken, and stay as they are."""
        return [diagnosis for diagnosis in self.diagnoses if not (diagnosis.new or diagnosis.is_harmless)]

    @property
    def harmless(self) -> list[Diagnosis]:
        return [diagnosis for diagnosis in self.diagnoses if diagnosis.is_harmless]

    def diff(self) -> list[str]:
        before, name = _decoded(self.data), str(self.path)
        return list(unified_diff(before.splitlines(), self.text.splitlines(), name, name, lineterm=""))

    def write(self) -> None:
        try:
            with files.replacing([self.path]) as (draft,):
                draft.write(self.text.encode(_encoding(self.data)))
                if self.path.read_bytes() != self.data:
                    raise OutputError(
                        f"{self.path} was edited while repair ran, so it was left alone; run repair again"
                    )
        except OSError as error:
            raise OutputError(f"cannot write {self.path}: {error.strerror}") from error


def propose(definition: Definition, load: Loader, *, guess: bool = False) -> Proposal:
    """Fetch a few known pages of each page type, and write nothing. Guesses are repairs only with `guess`.

    `load` reads another text as the definition was read.
    """
    data = definition.path.read_bytes()
    known = read_known(definition)
    diagnoses: list[Diagnosis] = []
    unchecked = []
    count = 0
    with Client(definition) as client:
        starts = client.starts(_STARTS)
        known = at_todays_address(known, starts)
        for name, page_type in definition.pages.items():
            answers = list(_fetch(client, _spread(known.pages[name]), starts))
            if pages := [answer for answer in answers if isinstance(answer, FetchedPage)]:
                diagnoses += PageTypeCheck(page_type, pages, known.pages[name]).diagnoses()
                count += len(pages)
            elif answers:
                unchecked.append(f"{name}: none of its known pages can be read today; {answers[0]}")
    if not guess:
        diagnoses = [
            diagnosis.withdrawn("but it needs --guess") if diagnosis.is_guess else diagnosis for diagnosis in diagnoses
        ]
    text, diagnoses = applied(_decoded(data), diagnoses, load)
    return Proposal(definition.path, data, text, known.source, count, diagnoses, unchecked)


def _spread(pages: Sequence[KnownPage]) -> list[KnownPage]:
    """With the first two and the last, which differ in the links that they have."""
    if len(pages) <= _FETCHED:
        return list(pages)
    return [pages[0], *(pages[1 + (len(pages) - 2) * turn // (_FETCHED - 2)] for turn in range(_FETCHED - 1))]


def _fetch(client: Client, pages: Sequence[KnownPage], starts: Sequence[Request]) -> Iterator[FetchedPage | str]:
    """Each page, or why it cannot be had."""
    requests = [_todays_request(page.request, starts) for page in pages]
    for page, request, answer in zip(pages, requests, client.fetch(requests) if pages else (), strict=True):
        if isinstance(answer, RequestError):
            yield explained(request.url, answer)
            continue
        parsed = client.parse(answer)
        if parsed.reading is None:
            yield explained(request.url, parsed.error or RequestError("not a page", id="not-a-page"))
        else:
            visit = parsed.reading.visit
            is_markup = visit.page.format.shape == "tree" and not visit.page.format.is_binary
            copy = with_rows_closed(answer) if is_markup and answer.kind == "html" else None
            closed = reading.visit if copy and (reading := client.parse(copy).reading) else None
            yield FetchedPage(page, visit, Region(answer, visit.page, is_markup=is_markup), closed)


def _todays_request(known: Request, starts: Sequence[Request]) -> Request:
    """A start URL is sent as the definition has it now."""
    for start in starts:
        if (link_key(start.url, start.body), start.meta["page"]) == (
            link_key(known.url, known.body),
            known.meta["page"],
        ):
            return start
    if any(start.origin == known.origin for start in starts):
        return known.replace(public_only=False)
    # The definition's headers and passwords go to a request's home.
    return known if any(start.origin == known.home for start in starts) else known.replace(home=None)


def _decoded(data: bytes) -> str:
    return data.decode(_encoding(data))


def _encoding(data: bytes) -> str:
    """Python's `utf-16` would write the file back in this machine's byte order."""
    return "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else json.detect_encoding(data)
