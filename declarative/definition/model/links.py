"""`follow` and `detail`: the links that lead on from a page."""

from dataclasses import dataclass, field

from declarative.definition.diagnostics import KeyPath
from declarative.definition.model.conditions import CONDITIONS, Condition, Filter
from declarative.definition.model.declaration import key
from declarative.definition.model.fields import FIELDS, Field, Selection, selector_or
from declarative.definition.model.requests import SUBMIT_DESCRIPTION, RequestKeys
from declarative.definition.model.value_types import SELECTOR, TEXT


@dataclass(frozen=True, slots=True, kw_only=True)
class LinkRule(Filter):
    at: KeyPath = ()
    selection: Selection | None = None  # None if the rule builds its request and selects nothing
    request: RequestKeys = field(default_factory=RequestKeys)
    submit: str | None = key(None, SELECTOR, SUBMIT_DESCRIPTION)
    to: str = key("", TEXT, "The page type that reads what the link leads to. Default: this one.")
    when: tuple[Condition, ...] = key((), CONDITIONS, "Follow the link only if all of these hold.")
    carry: tuple[Field, ...] = key(
        (), FIELDS, "Fields read on this page, and put first in every item beyond this link."
    )
    list_name: str | None = None


DETAIL = selector_or("the keys of detail", RequestKeys, LinkRule, without=("carry",))
FOLLOW = selector_or("the keys of a follow rule", RequestKeys, LinkRule)
