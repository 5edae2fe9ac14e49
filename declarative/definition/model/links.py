"""`follow` and `detail`: the links that lead on from a page."""

from dataclasses import dataclass, field

from declarative.definition.diagnostics import KeyPath
from declarative.definition.model.conditions import CONDITIONS, Condition, Filter
from declarative.definition.model.declaration import declared, key
from declarative.definition.model.fields import FIELDS, Field, Selection, selector_or
from declarative.definition.model.requests import SUBMIT_DESCRIPTION, RequestKeys
from declarative.definition.model.value_types import SELECTOR, SWITCH, TEXT, TEXTS, either, keys, one_or_list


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


@dataclass(frozen=True, slots=True, kw_only=True)
class FollowRule(LinkRule):
    per_item: bool = key(False, SWITCH, "Read the rule inside each item that passes where, with the item's fields.")


@dataclass(frozen=True, slots=True, kw_only=True)
class DetailRule(LinkRule):
    list_name: str | None = key(
        None, TEXT, "Put the items of that page, and of its next pages, in a list of this name.", name="as"
    )
    lent: tuple[str, ...] = key((), TEXTS, "Fields of the item that the detail page may use.", name="carry")


_DETAIL_KEYS = declared(Selection, RequestKeys, DetailRule)
DETAIL = one_or_list(either(SELECTOR, keys("the keys of detail", _DETAIL_KEYS)))
FOLLOW = selector_or("the keys of a follow rule", RequestKeys, FollowRule)
