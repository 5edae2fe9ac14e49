"""Selectors that are close to a given one: the same with a name spelt as the page has it, and shorter ones."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from rubberneck.web.tree.elements import Element

_NAME = r"(?:[\w-]|\\.)+"
_BRACKETS = r"""\[(?:"[^"]*"|'[^']*'|[^\]"'])*\]"""
_PARENTHESES = r"\((?:[^()]|\([^()]*\))*\)"
# A tag, class, id, attribute test or pseudo-class; else one character, such as a combinator.
_CSS_PART = re.compile(rf"[.#]?{_NAME}|{_BRACKETS}|::?[\w-]+(?:{_PARENTHESES})?|\s*[>+~,]\s*|\s+|.", re.DOTALL)
_QUOTED = re.compile(r"""(?<==)[\w-]+(?=\])|(?<=")[^"\[\]=]+(?=")|(?<=')[^'\[\]=]+(?=')""")
_PLAIN_NAME = re.compile(r"-?[^\W\d][\w-]*")
_STEP = re.compile(rf"/+(?:{_BRACKETS}|[^/\[])+")
_ALIKE = 0.7
_MOST_COMPARED = 5000


def alike(word: str, known: Iterable[str]) -> list[str]:
    """The three that are spelt most nearly the same, or that have the word as a part."""
    matcher, scores = SequenceMatcher(b=(key := _folded(word))), {}
    for other in list(dict.fromkeys(known))[:_MOST_COMPARED]:
        matcher.set_seq1(folded := _folded(other))
        score = matcher.ratio() if matcher.real_quick_ratio() >= _ALIKE <= matcher.quick_ratio() else 0
        if min(len(key), len(folded)) >= 4 and (key in folded or folded in key):
            score = max(score, _ALIKE)
        if other != word and score >= _ALIKE:
            scores[other] = score
    return sorted(scores, key=lambda other: (-scores[other], len(other)))[:3]


class Vocabulary:
    """The names that some elements, and those inside them, have."""

    def __init__(self, scopes: Iterable[Element]) -> None:
        elements = [one for scope in scopes for one in scope.iter() if isinstance(one.tag, str)]
        self.tags = dict.fromkeys(str(one.tag) for one in elements)
        self.classes = dict.fromkeys(name for one in elements for name in one.get("class", "").split())
        self.ids = dict.fromkeys(name for one in elements if (name := one.get("id")))
        self.attributes = dict.fromkeys(str(name) for one in elements for name in one.attrib)
        self.values = dict.fromkeys(str(value) for one in elements for value in one.attrib.values() if len(value) < 80)


def names_in(selector: str, *, css: bool) -> list[str]:
    """The classes, ids and quoted values that it asks for."""
    parts = [part[1:] for part in _CSS_PART.findall(selector) if part[0] in ".#"] if css else []
    return [name for name in parts + _QUOTED.findall(selector) if name]


def respelt(selector: str, words: Vocabulary, *, css: bool) -> Iterator[str]:
    if css:
        parts = _CSS_PART.findall(selector)
        for place, part in enumerate(parts):
            yield from ("".join([*parts[:place], new, *parts[place + 1 :]]) for new in _respelt_part(part, words))
        # The inspector shows `class="a b"`, which is `.a.b`.
        yield re.sub(
            rf"(?<=[\w-]) +\.?({_NAME})", lambda one: f".{one[1]}" if one[1] in words.classes else one[0], selector
        )
    for quoted in _QUOTED.finditer(selector):
        for new in alike(quoted[0], [*words.values, *words.classes]) if quoted[0] not in words.values else ():
            yield selector[: quoted.start()] + new + selector[quoted.end() :]


def shortened(selector: str, *, css: bool) -> Iterator[str]:
    """With one thing left out. What the selector ends in is what it is after, so that goes last."""
    if not css:
        steps = list(_STEP.finditer(selector))
        yield from (selector[: one.start()] + selector[one.end() :] for one in re.finditer(_BRACKETS, selector))
        yield from ("." * selector.startswith(".") + "//" + selector[step.start() :].lstrip("/") for step in steps)
        yield from (selector[: step.start()] for step in reversed(steps[1:]))
        return
    parts = _CSS_PART.findall(selector)
    if commas := [place for place, part in enumerate(parts) if part.strip() == ","]:
        yield from ("".join(parts[: commas[0]]), "".join(parts[commas[0] + 1 :]))
        return
    joints = [place for place, part in enumerate(parts) if part.strip() in ("", ">", "+", "~")]
    yield from ("".join([*parts[:place], " ", *parts[place + 1 :]]) for place in joints if parts[place].strip() == ">")
    compounds = list(zip([0, *(joint + 1 for joint in joints)], [*joints, len(parts)], strict=True))
    inner = [place for start, end in compounds if end - start > 1 for place in range(start, end)]
    # Positions go first, and tags before classes.
    for place in sorted(inner, key=lambda place: (not parts[place].startswith(":"), parts[place][0] in ".#[")):
        yield "".join(parts[:place] + parts[place + 1 :])
    yield from ("".join(parts[:start] + parts[end + 1 :]) for start, end in compounds[:-1])
    if joints:
        yield "".join(parts[: joints[-1]])


def _respelt_part(part: str, words: Vocabulary) -> Iterator[str]:
    sign, name = (part[0], part[1:]) if part[0] in ".#" else ("", part)
    known = {".": words.classes, "#": words.ids, "": words.tags}
    if re.fullmatch(_NAME, name) and name not in known[sign]:
        yield from (other + name for other in known if name in known[other])
        yield from (sign + new for new in alike(name, known[sign]) if _PLAIN_NAME.fullmatch(new))
    elif (attribute := re.match(r"\[\s*([\w-]+)", part)) and attribute[1] not in words.attributes:
        yield from (f"[{new}{part[attribute.end() :]}" for new in alike(attribute[1], words.attributes))


def _folded(word: str) -> str:
    return re.sub(r"[\W_]", "", word.casefold())
