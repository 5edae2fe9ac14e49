"""Link rules and pagination."""

from declarative.definition.checks import expressions
from declarative.definition.checks.references import Scope
from declarative.definition.keys.fields import read_field, read_fields, read_selection
from declarative.definition.keys.page_keys import REQUEST_KEYS, SELECTION_KEYS
from declarative.definition.keys.requests import read_request
from declarative.definition.model import LinkRule, Next
from declarative.definition.yaml.located import Located


def _selects(spot: Located) -> bool:
    return isinstance(spot.value, str) or any(name in spot for name in SELECTION_KEYS)


def read_link(spot: Located, to: str, scope: Scope) -> LinkRule:
    # A rule that builds no request reads the links at or in the item's own element, or the whole page's.
    selects = _selects(spot) or not any(name in spot for name in ("param", "submit", *REQUEST_KEYS))
    carry = read_fields(spot["carry"], scope)
    scope = scope.knowing(spot["carry"].names(), is_open=spot["carry"].is_unsure)
    has_value = selects or "param" in spot or spot.is_unsure
    return LinkRule(
        at=spot.at,
        to=to,
        selection=read_selection(spot, scope) if selects else None,
        match=expressions.compile_regexes(spot["match"]),
        exclude=expressions.compile_regexes(spot["exclude"]),
        request=read_request(spot, scope.knowing(["value"]) if has_value else scope),
        submit=next(map(expressions.check_css, spot["submit"].texts()), None),
        carry=carry,
    )


def read_next(spot: Located, page: str, scope: Scope) -> Next:
    if _selects(spot) or spot.is_unsure or any(name in spot for name in ("param", "submit", "match", *REQUEST_KEYS)):
        spot.only_with("param", "in", "start", "step")
    else:
        hint = "give it a link's selector, as in css: a.next, or a parameter to count, as in param: page"
        spot.error("missing-key", "'next' does not say how to get the next page", hint, on_key=True)
    if spot["step"].value == 0:
        spot["step"].error(
            "bad-value", "a step of 0 never leaves the page", "write 1, or the number of items on a page"
        )
    if spot["param"].value == "":
        spot["param"].error("empty-value", "'param' is empty", "give it the parameter's name, such as page")
    limit = spot["max_pages"]
    is_field = isinstance(limit.value, str | dict)
    return Next(
        rule=read_link(spot, page, scope),
        param=spot["param"].value,
        within=spot["in"].get("query"),
        start=int(spot["start"].get(1)),
        step=int(spot["step"].get(1)),
        condition=read_field("while", spot["while"], scope) if "while" in spot else None,
        max_pages=read_field("max_pages", limit, scope) if is_field else limit.value and int(limit.value),
    )
