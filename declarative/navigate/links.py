"""What a link rule leads to."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from declarative.definition.model import LinkRule, RequestKeys
from declarative.navigate.requests import Message, parameters, placeholder_names
from declarative.navigate.starts import passes
from declarative.navigate.visit import Visit
from rubberneck.web import forms, urls

_NO_KEYS = RequestKeys()


def messages(visit: Visit, rule: LinkRule, node: Any, values: Mapping[str, Any]) -> list[Message]:
    """In page order. `node` is an item's, or None for the whole page."""
    keys = rule.request
    if rule.selection and not rule.submit and keys == _NO_KEYS:
        return [Message(url) for url in visit.page.links(rule.selection, node, values) if passes(rule, url)]
    found = []
    if rule.selection and not (rule.submit or keys.url or _uses_value(keys)):
        links, scope = visit.page.links(rule.selection, node, values), visit.for_request(values)
        found = [Message(url).with_keys(keys, scope) for url in links]
    else:
        selected = visit.page.scalars(rule.selection, node, values) if rule.selection else [None]
        for value in selected:
            scope = visit.for_request({**values, "value": value} if rule.selection else values)
            found += submissions(visit, rule, node, scope) if rule.submit else _built(visit, keys, scope)
    return [message for message in found if passes(rule, message.url)]


def submissions(
    visit: Visit, rule: LinkRule, node: Any, scope: Mapping[str, Any], extra: Mapping[str, str] | None = None
) -> Iterator[Message]:
    """One for each form that `submit` matches. `extra` values are laid over the rule's own."""
    response, keys = visit.response, rule.request
    overrides = {**parameters(keys.form or {}, scope), **(extra or {})}
    for form in visit.page.elements(rule.submit or "", node):
        try:
            sent = forms.submission(form, response.url, response.base_url, overrides, response.decoded.encoding)
        except (forms.NotAForm, urls.BadUrl) as error:
            visit.note("skipped", f"'{rule.submit}' cannot be sent", str(error))
            continue
        message = Message.of_form(sent)
        if keys.url is None:
            yield message.with_keys(replace(keys, form=None), scope)
        elif url := target(visit, keys, scope):
            query = f"?{sent.url.partition('?')[2]}" if sent.method == "GET" else None
            moved = replace(message, url=url.partition("?")[0] + query if query else url)
            yield moved.with_keys(replace(keys, form=None), scope)


def target(visit: Visit, keys: RequestKeys, scope: Mapping[str, Any]) -> str | None:
    """The absolute `url` of a rule, or the page's own if it has none."""
    if keys.url is None:
        return visit.response.url
    if (link := keys.url.render_url(scope)) is None:
        visit.note("skipped", f"'{keys.url.text}' has a placeholder with no value")
        return None
    try:
        url = urls.join(visit.response.base_url, link)
    except urls.BadUrl as error:
        visit.note("skipped", "a malformed link", str(error))
        return None
    return url if urls.is_http(url) else None


def _built(visit: Visit, keys: RequestKeys, scope: Mapping[str, Any]) -> list[Message]:
    url = target(visit, keys, scope)
    return [Message(url).with_keys(keys, scope)] if url else []


def _uses_value(keys: RequestKeys) -> bool:
    return any(name.partition(".")[0] == "value" for name in placeholder_names(keys))
