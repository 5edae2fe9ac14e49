"""The value beside a label."""

import re
from collections.abc import Iterator
from itertools import islice

from declarative.extract.select.text import BLOCKS, UNSEEN, collapse, name_key, names, text_of
from declarative.extract.select.visibility import is_in_template
from rubberneck.web.tree import controls
from rubberneck.web.tree.elements import Element, enclosing, group, leading_text, tail_text

_CELLS = names("th td dt")
_HEADINGS = names("h1 h2 h3 h4 h5 h6")
_BOLD = names("b strong label")
# Their text is not on the page, or is a choice and not a label.
_NO_LABELS = UNSEEN | names("title option textarea")
# Where `Weight <b>2 kg</b>` needs no colon. In a heading or a cell, what follows the word belongs to the label.
_LINES = names("li p div span")
_ASIDES = names("sup sub small")
_CONTROLS = ("input", "select", "textarea")
_NO_BOXES = names("hidden password checkbox radio submit button reset image file")
_COLONS = (":", "：")
_NEXT_LABEL = re.compile(r"[^:：]++[:：](?!\S)")
_LEADING_COLON = re.compile(r"\A\s*+[:：]")


class Label:
    def __init__(self, label: str) -> None:
        self._key = name_key(label)
        # A label may be spread over several elements, so the search is for its first word.
        word = re.search(r"\w+", self._key)
        self._word = word[0] if word else self._key
        self._most_elements = 21 + len(self._key)  # in a label

    def values(self, scope: Element) -> list[Element]:
        """What stands beside each such label. Cells and terms come first: a menu may have the same word."""
        in_cells: list[Element] = []
        beside: list[Element] = []
        in_text: list[Element] = []
        after_word: list[Element] = []
        ticks: list[Element] = []
        in_menus: list[Element] = []
        seen = set()
        for holder, text, before in self._mentions(scope):
            if is_in_template(holder, scope):
                continue
            if name_key(text) == self._key and (control := _control_named_by(holder, scope)) is not None:
                if controls.kind(control) == "checkbox":
                    ticks.append(group(holder, [], "false" if control.get("checked") is None else "true"))
                    continue
                if self._cell_around(holder, scope) is None:
                    beside.append(control)
                    continue
            if name_key(text) in self._key and (label := self._label_at(holder, scope)) is not None:
                if label in seen:
                    continue
                seen.add(label)
                if (cell := self._cell_around(label, scope)) is None:
                    beside += _beside(label, scope)
                elif enclosing(cell, "nav") is None:
                    in_cells += _beside_cell(cell)
                else:
                    in_menus += _beside_cell(cell)
                continue
            words, *rest = re.split("[:：]", text, maxsplit=1)
            if name_key(words) == self._key:
                siblings = holder.iterchildren() if before is None else before.itersiblings()
                if rest:
                    in_text += _run(holder, rest[0], siblings)
                elif holder.tag in _LINES:
                    after_word += [member for member in _run(holder, "", siblings) if member.tag not in _ASIDES]
        found = in_cells or beside + in_text or after_word or ticks or in_menus
        values = [value for place in found for value in _boxes_or_itself(place)]
        return [value for value in values if enclosing(value, "noscript") is None] or values

    def _mentions(self, scope: Element) -> Iterator[tuple[Element, str, Element | None]]:
        """Each text that has the label's first word, with its parent and the element before it."""
        word = self._word
        for element in scope.iter():
            text = leading_text(element)
            tail = tail_text(element)
            if text and word in text.casefold() and isinstance(element.tag, str) and element.tag not in _NO_LABELS:
                yield element, text, None
            if tail and word in tail.casefold() and element is not scope:
                parent = element.getparent()
                if parent is not None:
                    yield parent, tail, element

    def _label_at(self, element: Element, scope: Element) -> Element | None:
        """The innermost element, from this one up, whose text is the label."""
        for candidate in _up_to(element, scope):
            key = self._short_key(candidate)
            if key == self._key:
                return candidate
            if key is None or key not in self._key:
                break
        return None

    def _cell_around(self, label: Element, scope: Element) -> Element | None:
        for candidate in islice(_up_to(label, scope), self._most_elements):
            if candidate.tag in _CELLS:
                return candidate if self._short_key(candidate) == self._key else None
        return None

    def _short_key(self, element: Element) -> str | None:
        """The element's text as a key, or None if it holds so much that it is not worth reading as a label."""
        for count, _ in enumerate(element.iter()):
            if count >= self._most_elements:
                return None
        return name_key(text_of(element))


def _control_named_by(holder: Element, scope: Element) -> Element | None:
    """The box, list or checkbox that the `label` around this element is for."""
    if holder.tag != "label" and enclosing(holder, "label") is None:
        return None
    label = next((outer for outer in _up_to(holder, scope) if outer.tag == "label"), None)
    if label is None:
        return None
    if target := label.get("for"):
        control = next((control for control in scope.iter(*_CONTROLS) if control.get("id") == target), None)
    else:
        control = next((control for control in label.iter(*_CONTROLS) if controls.kind(control) != "hidden"), None)
    if control is None:
        return None
    if controls.kind(control) == "checkbox":
        # One that no form sends may only fold away the text after its label.
        is_sent = control.get("name") and controls.owner(control) is not None
        return control if is_sent or label.getnext() is None else None
    return None if controls.kind(control) in _NO_BOXES else control


def _boxes_or_itself(place: Element) -> list[Element]:
    """The boxes that show the value of a place which begins with one. A unit or a hint may follow them."""
    boxes = [box for box in place.iterdescendants("input") if controls.kind(box) not in _NO_BOXES and text_of(box)]
    if not boxes:
        return [place]
    if not text_of(place):
        return boxes
    if text_of(place).endswith(_COLONS):  # each box has a caption, as in `Date: [ ] Time: [ ]`
        return [group(place, [], " ".join(map(text_of, boxes)))]
    is_first = place[0] is boxes[0] and not leading_text(place).strip()
    return [boxes[0], place] if is_first else [place]


