"""Pages that nest deeper than turbohtml builds, as a long list with an unclosed tag in each row does.

Past 512 levels it leaves elements empty, and reports nothing. So such a page is parsed a few tags at a time. Each
part begins by reopening the outermost and the innermost of the open elements, and what they gain goes to the real ones.
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

import turbohtml
from turbohtml import Comment, Element, Node

# With the tags of one part, these stay below the limit.
_OUTERMOST = 60
_INNERMOST = 150
_TAGS_PER_PART = 100
_AT_LIMIT = turbohtml.XPath("/".join("*" * 505))
_END = "rubberneck-end"


class _Gain(NamedTuple):
    level: int
    element: Element
    children: list[Node]


def is_cut(root: Element) -> bool:
    return bool(_AT_LIMIT(root))


def parse(text: str) -> Element:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    body = _body(text)
    starts = sorted({start for start in map(_start, body.iter_elements()) if start is not None})
    cuts = [*starts[::_TAGS_PER_PART], len(text)]
    body = _body(text[: cuts[0]])
    open_elements: list[Element] = []
    gains: list[_Gain] = []
    for begin, end in pairwise(cuts):
        part = text[begin:end]
        if end < len(text):
            part += f"<!--{_END}-->"
        gains += _read_part(body, open_elements, part)
    # From the inside out, since adding to an element costs as much as the way up from it is long.
    for gain in sorted(gains, key=lambda gain: -gain.level):
        gain.element.extend(gain.children)
    assert isinstance(body.parent, Element)
    return body.parent


def _read_part(body: Element, open_elements: list[Element], part: str) -> list[_Gain]:
    """What a part adds to the tree. It updates the list of open elements."""
    count = len(open_elements)
    levels = [*range(min(count, _OUTERMOST)), *range(max(count - _INNERMOST, _OUTERMOST), count)]
    tags = ["<body>", *(f"<{open_elements[level].tag}>" for level in levels)]
    parsed = _body("".join(tags) + part)
    level_at = dict(zip(accumulate(map(len, tags)), levels, strict=False))
    reopened = {parsed: -1}
    for element in parsed.iter_elements():
        if (level := level_at.pop(_start(element) or 0, None)) is not None:
            reopened[element] = level

    innermost = -1
    opened: list[Element] = []
    page = [*parsed.ancestors][-1]
    if end := next((node for node in page.descendants if isinstance(node, Comment) and node.data == _END), None):
        for ancestor in end.ancestors:
            if isinstance(ancestor, Element):
                if ancestor in reopened:
                    innermost = reopened[ancestor]
                    break
                opened.insert(0, ancestor)
        else:  # after `</body>`
            opened = []
        end.extract()
    gains = []
    for element, level in reversed(reopened.items()):
        if gained := element.extract().children:
            body.extend(gained)  # which copies them into its document, once
            real = open_elements[level] if level >= 0 else body
            gains.append(_Gain(level, real, [node.extract() for node in gained]))
    open_elements[innermost + 1 :] = opened
    return gains


def _body(text: str) -> Element:
    root = turbohtml.parse(text, source_locations=True, scripting=True, allow_declarative_shadow_roots=False).root
    assert root is not None
    return root.find("body") or root


def _start(element: Element) -> int | None:
    return element.source_location.start_tag.start_offset if element.source_location else None
