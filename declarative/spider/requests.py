"""A request's keys, filled in."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import Any, Self

from declarative.definition import walk
from declarative.definition.model import PageType, RequestKeys, Templated
from declarative.definition.template import Template, as_text, render
from declarative.spider.route import Route
from rubberneck.model import Request, Role
from rubberneck.web import urls
from rubberneck.web.tree import forms

JSON = "application/json"
# What items wait for goes first, so that few of them wait. A nested sitemap goes once the last one's pages are read.
_PRIORITIES = {"page": 0, "detail": 1, "file": 2, "index": -1}


@dataclass(frozen=True, slots=True)
class Message:
    """What goes on the wire."""

    url: str
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(request.url, request.method, dict(request.headers), request.body)

    @classmethod
    def of_form(cls, sent: forms.Submission) -> Self:
        return cls(sent.url, sent.method, {"Content-Type": sent.content_type} if sent.content_type else {}, sent.body)

    def with_body(self, body: bytes, content_type: str | None) -> Self:
        """A copy with this body. A Content-Type given by hand stays, and so does a GET that was given a body."""
        headers = self.headers
        if content_type and not any(name.lower() == "content-type" for name in headers):
            headers = {**headers, "Content-Type": content_type}
        method = "POST" if self.method == "GET" and not self.body else self.method
        return replace(self, body=body, headers=headers, method=method)

    def with_form(self, values: Mapping[str, str | list[str] | None]) -> Self:
        """A copy with these values laid over those of its form."""
        pairs = [pair for pair in forms.decode(self.body) if pair[0] not in values]
        for name, value in values.items():
            if isinstance(value, list):
                pairs += [(name, entry) for entry in value]
            elif value is not None:
                pairs.append((name, value))
        return self.with_body(forms.encode(pairs), forms.URLENCODED)

    def with_json(self, value: Any) -> Self:
        return self.with_body(json.dumps(value, separators=(",", ":")).encode(), JSON)

    def with_keys(self, keys: RequestKeys, values: Mapping[str, Any]) -> Self:
        """Apply every key but `url`. A query parameter, form value or header that is null is left out."""
        if keys.form is not None and keys.method in ("GET", "HEAD"):
            keys = replace(keys, query={**keys.query, **keys.form}, form=None)  # as a browser sends such a form
        query = {name: value for name, value in parameters(keys.query, values).items() if value is not None}
        headers = {**self.headers, **header_values(keys.headers, values)}
        message = replace(self, url=urls.with_query(self.url, query), headers=headers)
        if keys.form is not None:
            message = message.with_form(parameters(keys.form, values))
        else:
            body = render(keys.body, values)
            if isinstance(body, str):
                message = message.with_body(body.encode("utf-8", "replace"), None)
            elif body is not None:
                message = message.with_json(body)
        return replace(message, method=keys.method) if keys.method else message

    def to(self, page_type: PageType, route: Route, role: Role = "page", **options: Any) -> Request:
        """Make the request for a page type. The engine counts pages by the first line of its purpose."""
        usual: dict[str, Any] = {
            "meta": route.meta(page_type.name),
            "priority": _PRIORITIES[role],
            "purpose": purpose(page_type, route, role),
            "text_only": role in ("page", "detail") and not page_type.page_format.is_binary,
            "with_documents": role in ("page", "detail") and page_type.format is None,
            "render": page_type.render if role in ("page", "detail") else None,
        }
        # A page's scripts may choose what to show by the fragment.
        url = self.url if usual["render"] else self.url.partition("#")[0]
        return Request(url, self.method, self.headers, self.body, role=role, **(usual | options))


def purpose(page_type: PageType, route: Route, role: Role = "page") -> str:
    """A request's purpose, which also tells apart those that differ only in what their steps get from the route."""
    lines = [page_type.name] if role == "page" else [page_type.name, role]
    if page_type.steps and (names := sorted(placeholder_names(page_type.steps))):
        values = [Template.parse(f"${{{name}}}").render_text(route.values) for name in names]
        lines.append(blake2b(json.dumps(values).encode(), digest_size=16).hexdigest())
    return "\n".join(lines)


def parameters(given: Mapping[str, Templated], values: Mapping[str, Any]) -> dict[str, str | list[str] | None]:
    found: dict[str, str | list[str] | None] = {}
    for name, templated in given.items():
        value = render(templated, values)
        if isinstance(value, list):
            found[name] = [as_text(entry) for entry in value if entry is not None]
        else:
            found[name] = None if value is None else as_text(value)
    return found


def header_values(given: Mapping[str, Templated], values: Mapping[str, Any]) -> dict[str, str]:
    found = parameters(given, values).items()
    return {name: ", ".join(value) if isinstance(value, list) else value for name, value in found if value is not None}


def placeholder_names(part: object) -> set[str]:
    return {name for template in walk(part, Template) for name in template.names}
