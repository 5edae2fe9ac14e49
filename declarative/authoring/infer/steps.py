"""Ways to name one element in CSS, and how far each can be trusted."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rubberneck.web.tree.elements import Element

GENERATED_COST = 7.0
_IDENTIFIER = re.compile(r"-?[^\W\d][\w-]*")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
# What build tools make up: css-1x2y3z, sc-bdVaJa, a3f9c2, kXhTqP.
_GENERATED = re.compile(
    r"^(?:css|sc|jsx|jss|svelte|astro|emotion|ng|ember|yui)[-_\d]|^_+[a-zA-Z]?\d|\d[a-zA-Z]{1,4}\d"
    r"|(?:^|[-_])(?=[a-zA-Z]*\d+[a-zA-Z]{2})[a-zA-Z\d]{5,8}$|[a-z][A-Z]{1,2}[a-z][A-Z]{1,2}[a-z]?(?![a-z])"
    r"|^[a-z]{1,2}[A-Z]{2}[a-z][a-zA-Z]{1,2}$"
)
# Five to eight letters and digits that spell nothing: gqyKpz, hUvrxw, wrapper-s5NDOZ.
_RANDOM = re.compile(
    r"(?:^|[-_])(?=[a-zA-Z\d]{5,8}$)(?=.*[a-z])(?:[a-z][A-Z]|.*[A-Z][b-df-hj-np-tv-xz]{2,}(?![a-z])|.*\d[A-Z]|.*[A-Z]\d.)"
    r"|[a-z]-(?=\w{6}$)(?:.+[A-Z]|.*[a-zA-Z]\d[a-z])"
)
_NUMBERED = re.compile(r"\d\d|[-_]\d+$")
_MODULE_CLASS = re.compile(r"([A-Za-z][A-Za-z-]+_+[A-Za-z-]{2,}__)(?=[a-z_-]*[A-Z\d])[\w-]{5,8}")
_HASHED = re.compile(r"([A-Za-z]{4,}-)(?=.*[A-Z])\w{6}")
_STEM = re.compile(r"([A-Za-z][A-Za-z_-]{3,})\d[\da-f_-]*")
_ENDING = re.compile(r".*\d.*?_([A-Za-z][A-Za-z_]{4,})")
# These say how an element looks or what state it is in, and not what it is.
_LAYOUT = re.compile(
    r"(?:col|span|grid|offset|[mp][trblxyse]?|[wh]|d|gap|text|font|bg|border|flex|items|justify|align|float|pull|is|has"
    r"|rounded|shadow|leading|tracking|space|fs|fw)-.*|(?:col|span|grid_?)\d*|row|clear(?:fix)?|left|right|center"
    r"|first|last|odd|even|alt|active|selected|current|bold|small|large|big|flex|grid|block|inline|hidden|relative"
    r"|container|wrap(?:per)?|inner|outer|btn.*|border|rounded|shadow|truncate|.{1,2}",
    re.IGNORECASE,
)
_MEANINGFUL = {
    "itemprop": 0.7,
    "property": 0.9,
    "data-testid": 0.9,
    "data-test": 0.9,
    "data-qa": 0.9,
    "data-cy": 0.9,
    "data-field": 1.0,
    "data-label": 1.0,
    "data-th": 1.0,
    "name": 1.3,
    "rel": 1.5,
    "headers": 1.5,
    "role": 2.0,
}
# On pages laid out with tables, these are often all that tells one cell from another.
_PRESENTATIONAL = ("size", "color", "face", "width", "align", "valign", "bgcolor", "colspan", "style")
_TAG_COSTS = {
    "h1": 0.6,
    "title": 0.8,
    "time": 1.1,
    "address": 1.1,
    "article": 1.1,
    "main": 1.1,
    "h2": 1.3,
    "h3": 1.3,
    "h4": 1.4,
    "h5": 1.4,
    "caption": 1.4,
    "cite": 1.4,
    "blockquote": 1.4,
    "figure": 1.4,
    "div": 2.2,
    "span": 2.0,
}


class Step(NamedTuple):
    css: str
    cost: float


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    """Those of `product_title`, `productTitle` or any selector, in lower case."""
    return frozenset(word.lower() for word in _WORDS.findall(name))


def tag_of(element: Element) -> str:
    tag = str(element.tag)
    return tag if _IDENTIFIER.fullmatch(tag) else "*"


def classes(element: Element) -> list[str]:
    """Those that a person chose."""
    names = element.get("class", "").split()
    # Beside its sc- class, styled-components puts one of random letters.
    is_styled = any(name.startswith("sc-") for name in names)
    return [name for name in names if _is_chosen(name) and not (is_styled and name.isalpha() and not name.islower())]


def telling_classes(element: Element) -> list[str]:
    """Those that say what it is, and not how it looks."""
    return [name for name in classes(element) if not _LAYOUT.fullmatch(name)]


def generated_steps(element: Element) -> list[Step]:
    """By names that may change with the site's next build. These are the last resort."""
    names = [name for name in element.get("class", "").split() if name not in classes(element)]
    return [Step(f"{tag_of(element)}.{name}", GENERATED_COST) for name in names if _IDENTIFIER.fullmatch(name)][:3]


