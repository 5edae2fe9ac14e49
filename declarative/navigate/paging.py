"""`next`: the following page, and every way that there may be none."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any

from declarative.definition.model import Next
from declarative.definition.template import as_text
from declarative.navigate import links
from declarative.navigate.requests import Message
from declarative.navigate.starts import passes
from declarative.navigate.visit import Visit
from rubberneck.downloader.middlewares.redirect import first_hop
from rubberneck.model import Request
from rubberneck.web import forms, urls

# In a later page's `meta`: its number, the page limit so far, and digests of the first page and the one before.
PAGING = "_paging"
_NUMBER = re.compile(r"-?\d{1,30}")


def is_blind(paging: Next) -> bool:
    """Whether it asks for a page without a link to it, and so can run past the last one."""
    return bool(paging.param or paging.rule.submit)


def digest(content: Any) -> str:
    return blake2b(json.dumps(content, default=repr).encode(), digest_size=8).hexdigest()


def is_repeat(visit: Visit, content: str) -> bool:
    """Past the end, sites give the last page again, or the first."""
    return content in visit.response.request.meta.get(PAGING, {}).get("seen", ())


def next_request(visit: Visit, paging: Next, values: Mapping[str, Any], content: str | None) -> Request | None:
    """`content` is the digest of a blind rule's page."""
    request = visit.response.request
    earlier = request.meta.get(PAGING, {})
    number, limit = earlier.get("number", 1), _limit(visit, paging, values)
    limit = earlier.get("limit") if limit is None else limit
    if limit is not None and number >= limit:
        return None
    if paging.condition and not visit.page.holds(paging.condition, None, values):
        return None
    message = _by_parameter(visit, paging, values) if paging.param else _by_link(visit, paging, values)
    if message is None:
        return None
    state = {"number": number + 1, "limit": limit, "seen": [*earlier.get("seen", ())[:1], content] if content else []}
    following = message.to(visit.page_type, visit.route, depth=request.depth)
    following.meta[PAGING] = {name: value for name, value in state.items() if value}
    if paging.rule.submit and not paging.param and message.method != "GET":
        # A site that counts pages in its session is sent the same form each time.
        following.purpose += f"\npage {number + 1}"
    return following


def cursors(visit: Visit, paging: Next, values: Mapping[str, Any]) -> Sequence[Any]:
    selection = paging.rule.selection
    return [found for found in visit.page.scalars(selection, None, values) if found is not False] if selection else []


def _limit(visit: Visit, paging: Next, values: Mapping[str, Any]) -> float | None:
    if paging.max_pages is None or isinstance(paging.max_pages, int):
        return paging.max_pages
    found = visit.page.value(paging.max_pages, None, values)
    if isinstance(found, int | float) or found is None:
        return found
    if not _NUMBER.fullmatch(text := as_text(found)):
        visit.note("unreadable", "next's max_pages is not a number", text)
        return None
    return int(text)


def _by_link(visit: Visit, paging: Next, values: Mapping[str, Any]) -> Message | None:
    rule, response = paging.rule, visit.response
    name = rule.selection.response_header if rule.selection and not rule.selection.regex else None
    if name and (header := response.headers.get(name, "")).lstrip().startswith("<"):
        if (link := urls.link_header(header, "next")) is None:
            return None
        try:
            url = urls.location(response.url, link)
        except urls.BadUrl as error:
            visit.note("skipped", "a malformed link", str(error))
            return None
        wanted = urls.is_http(url) and passes(rule, url)
        return Message(url).with_keys(rule.request, visit.for_request(values)) if wanted else None
    found = links.messages(visit, rule, None, values)
    # Where there are several, one that only leads back here is not the way on.
    here = urls.canonical(response.url)
    onward = (one for one in found if one.method != "GET" or urls.canonical(one.url) != here)
    return next(onward, None)


def _by_parameter(visit: Visit, paging: Next, values: Mapping[str, Any]) -> Message | None:
    """The request as it was made, before any redirect, with the parameter changed."""
    rule, name = paging.rule, paging.param or ""
    message = Message.of(first_hop(visit.response.request))
    if rule.selection:
        value = next(iter(cursors(visit, paging, values)), None)
    else:
        value = _advanced(visit, paging, _current(message, paging))
    if value is None:
        return None
    scope = visit.for_request({**values, "value": value})
    if rule.submit:
        return next(links.submissions(visit, rule, None, scope, {name: as_text(value)}), None)
    if rule.request.url:
        if (url := links.target(visit, rule.request, scope)) is None:
            return None
        message = replace(message, url=url)
    message = message.with_keys(rule.request, scope)
    if paging.within == "query":
        return replace(message, url=urls.with_query(message.url, {name: as_text(value)}))
    if paging.within == "form":
        return message.with_form({name: as_text(value)})
    if (body := _json_object(message)) is None:
        visit.note("notice", "next cannot set its parameter, as the request's body is not a JSON object")
        return None
    holder, key = _place(body, name)
    holder[key] = value
    return message.with_json(body)


def _current(message: Message, paging: Next) -> Any:
    name = paging.param or ""
    if paging.within == "body":
        holder, key = _place(_json_object(message) or {}, name)
        return holder.get(key) if isinstance(holder, dict) else holder[key]
    in_form = dict(forms.decode(message.body)).get(name) if paging.within == "form" or paging.rule.submit else None
    return urls.query_value(message.url, name) if in_form is None and paging.within == "query" else in_form


def _advanced(visit: Visit, paging: Next, current: Any) -> int | str | None:
    """Text stays text, and `007` goes on as `008`."""
    if current is None or current == "":
        return paging.start + paging.step
    if not _NUMBER.fullmatch(text := as_text(current)):
        visit.note("notice", f"next cannot count on, as '{paging.param}' is not a whole number", text)
        return None
    following = int(text) + paging.step
    return str(following).zfill(len(text) if text.startswith("0") else 0) if isinstance(current, str) else following


def _json_object(message: Message) -> Any:
    try:
        body = json.loads(message.body or b"{}")
    except ValueError:
        return None
    return body if isinstance(body, dict | list) else None


def _place(body: Any, name: str) -> tuple[Any, Any]:
    """The object or list that holds a dotted name, and its key there. Missing objects on the way are made."""
    if isinstance(body, list):
        index, _, rest = name.partition(".")
        if not (index.isdecimal() and int(index) < len(body)):
            return {}, name
        return _place(body[int(index)], rest) if rest else (body, int(index))
    if not isinstance(body, dict):
        return {}, name
    key, _, rest = name.partition(".")
    if name in body or not rest:
        return body, name
    if body.get(key) is None:
        body[key] = {}
    return _place(body[key], rest)
