"""Link rules and pagination."""

from typing import Any

from declarative.definition.checks import expressions
from declarative.definition.checks.references import Scope
from declarative.definition.diagnostics import shown
from declarative.definition.keys.building import build
from declarative.definition.keys.conditions import read_when
from declarative.definition.keys.fields import read_field, read_fields, read_selection, read_test
from declarative.definition.keys.requests import read_request
from declarative.definition.model import DetailRule, Field, FollowRule, LinkRule, Next, RequestKeys, Selection
from declarative.definition.model.declaration import declared
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest

_REQUEST_KEYS = ("param", "click", "submit", *declared(RequestKeys))


def _selects(node: Located) -> bool:
    return isinstance(node.value, str) or any(name in node for name in declared(Selection))


def read_follow(node: Located, to: str, on_page: Scope, in_item: Scope) -> FollowRule:
    per_item = node["per_item"].value is True
    scope = in_item if per_item or node["per_item"].is_broken else on_page
    carry = read_fields(node["carry"], scope)
    scope = scope.knowing(node["carry"].names(), is_open=node["carry"].is_unsure)
    return FollowRule(**_link_keys(node, to, scope), carry=carry, per_item=per_item)


def read_detail(node: Located, to: str, scope: Scope) -> DetailRule:
    carried = node["carry"].texts()
    for entry in carried:
        if entry.value not in scope.names and not scope.is_open:
            hint = suggest(entry.value, [name for name in scope.names if "." not in name])
            entry.unknown("unknown-field", entry.value, f"the item has no field {shown(entry.value)} to carry", hint)
    lent = tuple(entry.value for entry in carried)
    return DetailRule(**_link_keys(node, to, scope), list_name=node["as"].value, lent=lent)


def _link_keys(node: Located, to: str, scope: Scope, for_when: Scope | None = None) -> dict[str, Any]:
    """Read the keys that every kind of link rule has."""
    # A rule that builds no request reads the links at or in the item's own element, or the whole page's.
    selects = _selects(node) or not any(name in node for name in _REQUEST_KEYS)
    has_value = selects or "param" in node or node.is_unsure
    return {
        "at": node.at,
        "to": to,
        "selection": read_selection(node, scope) if selects else None,
        "match": expressions.compile_regexes(node["match"]),
        "exclude": expressions.compile_regexes(node["exclude"]),
        "request": read_request(node, scope.knowing(["value"]) if has_value else scope),
        "submit": expressions.optional_css(node["submit"]),
        "when": read_when(node["when"], for_when or scope),
    }


def read_next(node: Located, page: str, scope: Scope, with_item: Scope) -> Next:
    """Read a page type's `next`. Its `when` looks at the last item, whose names `with_item` knows."""
    if _selects(node) or node.is_unsure or any(name in node for name in ("match", *_REQUEST_KEYS)):
        node.only_with("param", "in", "start", "step")
    else:
        hint = "give it a link's selector, as in css: a.next, or a parameter to count, as in param: page"
        node.error("missing-key", "'next' does not say how to get the next page", hint, on_key=True)
    if "click" in node:
        for other in node.names():
            if other not in ("click", "while", "when", "until", "max_pages"):
                node.only_one_of("click", other, hint="the button alone leads to the next page")
    if node["step"].value == 0:
        node["step"].error(
            "bad-value", "a step of 0 never leaves the page", "write 1, or the number of items on a page"
        )
    if node["param"].value == "":
        node["param"].error("empty-value", "'param' is empty", "give it the parameter's name, such as page")
    return build(
        Next,
        node,
        rule=LinkRule(**_link_keys(node, page, scope, with_item)),
        click=expressions.optional_css(node["click"]),
        condition=read_test(node, "while", scope),
        max_pages=_max_pages(node["max_pages"], scope),
    )


def _max_pages(node: Located, scope: Scope) -> int | Field | None:
    if node.value is None:
        return None
    if isinstance(node.value, str | dict):
        return read_field("max_pages", node, scope)
    return int(node.value)
