"""Carries out an action by its name, and refuses a result that is not what the person has asked for."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import yaml

from declarative.authoring.builder import columns, comments, links, lists, rows
from declarative.authoring.builder.edit import Edit
from declarative.authoring.builder.effects import is_empty
from declarative.definition import DefinitionError
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

_SHARED = "that part comes from a base, or is shared through a YAML anchor; change it in the definition"


class GoesFurther(UsageError):
    """The action changes more than was clicked, so the person has to agree first."""


def perform(edit: Edit, action: Mapping[str, Any], *, agreed: bool = False) -> None:
    """`action` has the `name` and the arguments. Afterwards the session goes by the new text.

    One that was chosen from a menu `is_told`: its label has said what else it changes.
    """
    arguments = dict(action)
    is_told = arguments.pop("is_told", False)
    before, own_type = edit.text, edit.tab.type
    try:
        further = _carry_out(edit, **arguments)
        if further and not (agreed or is_told):
            raise GoesFurther(f"This {' and '.join(further)}.")
        if edit.text != before:
            edit.text = comments.without_untrue(edit.text, before, edit.original, edit.definition, own_type)
        edit.session.use(edit.definition)
        edit.tab = edit.session.tab(edit.tab.id)
    except BaseException:
        edit.session.use(edit.original)
        raise
    edit.session.remember(edit.marks)


def click(edit: Edit, node: int) -> None:
    """Make a column of a new value. For any other, offer what it may mean."""
    element = edit.tab.elements[node]
    page_type = edit.page_type
    lit = _columns_at(edit, element)
    if lit and edit.column not in lit:
        edit.column = lit[0]
    field = edit.fields.get(edit.column)
    is_rows = bool(field and edit.each_of(field))
    is_placed = edit.tab.locate(page_type.each, element) is not None
    name = f"“{edit.column}”"
    if is_placed and page_type.where and page_type.each and not rows.is_in_a_row(edit, element):
        _offer(edit, "Include this row again", "include", node=node)
        if not edit.choices and any(test.field in edit.fields for test in page_type.where):
            raise UsageError("that row is left out by `where`; change that in the definition")
        _offer(edit, "Make a new column", "add", node=node)
    elif lit and is_rows:
        _offer_for_value(edit, node)
    elif lit:
        _offer(edit, "Make another column of it", "add", node=node)
        _offer(edit, f"Remove {name}", "remove")
    elif not is_placed:
        if not is_rows:
            edit.column = ""
        _offer(edit, "Include this missed row", "include", node=node)
        _offer(edit, "Add it to every row, as a column", "add", node=node)
        _offer(edit, "Start again from this value", "relist", node=node)
        if not edit.choices:
            columns.add(edit, node)
    elif (
        is_rows
        and is_empty(rows.cell_at(edit, element))
        and _offer(edit, f"Include it in {name}", "include", node=node)
    ):
        _offer(edit, "Make a new column", "add", node=node)
    elif edit.fields and not page_type.each and not edit.session.is_detail(edit.tab.type):
        _click_without_list(edit, node)
    else:
        columns.add(edit, node)


def _offer_for_value(edit: Edit, node: int) -> None:
    element, name = edit.tab.elements[node], f"“{edit.column}”"
    if edit.field.when and is_empty(rows.cell_at(edit, element)):
        _offer(edit, f"Include it in {name} again", "include", node=node)
    else:
        for row, label in ((True, "Leave out this row"), (False, f"Leave this value out of {name}")):
            _offer(edit, label, "exclude", node=node, row=row)
            for way in rows.wider_ways(edit, element, row=row):
                _offer(edit, way, "exclude", node=node, row=row, way=way)
        _offer(edit, "Keep only this list", "narrow", node=node)
    _offer(edit, "Make another column of it", "add", node=node)
    if not any(field.type == "url" for field in edit.fields.values()):
        _offer(edit, "Make a column of its link", "add", node=node, link=True)


def _click_without_list(edit: Edit, node: int) -> None:
    """The columns so far are the whole page's. A value of its list may be meant for each of that list's rows."""
    tab = edit.tab
    each = lists.list_at(tab, tab.elements[node])
    read = [element for field in edit.fields.values() for element in tab.read_elements(None, field)]
    if each is None:
        columns.add(edit, node)
    elif lists.is_list_page(tab) and not any(tab.locate(each, element) for element in read):
        columns.make_list(edit, node)
    else:
        _offer(edit, "Make a column of it", "add", node=node)
        _offer(edit, f"Make a row of each like it ({len(tab.items(each))} here)", "make_list", node=node)


def _offer(edit: Edit, label: str, name: str, **arguments: Any) -> bool:
    """Offer the action if it works, with what else it changes."""
    with suppress(UsageError):
        if further := _carry_out(edit.fork(), name, **arguments):
            label += f" ({', '.join(further)})"
        edit.choices.append({"label": label, "action": {"name": name, "is_told": True, **arguments}})
        return True
    return False


def _columns_at(edit: Edit, element: Element) -> list[str]:
    names = []
    for name, field in edit.fields.items():
        # A click on a link's words means the words, unless its address is the selected column.
        is_meant = name == edit.column or field.type != "url" or not element.text
        if is_meant and edit.tab.lit(field, element, edit.each_of(field)) is not None:
            names.append(name)
    return names


def _carry_out(edit: Edit, name: str, **arguments: Any) -> list[str]:
    """Change the text, and say what that does beyond what was clicked."""
    if name not in _ACTIONS:
        raise UsageError(f"there is no action '{name}'")
    own_type = edit.tab.type
    try:
        _ACTIONS[name](edit, **arguments)
        before, after = edit.original.written["pages"], edit.definition.written["pages"]
    except (KeyError, yaml.YAMLError):
        raise UsageError(_SHARED) from None
    except DefinitionError as error:
        mistake = next(found for found in error.diagnostics if found.severity == "error")
        raise UsageError(f"that would break the definition at line {mistake.line}: {mistake.message}") from None
    if any(before[other] != after[other] for other in before.keys() & after.keys() - {own_type}):
        raise UsageError(_SHARED)
    return [*edit.warnings, *edit.side_effects()]


_ACTIONS: dict[str, Callable[..., None]] = {
    "click": click,
    "add": columns.add,
    "make_list": columns.make_list,
    "rename": columns.rename,
    "retype": columns.retype,
    "gather": columns.gather,
    "move": columns.move,
    "remove": columns.remove,
    "include": rows.include,
    "exclude": rows.exclude,
    "narrow": rows.narrow,
    "relist": rows.relist,
    "clear": rows.clear,
    "next": links.next_page,
    "detail": links.detail,
    "render": links.render,
}
