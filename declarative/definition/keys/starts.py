"""Start URLs and the login."""

import re
from dataclasses import replace
from typing import Any

from declarative.definition.checks import expressions
from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import PAGE, Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.fields import read_fields, read_test
from declarative.definition.keys.requests import check_absolute, check_one_line, read_request
from declarative.definition.model import Login, RequestKeys, Start
from declarative.definition.yaml.located import BROKEN, Located

MAX_PADDED = 1_000_000
_RANGE = re.compile(r"\s*(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})(?:\s*\.\.\s*(-?[0-9]{1,18}))?\s*")


def read_start(node: Located, graph: Graph, scope: Scope) -> Start:
    to = graph.target(node, graph.first)
    if isinstance(node.value, str):
        check_absolute(node, url := scope.template(node), scope)
        return Start(at=node.at, to=to, request=RequestKeys(url=url))
    if not (node.is_unsure or any(key in node for key in ("url", "from_file", "sitemap"))):
        node.error("missing-key", "this start URL has no address", "give it 'url', 'from_file' or 'sitemap'")
    node.only_one_of("url", "sitemap")
    node.only_one_of("from_file", "sitemap")
    node.only_with("sitemap", "match", "exclude")
    check_one_line(node["from_file"])
    looping = scope.knowing(node["for"].names(), is_open=node["for"].is_unsure or node.is_unsure)
    with_columns = looping.knowing((), is_open="from_file" in node and "url" in node)
    request, address = read_request(node, with_columns), node["url"]
    if "sitemap" in node:
        address = node["sitemap"]
        request = replace(request, url=looping.template(address))
    check_absolute(address, request.url, scope)
    return Start(
        at=node.at,
        to=to,
        request=request,
        loops={name: _loop(entry, replace(scope, names=())) for name, entry in node["for"].items()},
        from_file=looping.template(node["from_file"]),
        sitemap="sitemap" in node,
        match=expressions.compile_regexes(node["match"]),
        exclude=expressions.compile_regexes(node["exclude"]),
    )


def _loop(node: Located, scope: Scope) -> range | tuple[Any, ...]:
    values = scope.fill(node)
    if values is BROKEN:
        return ()
    if isinstance(values, list):
        return tuple(None if value is BROKEN else value for value in values)
    if not (found := _RANGE.fullmatch(str(values))):
        hint = "write a list such as [a, b], or a range such as 1..50, or 0..100..20 with a step"
        node.error("bad-value", f"{shown(node.value)} is neither a list nor a range", hint)
        return ()
    first, last = int(found[1]), int(found[2])
    direction = 1 if first <= last else -1
    step = int(found[3] or direction)
    if step == 0 or (step < 0 and first < last):
        node.error("bad-value", f"the step of {shown(node.value)} never reaches its end", "make the step 1 or more")
        return ()
    numbers = range(first, last + direction, abs(step) * direction)
    width = max((len(end) for end in (found[1], found[2]) if re.match("0[0-9]", end)), default=0)
    if width and len(numbers) > MAX_PADDED:
        message = f"a range with zeros in front has at most {MAX_PADDED:,} numbers"
        node.error("limit", message, "split it into two placeholders")
        return ()
    return tuple(str(number).zfill(width) for number in numbers) if width else numbers


def read_login(node: Located, scope: Scope) -> Login:
    request = read_request(node, scope)
    check_absolute(node["url"], request.url, scope)
    on_page = scope.knowing(PAGE)
    return Login(
        request=request,
        submit=next(map(expressions.check_css, node["submit"].texts()), None),
        success=read_test(node, "success", on_page),
        expired=read_test(node, "expired", on_page),
        fields=read_fields(node["fields"], on_page),
    )


def login_names(node: Located) -> list[str]:
    """The placeholders that a login gives. `login.*` stands for any, where a mistake leaves them unknown."""
    if node.is_unsure or node["fields"].is_unsure:
        return ["login.*"]
    return [f"login.{name}" for name in node["fields"].names()]
