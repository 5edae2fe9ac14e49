"""Start URLs and the login."""

import re
from dataclasses import replace
from typing import Any

from declarative.definition.checks import expressions
from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import PAGE, Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.fields import read_field, read_fields
from declarative.definition.keys.requests import check_absolute, check_one_line, read_request
from declarative.definition.model import Login, RequestKeys, Start
from declarative.definition.yaml.located import BROKEN, Located

MAX_PADDED = 1_000_000
_RANGE = re.compile(r"\s*(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})(?:\s*\.\.\s*(-?[0-9]{1,18}))?\s*")


def read_start(spot: Located, graph: Graph, scope: Scope) -> Start:
    to = graph.target(spot, graph.first)
    if isinstance(spot.value, str):
        check_absolute(spot, url := scope.template(spot), scope)
        return Start(at=spot.at, to=to, request=RequestKeys(url=url))
    if not (spot.is_unsure or any(key in spot for key in ("url", "from_file", "sitemap"))):
        spot.error("missing-key", "this start URL has no address", "give it 'url', 'from_file' or 'sitemap'")
    spot.only_one_of("url", "sitemap")
    spot.only_one_of("from_file", "sitemap")
    spot.only_with("sitemap", "match", "exclude")
    check_one_line(spot["from_file"])
    looping = scope.knowing(spot["for"].names(), is_open=spot["for"].is_unsure or spot.is_unsure)
    with_columns = looping.knowing((), is_open="from_file" in spot and "url" in spot)
    request, address = read_request(spot, with_columns), spot["url"]
    if "sitemap" in spot:
        address = spot["sitemap"]
        request = replace(request, url=looping.template(address))
    check_absolute(address, request.url, scope)
    return Start(
        at=spot.at,
        to=to,
        request=request,
        loops={name: _loop(entry, replace(scope, names=())) for name, entry in spot["for"].items()},
        from_file=looping.template(spot["from_file"]),
        sitemap="sitemap" in spot,
        match=expressions.compile_regexes(spot["match"]),
        exclude=expressions.compile_regexes(spot["exclude"]),
    )


def _loop(spot: Located, scope: Scope) -> range | tuple[Any, ...]:
    values = scope.fill(spot)
    if values is BROKEN:
        return ()
    if isinstance(values, list):
        return tuple(None if value is BROKEN else value for value in values)
    if not (found := _RANGE.fullmatch(str(values))):
        hint = "write a list such as [a, b], or a range such as 1..50, or 0..100..20 with a step"
        spot.error("bad-value", f"{shown(spot.value)} is neither a list nor a range", hint)
        return ()
    first, last = int(found[1]), int(found[2])
    direction = 1 if first <= last else -1
    step = int(found[3] or direction)
    if step == 0 or (step < 0 and first < last):
        spot.error("bad-value", f"the step of {shown(spot.value)} never reaches its end", "make the step 1 or more")
        return ()
    numbers = range(first, last + direction, abs(step) * direction)
    width = max((len(end) for end in (found[1], found[2]) if re.match("0[0-9]", end)), default=0)
    if width and len(numbers) > MAX_PADDED:
        message = f"a range with zeros in front has at most {MAX_PADDED:,} numbers"
        spot.error("limit", message, "split it into two placeholders")
        return ()
    return tuple(str(number).zfill(width) for number in numbers) if width else numbers


def read_login(spot: Located, scope: Scope) -> Login:
    request = read_request(spot, scope)
    check_absolute(spot["url"], request.url, scope)
    on_page = scope.knowing(PAGE)
    return Login(
        request=request,
        submit=next(map(expressions.check_css, spot["submit"].texts()), None),
        success=read_field("success", spot["success"], on_page) if "success" in spot else None,
        expired=read_field("expired", spot["expired"], on_page) if "expired" in spot else None,
        fields=read_fields(spot["fields"], on_page),
    )


def login_names(spot: Located) -> list[str]:
    """The placeholders that a login gives. `login.*` stands for any, where a mistake leaves them unknown."""
    if spot.is_unsure or spot["fields"].is_unsure:
        return ["login.*"]
    return [f"login.{name}" for name in spot["fields"].names()]
