"""`next`: the following page, and every way that there may be none."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any

from declarative.definition.model import Next
from declarative.definition.template import as_text
from declarative.extract import Found, passes
from declarative.spider import links, parameter
from declarative.spider.requests import Message
from declarative.spider.visit import Visit
from rubberneck.model import FOLLOWS, Item, Render, Request
from rubberneck.web import urls

# In a later page's `meta`: its number, the page limit so far, the first page's fingerprint, and digests of the
# first page and the one before. `led` says that the first page's steps led away from its address.
PAGING = "_paging"
# A tab is open and waiting for it, so it goes before all else.
_IN_THE_SAME_TAB = 3


def is_blind(paging: Next) -> bool:
    """Whether a rule asks for a page without a link to it, and so can run past the last one."""
    return bool(paging.param or paging.rule.submit or paging.click)


def content(visit: Visit, found: Found, from_hook: Sequence[Item], requests: Sequence[Request]) -> str | None:
    """A digest of the page's items (before any are dropped) and links, or None if it has neither."""
    page_type = visit.page_type
    if not (found.seen or from_hook or requests):
        return None
    # These may hold the page's number or URL, which differ even when the items do not.
    echoes = {field.name for field in page_type.fields if field.selection.has_value}
    echoes |= {field.name for field in page_type.page_fields if page_type.fields or page_type.each}
    rows: list[Any] = [[value for value in item.values() if value != visit.response.url] for item in from_hook]
    for record in found.records + found.rejected:
        rows += [[value for name, value in record.values.items() if name not in echoes], record.files]
        for rule in page_type.details:
            if rule.selection:
                rows.append(visit.page.scalars(rule.selection, record.node, record.values))
    text = json.dumps([rows, [request.fingerprint() for request in requests]], default=repr, skipkeys=True)
    return blake2b(text.encode(), digest_size=8).hexdigest()


def is_repeat(visit: Visit, content: str) -> bool:
    """Whether the page is the one before or the first again, which is what sites give past the end."""
    return content in _so_far(visit).get("seen", ())


def note_the_end(visit: Visit, paging: Next, values: Mapping[str, Any], *, is_repeat: bool) -> None:
    """Note a page that has nothing, or nothing new, if the list may have ended too soon."""
    number = _so_far(visit).get("number", 1)
    if number > 1:
        visit.page.notes.clear()
    if is_repeat and number == 2:
        visit.note("notice", "next ended at the second page, which repeats the first", id="next-repeats")
    elif not is_repeat and paging.param and parameter.cursor(visit, paging, values) is not None:
        visit.note("notice", "next ended at a page with no items, though it had a cursor", id="next-ended-early")


def next_request(visit: Visit, paging: Next, values: Mapping[str, Any], content: str | None) -> Request | None:
    """The request for the following page, if there is one. `content` is the digest of a blind rule's page."""
    earlier = _so_far(visit)
    number = earlier.get("number", 1)
    limit = _limit(visit, paging, values)
    if limit is None:
        limit = earlier.get("limit")
    if paging.condition and not visit.page.holds(paging.condition, None, values):
        return None
    if paging.click:
        message = _by_button(visit, paging.click, is_first=number == 1)
    elif paging.param:
        message = parameter.advanced(visit, paging, values, number)
    else:
        message = _by_link(visit, paging, values, is_first=number == 1)
    if message is None:
        return None
    if limit is not None and number >= limit:
        if isinstance(paging.max_pages, int):
            visit.note("skipped", "next reached its limit of pages", id="next-limit", hint="max_pages under next")
        return None
    first = earlier.get("first") or visit.response.request.fingerprint()
    seen = [*earlier.get("seen", ())[:1], content] if content else []
    state = {"number": number + 1, "limit": limit, "seen": seen, "first": first}
    if paging.click:
        following = _in_the_same_tab(visit)
    else:
        following = message.to(visit.page_type, visit.route, depth=visit.response.request.depth)
        was_led = visit.page_type.steps and _address(visit.response.url) != _address(visit.response.request.url)
        state["led"] = earlier.get("led") or bool(was_led)
    following.meta[PAGING] = {name: value for name, value in state.items() if value}
    if paging.rule.submit and not paging.param and message.method != "GET":
        # A site that counts pages in its session is sent the same form each time.
        following.purpose += f"\npage {number + 1}"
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


def _so_far(visit: Visit) -> Mapping[str, Any]:
    state: Mapping[str, Any] = visit.response.request.meta.get(PAGING, {})
    return state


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


def _by_link(visit: Visit, paging: Next, values: Mapping[str, Any], *, is_first: bool) -> Message | None:
    rule = paging.rule
    response = visit.response
    name = rule.selection.response_header if rule.selection and not rule.selection.regex else None
    if name and (header := response.headers.get(name, "")).lstrip().startswith("<"):
        if (link := urls.link_header(header, "next")) is None:
            return None
        try:
            url = urls.location(response.url, link)
        except urls.BadUrl:
            visit.note("skipped", "a link is malformed", link, id="bad-link")
            return None
        wanted = urls.is_http(url) and passes(rule, url)
        return Message(url).with_keys(rule.request, visit.for_request(values)) if wanted else None
    found = links.messages(visit, rule, None, values, name="on a first page, next" if is_first else None)
    # Where there are several, one that only leads back here is not the way on.
    address = _address if visit.page_type.render else urls.canonical
    for message in found:
        if message.method != "GET" or address(message.url) != address(response.url):
            return message
    return None
