"""`next`: the following page, and every way that there may be none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from declarative.definition.model import Next
from declarative.definition.template import as_text
from declarative.extract import Found, passes
from declarative.spider import links, parameter, strays
from declarative.spider.content import Content, ListMemory, digest_of
from declarative.spider.layers import Layers
from declarative.spider.looks import address_checksum
from declarative.spider.requests import Message
from declarative.spider.tally import Tally
from declarative.spider.visit import Visit
from rubberneck.downloader import first_hop
from rubberneck.model import FOLLOWS, Render, Request
from rubberneck.web import urls

# In a later page's `meta`, what its list has been so far:
#   number, limit   the page's number, and the page limit
#   first           the first page's fingerprint
#   seen, been      digests of the first page and the one before, and checksums of their addresses
#   idle, empty     how many pages in a row brought nothing new, and how many were empty under `while`
#   words           those of the link that led on from the first page
#   led             the first page's steps led away from its address
#   again           it is the same request as the page before
PAGING = "_paging"
MOST_EMPTY = 100
_MOST_IDLE = 3
# A tab is open and waiting for it, so it goes before all else.
_IN_THE_SAME_TAB = 3


def is_blind(paging: Next) -> bool:
    """Whether a rule asks for a page without a link to it, and so can run past the last one."""
    return bool(paging.param or paging.rule.submit or paging.click)


def is_sent_again(request: Request) -> bool:
    """Whether the site tells this page from the one before only by counting, so that no cache can answer for it."""
    return bool(request.meta.get(PAGING, {}).get("again"))


def is_counted_by_site(request: Request) -> bool:
    """Whether only its purpose tells it from the request for the page before."""
    return PAGING in request.meta and request.purpose.endswith(f"\npage {request.meta[PAGING]['number']}")


@dataclass(slots=True)
class Turn:
    """What `next` makes of one page. Why the list ends here, if it does, is noted on the `tally`."""

    visit: Visit
    paging: Next
    found: Found
    content: Content
    tally: Tally
    memory: ListMemory | None

    @property
    def _so_far(self) -> Mapping[str, Any]:
        state: Mapping[str, Any] = self.visit.response.request.meta.get(PAGING, {})
        return state

    @property
    def _number(self) -> int:
        number: int = self._so_far.get("number", 1)
        return number

    @property
    def is_repeat(self) -> bool:
        """Whether the page is the one before or the first again, which is what sites give past the end."""
        return self.content.digest in self._so_far.get("seen", ())

    def is_past_the_end(self) -> bool:
        """Whether a blind rule has asked for one page too many. That is noted if the list may have ended too soon."""
        visit = self.visit
        paging = self.paging
        if not is_blind(paging) or not (self.is_repeat or self.content.digest is None):
            return False
        if not self.is_repeat and paging.condition and self._may_go_on():
            return False
        if self._number > 1:
            visit.page.notes.clear()
        if self.is_repeat and self._number == 2:
            visit.note("notice", "next ended at the second page, which repeats the first", id="next-repeats")
        elif not (self.is_repeat or paging.condition) and paging.param and self._has_cursor():
            visit.note("notice", "next ended at a page with no items, though it had a cursor", id="next-ended-early")
        return True

    def following(self) -> Request | None:
        """The request for the following page, if there is one."""
        visit = self.visit
        paging = self.paging
        values = self.found.values
        limit = _limit(visit, paging, values)
        if limit is None:
            limit = self._so_far.get("limit")
        if not links.applies(visit, paging.rule, Layers(self.found.last, values)):
            self.tally.is_limited = True
            return None
        if not self._may_go_on():
            return None
        state = self._state()
        state["limit"] = limit
        if (message := self._message(state)) is None:
            return None
        if limit is not None and self._number >= limit:
            if isinstance(paging.max_pages, int):
                self.tally.is_limited = True
                visit.note("skipped", "next reached its limit of pages", id="next-limit", hint="max_pages under next")
            return None
        if state["empty"] > MOST_EMPTY:
            self.tally.is_endless = True
            return None
        if state["idle"] >= _MOST_IDLE:
            visit.note("notice", f"next ended after {_MOST_IDLE} pages with nothing new", id="next-brought-nothing")
            self.tally.is_stale = True
            return None
        self.tally.is_next_unlinked = is_blind(paging) and not parameter.is_linked(visit, paging, message.url)
        return self._request(message, state)

    def _has_cursor(self) -> bool:
        return parameter.cursor(self.visit, self.paging, self.found.values) is not None

    def _may_go_on(self) -> bool:
        condition = self.paging.condition
        return not condition or self.visit.page.holds(condition, None, self.found.values)

    def _state(self) -> dict[str, Any]:
        earlier = self._so_far
        response = self.visit.response
        digest = self.content.digest
        first = earlier.get("first") or response.request.fingerprint()
        idle = earlier.get("idle", 0)
        empty = 0
        if digest is None and self.paging.condition:
            empty = earlier.get("empty", 0) + 1
        else:
            idle = 0 if self._has_news(first) else idle + 1
        return {
            "number": self._number + 1,
            "first": first,
            "seen": [*earlier.get("seen", ())[:1], digest] if digest else earlier.get("seen"),
            "idle": idle,
            "empty": empty,
        }

    def _has_news(self, first: str) -> bool:
        page_type = self.visit.page_type
        entries = self.content.entries
        has_rules = page_type.has_items or page_type.follow
        if not is_blind(self.paging) and (set(entries) == {"[]"} or not (entries or has_rules)):
            # The rules read nothing from the page, so only the page itself can tell.
            entries = [digest_of(self.visit.response.text)]
        elif not entries or self.is_repeat:
            return False
        return self.memory is None or self.memory.has_news(first, self._number, entries)

    def _message(self, state: dict[str, Any]) -> Message | None:
        visit = self.visit
        paging = self.paging
        values = self.found.values
        if paging.click:
            return _by_button(visit, paging.click, is_first=self._number == 1)
        if paging.param:
            return parameter.advanced(visit, paging, values, self._number)
        found = _by_link(visit, paging, values, is_first=self._number == 1)
        # Where there are several, one that only leads back here is not the way on.
        address = _address if visit.page_type.render else urls.canonical
        here = address(visit.response.url)
        onward = [message for message in found if message.method != "GET" or address(message.url) != here]
        if found and not paging.rule.submit and visit.page_type.page_format.shape == "tree":
            self._watch_the_way((onward or found)[0].url, state)
        return onward[0] if onward else None

    def _watch_the_way(self, url: str, state: dict[str, Any]) -> None:
        """Note where the words that were followed so far lead, if `next` goes back or by other words."""
        visit = self.visit
        been = [*self._so_far.get("been", ()), address_checksum(visit.response.url)]
        with visit.page.uncounted():
            words = strays.words_of_link(visit, self.paging.rule, self.found.values, url)
        so_far = self._so_far.get("words")
        state |= {"words": so_far or words, "been": [been[0], been[-1]]}
        if so_far and (words != so_far or address_checksum(url) in been):
            self.tally.onward = strays.other_link(visit, so_far, besides=url)

    def _request(self, message: Message, state: dict[str, Any]) -> Request | None:
        visit = self.visit
        paging = self.paging
        request = visit.response.request
        if paging.click:
            following = _in_the_same_tab(visit)
        else:
            following = message.to(visit.page_type, visit.route, depth=request.depth)
            was_led = visit.page_type.steps and _address(visit.response.url) != _address(request.url)
            state["led"] = self._so_far.get("led") or bool(was_led)
        if paging.param and paging.rule.selection:
            # A site that keeps its own place in the list gives the same cursor each time.
            sent = first_hop(request)
            state["again"] = (sent.url, sent.method, sent.body) == (following.url, following.method, following.body)
            if state["again"] and (state["idle"] or state["empty"]) and not paging.condition:
                return None
        # A site that counts pages in its session is sent the same form each time.
        if state.get("again") or (paging.rule.submit and not paging.param and message.method != "GET"):
            following.purpose += f"\npage {state['number']}"
        following.meta[PAGING] = {name: value for name, value in state.items() if value}
        return following


def next_answer(visit: Visit) -> Request | None:
    """The request for the next of the answers that `capture` got, if this is not the last."""
    is_captured = visit.page_type.render and visit.page_type.render.capture
    return _in_the_same_tab(visit) if is_captured and visit.response.headers.get(FOLLOWS) == "answer" else None


def is_past_the_steps(request: Request) -> bool:
    """Whether it is a later page of a list that steps led to, as a search does. The steps are not for those."""
    return bool(request.meta.get(PAGING, {}).get("led"))


def _in_the_same_tab(visit: Visit) -> Request:
    request = visit.response.request
    render = request.render or visit.page_type.render or Render()
    following = Message.of(request).to(visit.page_type, visit.route, depth=request.depth, priority=_IN_THE_SAME_TAB)
    return following.replace(render=replace(render, page=render.page + 1), meta=request.meta, purpose=request.purpose)


def _by_button(visit: Visit, css: str, *, is_first: bool) -> Message | None:
    if visit.response.headers.get(FOLLOWS) == "button":
        return Message.of(visit.response.request)
    if is_first and (visit.page_type.page_format.shape == "json" or not visit.page.elements(css)):
        visit.note(
            "unmatched", f"on a first page, next found no button with '{css}'", id="next-unmatched", selector=css
        )
    return None


def _address(url: str) -> str:
    return urls.canonical(url) + urls.route(url)


def _limit(visit: Visit, paging: Next, values: Mapping[str, Any]) -> float | None:
    if paging.max_pages is None or isinstance(paging.max_pages, int):
        return paging.max_pages
    found = visit.page.value(paging.max_pages, None, values)
    if isinstance(found, int | float) or found is None:
        return found
    text = as_text(found)
    if not parameter.WHOLE_NUMBER.fullmatch(text):
        reason = "next's max_pages is not a number"
        visit.note("unreadable", reason, text, id="next-limit-unreadable", hint="type: int, or regex")
        return None
    return int(text)


def _by_link(visit: Visit, paging: Next, values: Mapping[str, Any], *, is_first: bool) -> list[Message]:
    rule = paging.rule
    response = visit.response
    name = rule.selection.response_header if rule.selection and not rule.selection.regex else None
    if name and (header := response.headers.get(name, "")).lstrip().startswith("<"):
        if (link := urls.link_header(header, "next")) is None:
            return []
        try:
            url = urls.location(response.url, link)
        except urls.BadUrl:
            visit.note("skipped", "a link is malformed", link, id="bad-link")
            return []
        wanted = urls.is_http(url) and passes(rule, url)
        return [Message(url).with_keys(rule.request, visit.for_request(values))] if wanted else []
    return links.messages(visit, rule, None, values, name="on a first page, next" if is_first else None)
