"""Finds a block page among the pages of a lookup, which has no earlier run to be compared with."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field

from declarative.definition.model import Definition
from declarative.spider import looks, paging
from declarative.spider.tally import Tally
from rubberneck.model import Response, Stream
from rubberneck.spider import SpiderMiddleware

_Frame = list[list[int]]


@dataclass(frozen=True)
class _Empty:
    """A page that gave nothing. It `may_be_the_end` if it was asked for without a link to it."""

    url: str
    frame: _Frame
    may_be_the_end: bool


@dataclass
class _Pages:
    """What the pages of one type were like. `frames` are those of the first two that gave anything."""

    frames: list[_Frame] = field(default_factory=list)
    empty: list[_Empty] = field(default_factory=list)
    first_by_closing: dict[str, str] = field(default_factory=dict)

    def odd_one(self) -> str | None:
        has_whole_pages = "closed" in self.first_by_closing
        if has_whole_pages and "open" in self.first_by_closing:
            return self.first_by_closing["open"]
        is_framed = has_whole_pages or (len(self.frames) > 1 and looks.has_same_frame(*self.frames))
        for page in self.empty:
            is_alike = any(_shares_a_text(page.frame, frame) for frame in self.frames)
            if not is_alike and (is_framed or not page.may_be_the_end):
                return page.url
        return None


class OddPages(SpiderMiddleware):
    """A page is odd if it lacks the others' closing tag, or shows text, gives nothing, and is unlike those that do."""

    def __init__(self, definition: Definition) -> None:
        self._page_types = definition.pages
        self._lock = threading.Lock()
        self._pages: defaultdict[str, _Pages] = defaultdict(_Pages)
        self._lacks_list: str | None = None

    def first(self) -> str | None:
        odd = (pages.odd_one() for pages in self._pages.values())
        return self._lacks_list or next(filter(None, odd), None)

    def process_output(self, response: Response, output: Stream) -> Stream:
        yield from output
        if response.ok and response.request.role in ("page", "detail"):
            with self._lock:
                self._enter(response)

    def _enter(self, response: Response) -> None:
        request = response.request
        page_type = self._page_types[request.meta["page"]]
        tally = Tally.of(response.facts) or Tally(items=1)
        is_blind = paging.PAGING in request.meta and page_type.next is not None and paging.is_blind(page_type.next)
        may_be_the_end = is_blind or (request.referer is None and "_for" in request.meta)
        if tally.is_rightly_empty or tally.is_repeat:
            return
        if tally.lacks_list and not may_be_the_end:
            self._lacks_list = self._lacks_list or response.url
        if page_type.format not in (None, "html") or not looks.is_html(response):
            return
        pages = self._pages[page_type.name]
        pages.first_by_closing.setdefault(looks.closing(response), response.url)
        frame = looks.frame(response)
        if tally.gave:
            if len(pages.frames) < 2:
                pages.frames.append(frame)
        elif any(frame) and not tally.next:
            pages.empty.append(_Empty(response.url, frame, may_be_the_end))


def _shares_a_text(frame: _Frame, other: _Frame) -> bool:
    return any({*end} & {*other_end} for end, other_end in zip(frame, other, strict=False))
