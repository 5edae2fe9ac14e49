"""Start URLs and the login."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from declarative.definition.checks import expressions
from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import PAGE, RUN, Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.fields import read_fields, read_test
from declarative.definition.keys.render import read_render, read_steps
from declarative.definition.keys.requests import check_absolute, check_one_line, read_request, uses_value
from declarative.definition.model import Login, RequestKeys, Start
from declarative.definition.model.declaration import walk
from declarative.definition.ranges import BadRange, read_range
from declarative.definition.template import Template, as_text
from declarative.definition.yaml.located import BROKEN, Located


def read_start(node: Located, graph: Graph, scope: Scope, values: Mapping[str, str], *, default: str) -> Start:
    """Read an entry of `start_urls` or `lookups`. `default` is the page type that reads it if it names none."""
    to = graph.target(node, default)
    if isinstance(node.value, str):
        url = scope.template(node)
        check_absolute(node, url, scope)
        return Start(at=node.at, to=to, request=RequestKeys(url=url))
    if not (node.is_unsure or any(key in node for key in ("url", "from_file", "sitemap"))):
        node.error("missing-key", "this start URL has no address", "give it 'url', 'from_file' or 'sitemap'")
    node.only_one_of("from_file", "sitemap")
    node.only_with("sitemap", "match", "exclude")
    check_one_line(node["from_file"])
    looping = scope.knowing(node["for"].names(), is_open=node["for"].is_unsure or node.is_unsure)
    with_columns = looping.knowing((), is_open="from_file" in node and "url" in node)
    builds = "sitemap" in node and "url" in node
    request = read_request(node, looping.knowing(["value"]) if builds else with_columns)
    address = node["url"]
    listed = request if builds else None
    if listed and listed.url and not uses_value(listed):
        hint = "write ${value} for the address that the sitemap lists, as in url: '${value}.json'"
        node["url"].error("conflict", "with 'sitemap', this 'url' would be the same for every page", hint)
    if "sitemap" in node:
        address = node["sitemap"]
        if builds:
            request = RequestKeys(headers=request.headers)
        request = replace(request, url=looping.template(address))
    check_absolute(address, request.url, scope)
    return Start(
        at=node.at,
        to=to,
        request=request,
        listed=listed,
        folder=node["from_file"].folder,
        loops={name: _loop(entry, replace(scope, names=RUN), values) for name, entry in node["for"].items()},
        from_file=looping.template(node["from_file"]),
        sitemap="sitemap" in node,
        match=expressions.compile_regexes(node["match"]),
        exclude=expressions.compile_regexes(node["exclude"]),
    )


def _loop(node: Located, scope: Scope, values: Mapping[str, str]) -> Any:
    """Read a loop. One that uses the run's `values` is checked with them, and kept unfilled for the run's own."""
    filled = scope.fill(node, values)
    templated = scope.templated(node)
    is_live = any(template.names for template in walk(templated, Template))
    if isinstance(filled, list):
        return templated if is_live else tuple(None if value is BROKEN else value for value in filled)
    try:
        found = () if filled is BROKEN else read_range(str(filled))
    except BadRange as error:
        node.error(error.id, f"{shown(as_text(node.value))} {error.problem}", error.hint)
        return ()
    return templated if is_live else found


def read_login(node: Located, scope: Scope) -> Login:
    request = read_request(node, scope)
    check_absolute(node["url"], request.url, scope)
    node.only_one_of("submit", "render", hint="in a browser, fill and send the form with render's steps")
    on_page = scope.knowing(PAGE)
    return Login(
        request=request,
        submit=expressions.optional_css(node["submit"]),
        render=read_render(node["render"]),
        steps=read_steps(node["render"], scope),
        success=read_test(node, "success", on_page),
        expired=read_test(node, "expired", on_page),
        fields=read_fields(node["fields"], on_page),
    )


def login_names(node: Located) -> list[str]:
    """The placeholders that a login gives. `login.*` stands for any, where a mistake leaves them unknown."""
    if node.is_unsure or node["fields"].is_unsure:
        return ["login.*"]
    return [f"login.{name}" for name in node["fields"].names()]
