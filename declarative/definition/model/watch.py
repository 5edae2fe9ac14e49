"""`watch`: what to report of the changes between runs."""

from dataclasses import dataclass

from declarative.definition.model.conditions import CONDITIONS, Condition
from declarative.definition.model.declaration import declared, key
from declarative.definition.model.outputs import OUTPUTS, Output
from declarative.definition.model.value_types import TEXT, TEXTS, choice, either, keys, list_of, one_or_list, optional
from declarative.definition.template import Template

CHANGES = ("new", "changed", "gone", "back")


@dataclass(frozen=True, slots=True, kw_only=True)
class Watch:
    """Which changes to report, and to whom. An `identity` of None stands for the page type's `unique`."""

    identity: tuple[str, ...] | None = key(
        None, either(TEXT, list_of(TEXT)), "The fields that identify an item. Default: its unique.", name="key"
    )
    ignore: tuple[str, ...] = key((), TEXTS, "Fields whose change doesn't count.")
    fields: tuple[str, ...] = key((), TEXTS, "The only fields whose change counts.")
    events: tuple[str, ...] = key(CHANGES, one_or_list(choice(*CHANGES)), "The changes to report. Default: all.")
    where: tuple[Condition, ...] = key((), CONDITIONS, "Report only the items for which all of these hold.")
    outputs: tuple[Output, ...] = key((), OUTPUTS, "Where the history of changes goes.", name="output")
    notify: tuple[Template, ...] = key((), TEXTS, "Addresses to tell: a webhook's URL, or one that Apprise knows.")


WATCH = optional(keys("the keys of watch", declared(Watch)))
