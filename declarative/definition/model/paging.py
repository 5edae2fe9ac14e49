"""`next`: how a list goes on."""

from dataclasses import dataclass
from typing import Literal

from declarative.definition.model.declaration import key
from declarative.definition.model.fields import FIELD, Field, selector_or
from declarative.definition.model.links import LinkRule
from declarative.definition.model.requests import RequestKeys
from declarative.definition.model.value_types import SELECTOR, TEXT, choice, either, whole


@dataclass(frozen=True, slots=True, kw_only=True)
class Next:
    """How to get a list's next page. With `param`, the rule's selection, if any, finds the cursor."""

    rule: LinkRule
    param: str | None = key(None, TEXT, "The parameter that counts pages, or takes the cursor that is selected.")
    within: Literal["query", "form", "body"] = key(
        "query", choice("query", "form", "body"), "Where param is. Default: query.", name="in"
    )
    click: str | None = key(None, SELECTOR, "With render: CSS of the button that shows the next page.")
    start: int = key(1, whole(), "What param counts as when the request doesn't have it. Default: 1.")
    step: int = key(1, whole(), "What is added to param for each page. Default: 1.")
    condition: Field | None = key(None, FIELD, "Go on only while this finds something not false.", name="while")
    until: Literal["known"] | None = key(
        None, choice("known"), "With incremental: the list is newest first, so end after a page with nothing new."
    )
    max_pages: int | Field | None = key(
        None, either(whole(1), FIELD), "Stop after this many pages: a number, or a field that reads one."
    )


NEXT = selector_or("the keys of next", RequestKeys, LinkRule, Next, without=("to", "carry"))
