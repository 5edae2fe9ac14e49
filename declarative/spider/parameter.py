"""`next` by a parameter: the same request again, with a higher number or a new cursor."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from declarative.definition.model import Next
from declarative.definition.template import as_text
from declarative.spider import links
from declarative.spider.requests import Message
from declarative.spider.visit import Visit
from rubberneck.downloader import first_hop
from rubberneck.web import urls
from rubberneck.web.tree import forms

WHOLE_NUMBER = re.compile(r"-?\d{1,30}")


class _NoPlace(Exception):
    """The request's body is not JSON that could hold the parameter."""


def cursor(visit: Visit, paging: Next, values: Mapping[str, Any]) -> Any:
    selection = paging.rule.selection
    found = visit.page.scalars(selection, None, values) if selection else []
    return next((value for value in found if value is not False), None)


def advanced(visit: Visit, paging: Next, values: Mapping[str, Any], number: int) -> Message | None:
    """The request for the page after this one, which is the list's `number`th."""
    rule = paging.rule
    # As it was made, before any redirect.
    message = Message.of(first_hop(visit.response.request))
    try:
        value = cursor(visit, paging, values) if rule.selection else _counted(visit, paging, message, number)
        if value is None:
            return None
        scope = visit.for_request({**values, "value": value})
        if rule.submit:
            return next(links.submissions(visit, rule, None, scope, {paging.param or "": as_text(value)}), None)
        if rule.request.url:
            if (url := links.target(visit, rule.request, scope)) is None:
                return None
            message = replace(message, url=url)
        return _with_value(message.with_keys(rule.request, scope), paging, value)
    except _NoPlace:
        reason = f"next cannot set '{paging.param}', as the request has no JSON body with room for it"
        visit.note("skipped", reason, id="next-param-unsettable")
        return None


def counted_on(message: Message, paging: Next) -> Message | None:
    """The request after this later one of a list, if it can be told without reading a page."""
    rule = paging.rule
    if not paging.param or rule.selection or rule.submit or rule.request.url:
        return None
    return _with_value(message, paging, _stepped(_current(message, paging), paging.step))


def is_linked(visit: Visit, paging: Next, url: str) -> bool:
    """Whether the page has an address with the value that the parameter has in `url`, as a pager does."""
    if not paging.param or paging.within != "query":
        return False
    pair = re.escape(f"{paging.param}={urls.query_value(url, paging.param)}")
    # To begin with the literal text makes the search quick.
    return re.search(rf"{pair}(?<=[?&;]{pair})(?!\w)", visit.response.text) is not None


def _counted(visit: Visit, paging: Next, message: Message, number: int) -> int | str | None:
    current = _current(message, paging)
    if current is None or current == "":
        return paging.start + paging.step * number
    text = as_text(current)
    if not WHOLE_NUMBER.fullmatch(text):
        reason = f"next cannot count on, as '{paging.param}' is not a whole number"
        visit.note("skipped", reason, text, id="next-param-unreadable")
        return None
    return _stepped(current, paging.step)


def _stepped(current: Any, step: int) -> int | str:
    """Text stays text, and `007` goes on as `008`."""
    text = as_text(current)
    following = int(text) + step
    if not isinstance(current, str):
        return following
    width = len(text) if text.startswith("0") else 0
    return str(following).zfill(width)


def _current(message: Message, paging: Next) -> Any:
    name = paging.param or ""
    if paging.within == "body":
        holder, key = _place(_json_body(message), name)
        return holder.get(key) if isinstance(holder, dict) else holder[key]
    if paging.within == "form" or paging.rule.submit:
        in_form = dict(forms.decode(message.body)).get(name)
        if in_form is not None:
            return in_form
    return urls.query_value(message.url, name) if paging.within == "query" else None


def _with_value(message: Message, paging: Next, value: Any) -> Message:
    name = paging.param or ""
    if paging.within == "query":
        return replace(message, url=urls.with_query(message.url, {name: as_text(value)}))
    if paging.within == "form":
        return message.with_form({name: as_text(value)})
    body = _json_body(message)
    holder, key = _place(body, name)
    holder[key] = value
    return message.with_json(body)


def _json_body(message: Message) -> Any:
    try:
        return json.loads(message.body or b"{}")
    except ValueError:
        raise _NoPlace from None


def _place(body: Any, name: str) -> tuple[Any, Any]:
    """The object or list that holds a dotted name, and its key there. Missing objects on the way are made."""
    key, _, rest = name.partition(".")
    if isinstance(body, list) and key.isdecimal() and int(key) < len(body):
        return _place(body[int(key)], rest) if rest else (body, int(key))
    if not isinstance(body, dict):
        raise _NoPlace
    if name in body or not rest:
        return body, name
    if body.get(key) is None:
        body[key] = {}
    return _place(body[key], rest)