def css_string(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def bare_step(element: Element) -> Step:
    return Step(tag_of(element), _TAG_COSTS.get(str(element.tag), 1.7))


def steps(element: Element) -> list[Step]:
    """The cheapest first. None of them counts positions."""
    return sorted([*_by_name(element), *_by_attribute(element), bare_step(element)], key=lambda step: step.cost)


def counted_step(element: Element) -> Step:
    """Its tag, with its position if it has siblings of that tag."""
    if (tag := tag_of(element)) == "*":  # such as Word's o:p
        return Step(f"*:nth-child({sum(1 for _ in element.itersiblings('*', preceding=True)) + 1})", 2.0)
    before = sum(1 for _ in element.itersiblings(str(element.tag), preceding=True))
    if not before and next(element.itersiblings(str(element.tag)), None) is None:
        return Step(tag, 0.3)
    return Step(f"{tag}:nth-of-type({before + 1})", 1.6 + min(before, 10) * 0.15)


@lru_cache(maxsize=4096)
def _is_chosen(name: str) -> bool:
    if not _IDENTIFIER.fullmatch(name) or _MODULE_CLASS.fullmatch(name):
        return False
    return not (_GENERATED.search(name) or _RANDOM.search(name) or _NUMBERED.search(name))


def _name_cost(name: str) -> float:
    return 1.0 + (1.1 if _LAYOUT.fullmatch(name) else 0) + (0.4 if re.search(r"\d", name) else 0) + len(name) / 200


def _by_name(element: Element) -> Iterator[Step]:
    tag = tag_of(element).strip("*")
    identity = element.get("id", "")
    if _is_chosen(identity):
        yield Step(f"#{identity}", _name_cost(identity) - 0.1)
    elif ending := _ENDING.fullmatch(identity):
        yield Step(f'{tag}[id$="{ending[1]}"]', 1.2)
    elif (stem := _STEM.fullmatch(identity)) and not _GENERATED.search(stem[1]):
        yield Step(f'{tag}[id^="{stem[1]}"]', 1.8)
    chosen = sorted(classes(element), key=_name_cost)[:4]
    for name in chosen:
        yield Step(f"{tag}.{name}", _name_cost(name) - (0.5 if tag == "h1" else 0))
    if len(chosen) > 1:
        yield Step(f"{tag}.{chosen[0]}.{chosen[1]}", _name_cost(chosen[1]) + 0.4)
    for name in element.get("class", "").split():
        if module := _MODULE_CLASS.fullmatch(name):
            yield Step(f'{tag}[class*="{module[1]}"]', 1.3)
        elif (stem := _HASHED.fullmatch(name)) and _is_chosen(stem[1]) and not _is_chosen(name):
            yield Step(f'{tag}[class*="{stem[1]}"]', _name_cost(stem[1][:-1]) + 0.6)


def _by_attribute(element: Element) -> Iterator[Step]:
    tag = tag_of(element)
    for name, value in element.items():
        if not (0 < len(value) <= 50 and value.isprintable()):
            continue
        # A form is sent by these names, so even one with a number stays as it is.
        is_sent = name == "name" and tag in ("input", "select", "textarea")
        if name in _MEANINGFUL and (is_sent or not _NUMBERED.search(value)):
            yield Step(f"{tag}[{name}={css_string(value)}]", _MEANINGFUL[name])
        elif name in _PRESENTATIONAL:
            yield Step(f"{tag}[{name}={css_string(value)}]", 2.4 + len(value) / 50)
        elif name.startswith("data-") and _is_chosen(name):
            yield Step(f"{tag}[{name}]", 1.9)
    # A link's folder or parameter often says what it leads to: /author/, ?genre=.
    path = re.sub(r"^(?:\w+:)?//[^/]*", "", element.get("href", ""))
    for part in re.findall(r"^(?:mailto|tel):|/[A-Za-z_-]{3,20}(?=/.)|(?<=[?&])[A-Za-z_]{3,20}=", path)[:3]:
        yield Step(f'{tag}[href*="{part}{"/" if part[0] == "/" else ""}"]', 2.1)