def _up_to(element: Element, scope: Element) -> Iterator[Element]:
    yield element
    while element is not scope and (parent := element.getparent()) is not None:
        yield parent
        element = parent


def _beside_cell(cell: Element) -> Iterator[Element]:
    if cell.tag == "dt":
        for sibling in cell.itersiblings("dt", "dd"):
            if sibling.tag == "dt":
                break
            yield sibling
    elif (below := _under_heading(cell)) is not None:
        yield below
    elif not _is_between_headings(cell):
        for sibling in cell.itersiblings("td", "th"):
            if text_of(sibling) not in _COLONS:
                yield sibling
                break


def _is_between_headings(cell: Element) -> bool:
    """Whether the cell stands between headings. It is then a value that only happens to read like the label."""
    return cell.tag == "td" and all(
        neighbour is not None and neighbour.tag == "th" for neighbour in (cell.getprevious(), cell.getnext())
    )


def _under_heading(cell: Element) -> Element | None:
    """The cell below, if this one is in a row of headings above a row of values."""
    row = cell.getparent()
    if row is None or row.find("td") is not None:
        return None
    below = next(row.itersiblings("tr"), None)
    if below is None and (section := row.getparent()) is not None and section.tag == "thead":
        below = next((body.find("tr") for body in section.itersiblings("tbody")), None)
    if below is None or below.find("td") is None:
        return None
    headings = row.findall("th")
    cells = list(below.iterchildren("th", "td"))
    # Two headings above a heading and its value are a label and a value themselves.
    if len(headings) <= 2 and below.find("th") is not None and below.getparent() is row.getparent():
        return None
    return cells[headings.index(cell)] if len(cells) == len(headings) and cell in headings else None


def _beside(label: Element, scope: Element) -> list[Element]:
    """What follows the label, or the nearest wrapper of it that anything follows."""
    for outer in _up_to(label, scope):
        if outer is scope or outer.tag in _CELLS:
            break
        tail = _LEADING_COLON.sub("", tail_text(outer))
        following = next((sibling for sibling in outer.itersiblings("*") if not _is_filler(sibling)), None)
        is_in_a_line = tail.strip() or outer.tag not in BLOCKS
        if is_in_a_line and (found := _run(outer, tail, outer.itersiblings(), label)):
            return found
        if following is not None:
            # A label that ends a box of other things has no value in the section after that box.
            is_next_section = text_of(outer) != text_of(label) and _starts_with_heading(following)
            return [] if is_next_section or _starts_with_label(following, label) else [following]
    return []


def _starts_with_heading(element: Element) -> bool:
    heading = next(element.iter(*_HEADINGS), None)
    return heading is not None and text_of(element).startswith(text_of(heading))


def _is_filler(element: Element) -> bool:
    return element.tag in UNSEEN or element.tag in ("br", "hr") or (not len(element) and text_of(element) in _COLONS)


def _run(beside: Element, text: str, siblings: Iterator[Element], label: Element | None = None) -> list[Element]:
    """The rest of the line, up to the next label."""
    members: list[Element] = []
    for sibling in siblings:
        if not members and not text.strip() and (not isinstance(sibling.tag, str) or _is_filler(sibling)):
            text = tail_text(sibling)
            if label is not None and text.rstrip().endswith(_COLONS):
                return []
        elif sibling.tag in BLOCKS or (
            label is not None and (_is_label(sibling, label) or _holds_again(sibling, label))
        ):
            break
        else:
            members.append(sibling)
            if label is None and _NEXT_LABEL.match(tail_text(sibling)):
                return [group(beside, members, text, last_tail=False)]
    if text.strip() or any(tail_text(member).strip() for member in members):
        return [group(beside, members, text)]
    # With no words between them, they are one value only as a list of links, or after `<b>Label:</b>`.
    if len(members) > 1 and (all(member.tag == "a" for member in members) or _are_one_line(label, members)):
        return [group(beside, members)]
    return [member for member in members if isinstance(member.tag, str) and (len(member) or _has_value(member))][:1]


def _holds_again(element: Element, label: Element) -> bool:
    """Whether the same label is inside it, as in the next row of a list whose tags are never closed."""
    return any(text_of(inner) == text_of(label) for inner in element.iterdescendants(str(label.tag)))


def _are_one_line(label: Element | None, members: list[Element]) -> bool:
    if label is None or label.tag not in ("b", "strong") or not text_of(label).endswith(_COLONS):
        return False
    worded = [
        member for member in members if isinstance(member.tag, str) and member.tag not in UNSEEN and text_of(member)
    ]
    return len(worded) > 1 and not any(member.tag in ("input", "button") for member in worded)


def _has_value(element: Element) -> bool:
    """An empty inline element is an icon, unless an attribute holds its value."""
    return bool(text_of(element)) or element.tag in ("a", "img", "input", "time") or element.getnext() is None


def _is_label(element: Element, like: Element) -> bool:
    if element.tag != like.tag and {element.tag, like.tag} != {"b", "strong"}:
        return False
    if collapse(text_of(element)).endswith(_COLONS) or _LEADING_COLON.match(tail_text(element)):
        return True
    is_alike = element.tag == like.tag and element.get("class") == like.get("class")
    return is_alike and element.tag in _BOLD and not text_of(like).endswith(_COLONS)


def _starts_with_label(element: Element, like: Element) -> bool:
    """Whether this is the next line of a list, so that the label before it has no value."""
    while not _is_label(element, like):
        if leading_text(element).strip() or not len(element):
            return False
        element = element[0]
    return True
