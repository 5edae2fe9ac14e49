"""What a link rule leads to."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from hashlib import blake2b
from typing import Any

from declarative.definition.keys.requests import uses_value
from declarative.definition.model import DetailRule, FollowRule, LinkRule, PageType, RequestKeys
from declarative.extract import describe, first_unmet, passes
from declarative.spider.layers import Layers
from declarative.spider.requests import Message, parameters
from declarative.spider.visit import Visit
from rubberneck.model import LIST_PART, Request
from rubberneck.store import codec
from rubberneck.web import urls
from rubberneck.web.tree import forms

_NO_KEYS = RequestKeys()


def messages(visit: Visit, rule: LinkRule, node: Any, values: Mapping[str, Any], name: str | None) -> list[Message]:
    """The messages that a rule leads to, in page order.

    `node` is an item's, or None for the whole page. A rule with a `name` leaves a note if it finds none.
    """
    found = _candidates(visit, rule, node, values)
    wanted = [message for message in found if passes(rule, message.url)]
    if name and not wanted:
        selectors = [text for text in (rule.selection and describe(rule.selection), rule.submit) if text]
        if found:
            reason = f"{name} found no link that passes its match and exclude"
            visit.note("unmatched", reason, found[0].url, id="links-excluded")
        elif selectors:
            quoted = " and ".join(f"'{selector}'" for selector in selectors)
            visit.note("unmatched", f"{name} found no link with {quoted}", id="link-unmatched", selector=selectors[0])
    return wanted


def detail_request(visit: Visit, rule: DetailRule, message: Message, to: PageType, item: Mapping[str, Any]) -> Request:
    """Items share a detail page's request only if they carry the same values to it."""
    known = Layers(item, visit.page.values)
    lent = codec.plain({name: known.get(name) for name in rule.lent})
    request = message.to(to, visit.route.lending(lent), "detail")
    variant = "\n" + blake2b(codec.dumps(lent).encode(), digest_size=16).hexdigest() if lent else ""
    if rule.list_name:
        variant = request.meta[LIST_PART] = f"\nlist{variant}"
    request.purpose += variant
    return request


def in_the_same_list(visit: Visit, following: Request) -> Request:
    """Make the request for a next page, which is part of an item's list if this page is."""
    request = visit.response.request
    if not request.is_list_part:
        return following
    variant = request.meta[LIST_PART]
    name, separator, rest = following.purpose.partition("\n")
    purpose = following.purpose if following.is_list_part else f"{name}\ndetail{separator}{rest}{variant}"
    priority = max(following.priority, request.priority)
    meta = following.meta | {LIST_PART: variant}
    return following.replace(role="detail", meta=meta, purpose=purpose, priority=priority)


def followed(visit: Visit, rule: FollowRule, to: PageType, node: Any, values: Mapping[str, Any]) -> list[Request]:
    """The requests of a `follow` rule, read in an item's `node` or with None in the whole page."""
    route = visit.route
    if rule.carry:
        if (record := visit.page.record(rule.carry, node, values)) is None:
            return []
        route = route.carrying(record.values, record.files)
        values = {**values, **record.values}
    if not applies(visit, rule, values):
        return []
    # A rule that leads to its own page type is bound to run out somewhere.
    may_run_out = rule.to == visit.page_type.name and visit.response.request.referer is not None
    found = messages(visit, rule, node, values, name=None if may_run_out else "follow")
    # A broad crawl comes upon documents that its rules were not written for.
    with_documents = to.format is None and to.name != visit.page_type.name
    return [message.to(to, route, with_documents=with_documents) for message in found]


def applies(visit: Visit, rule: LinkRule, values: Mapping[str, Any]) -> bool:
    """Whether a rule's `when` holds. That it does not is no news, unless a value cannot be compared."""
    if not rule.when:
        return True
    unmet = first_unmet(rule.when, Layers(values, visit.page.values))
    if unmet and unmet.mismatch:
        visit.note("unreadable", *unmet.as_note("when"), id=unmet.note_id, field=unmet.field)
    return not unmet


def submissions(
    visit: Visit, rule: LinkRule, node: Any, scope: Mapping[str, Any], extra: Mapping[str, str] | None = None
) -> Iterator[Message]:
    """Give a message for each form that `submit` matches. `extra` values are laid over the rule's own."""
    response = visit.response
    keys = rule.request
    overrides = {**parameters(keys.form or {}, scope), **(extra or {})}
    for form in visit.page.elements(rule.submit or "", node):
        try:
            sent = forms.submission(form, response.url, response.base_url, overrides, response.decoded.encoding)
        except (forms.NotAForm, urls.BadUrl) as error:
            visit.note("skipped", f"'{rule.submit}' cannot be sent", str(error), id="form-unsendable")
            continue
        message = Message.of_form(sent)
        if keys.url is None:
            yield message.with_keys(replace(keys, form=None), scope)
        elif url := target(visit, keys, scope):
            if sent.method == "GET":
                url = url.partition("?")[0] + "?" + sent.url.partition("?")[2]
            yield replace(message, url=url).with_keys(replace(keys, form=None), scope)


def target(visit: Visit, keys: RequestKeys, scope: Mapping[str, Any]) -> str | None:
    """The absolute `url` of a rule, or the page's own if it has none."""
    if keys.url is None:
        return visit.response.url
    if (link := keys.url.render_url(scope)) is None:
        visit.note("skipped", f"'{keys.url.text}' has a placeholder with no value", id="url-lacks-value")
        return None
    return visit.page.absolute(link)


def _candidates(visit: Visit, rule: LinkRule, node: Any, values: Mapping[str, Any]) -> list[Message]:
    keys = rule.request
    if rule.selection and not rule.submit and keys == _NO_KEYS:
        return [Message(url) for url in visit.page.links(rule.selection, node, values)]
    if rule.selection and not (rule.submit or keys.url or uses_value(keys)):
        scope = visit.for_request(values)
        return [Message(url).with_keys(keys, scope) for url in visit.page.links(rule.selection, node, values)]
    if rule.selection:
        selected = visit.page.scalars(rule.selection, node, values)
        scopes = [visit.for_request({**values, "value": value}) for value in selected]
    else:
        scopes = [visit.for_request(values)]
    found: list[Message] = []
    for scope in scopes:
        if rule.submit:
            found += submissions(visit, rule, node, scope)
        elif url := target(visit, keys, scope):
            found.append(Message(url).with_keys(keys, scope))
    return found
