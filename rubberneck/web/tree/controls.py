"""Which controls belong to a form, and the values that each would send.

turbohtml's `form_data` leaves out buttons, and the controls that a `form` attribute or a table puts outside the form.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rubberneck.web.tree.elements import Element

TAGS = ("button", "input", "select", "textarea")

_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr")
_SPACE = " \t\n\f\r"
_SPACES = re.compile(f"[{_SPACE}]+")


class Entry(NamedTuple):
    name: str
    value: str
    is_file: bool = False


def owner(element: "Element") -> "Element | None":
    """The form that an element is part of."""
    if element.tag in TAGS and (form_id := element.get("form")) is not None:
        return next((form for form in element.getroottree().iter("form") if form.get("id") == form_id), None)
    return next(element.iterancestors("form"), None)


def of_form(form: "Element") -> list["Element"]:
    """The form's controls that are not disabled, in the page's order."""
    stranded = _stranded(form)
    return [
        control
        for control in form.getroottree().iter(*TAGS)
        if (owner(control) is form or control in stranded) and not _is_disabled(control)
    ]


def kind(control: "Element") -> str:
    """The `type` of an input or a button, else the tag."""
    written = control.get("type", "").lower()
    if control.tag == "button":
        return written if written in ("button", "reset") else "submit"
    return written if control.tag == "input" else str(control.tag)


def entries(controls: list["Element"], pressed: "Element | None", charset: str) -> Iterator[Entry]:
    """What the controls send as the page came, when that button is pressed."""
    radios = [control for control in controls if kind(control) == "radio"]
    chosen = {radio.get("name"): radio for radio in radios if radio.get("checked") is not None}
    for control in controls:
        name = control.get("name", "")
        control_kind = kind(control)
        if control_kind == "image" and control is pressed:
            yield from (Entry(f"{name}.{axis}" if name else axis, "0") for axis in "xy")
        elif (
            not name
            or control_kind in ("button", "reset", "image")
            or (control_kind == "submit" and control is not pressed)
        ):
            continue
        elif control_kind in ("checkbox", "radio"):
            if control.get("checked") is not None and (control_kind == "checkbox" or chosen[name] is control):
                yield Entry(name, control.get("value", "on"))
        elif control_kind == "select":
            yield from (Entry(name, value) for value in _selected(control))
        elif control_kind == "file":
            yield Entry(name, "", is_file=True)
        elif control_kind == "hidden" and name.lower() == "_charset_":
            yield Entry(name, charset)
        else:
            yield Entry(name, _value(control, control_kind))
            if direction := control.get("dirname"):
                yield Entry(direction, "ltr")


def _stranded(form: "Element") -> set["Element"]:
    """A browser empties a form that wraps a table's rows or cells, yet the controls in them still belong to it."""
    parent = form.getparent()
    if len(form) or parent is None or parent.tag not in _TABLE_PARTS:
        return set()
    elements = list(next(form.iterancestors("table"), parent).iter("form", *TAGS))
    following = takewhile(lambda element: element.tag != "form", elements[elements.index(form) + 1 :])
    return {control for control in following if control.get("form") is None}


def _is_disabled(control: "Element") -> bool:
    inner = control
    for outer in control.iterancestors():
        if outer.tag == "template":
            return True
        if outer.tag == "fieldset" and outer.get("disabled") is not None and inner is not outer.find("legend"):
            return True
        inner = outer
    return control.get("disabled") is not None


def _value(control: "Element", control_kind: str) -> str:
    if control_kind == "textarea":
        return control.text or ""
    if control_kind == "submit":
        return control.get("value", "Submit" if control.tag == "input" else "")
    value = control.get("value", "")
    if control_kind == "hidden":
        return value
    if control_kind == "color":
        return value.lower() or "#000000"
    if control_kind == "range" and not value:
        return f"{(_number(control, 'min', 0) + _number(control, 'max', 100)) / 2:g}"
    value = value.replace("\r", "").replace("\n", "")
    return value.strip(_SPACE) if control_kind in ("email", "url") else value


def chosen_options(select: "Element") -> list["Element"]:
    """The options that a `select` shows as chosen."""
    options = list(select.iter("option"))
    selected = [option for option in options if option.get("selected") is not None]
    if select.get("multiple") is None:
        # A drop-down always shows a choice; a list box may have none.
        if selected:
            selected = selected[-1:]
        elif _number(select, "size", 1) <= 1:
            selected = [option for option in options if _can_be_chosen(option)][:1]
    return selected


def _selected(select: "Element") -> list[str]:
    return [option.get("value", _label(option)) for option in chosen_options(select) if _can_be_chosen(option)]


def _can_be_chosen(option: "Element") -> bool:
    return all(element.get("disabled") is None for element in (option, *option.iterancestors("optgroup")))


def _label(option: "Element") -> str:
    return _SPACES.sub(" ", "".join(option.itertext())).strip(" ")


def _number(element: "Element", attribute: str, default: float) -> float:
    try:
        return float(element.get(attribute, default))
    except ValueError:
        return default
