"""The link to a list's next page."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from declarative.authoring.infer.candidates import Candidate
from declarative.authoring.infer.labels import xpath_string
from declarative.authoring.infer.paths import named_paths
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import css_string, steps, tag_of, words
from declarative.definition.model import Selection
from rubberneck.web import urls
from rubberneck.web.elements import Element

_NEXT_NAMES = {"next", "nextpage", "forward", "fwd", "older"}
_NEXT = re.compile(
    r"\W*(?:(?:go to (?:the )?)?next|older|weiter|nächste|suivante?|page suivante|(?:página )?siguiente|próxim[ao]"
    r"|seguinte|successiv[ao]|avanti|volgende|nästa|neste|næste|następna|dalej|další|далее|следующая|впер[её]д"
    r"|次へ|次のページ|下一页|下一頁|다음)(?: \w+){0,2}\W*",
    re.IGNORECASE,
)
_MORE = re.compile(r"\W*(?:(?:load|show|view|see) )?more(?: \w+)?\W*", re.IGNORECASE)
_ARROWS = {"›": 2.0, ">": 2.0, "→": 2.0, "❯": 2.0, "▶": 2.0, "»": 1.5, ">>": 1.2}
_PAGE_NUMBER = re.compile(r"(?:page|pg|\bp|offset|start)\W?\d+|/\d+/?$", re.IGNORECASE)
_CURRENT = {"current", "active", "selected"}


def next_link(region: Region, items: Collection[Element]) -> Selection | None:
    """A selection that gives it and no other link. Those inside `items` are the items' own."""
    links = [one for one in region.starts if one.tag in ("a", "link") and one.get("href")]
    outside = [link for link in links if not any(one in items for one in region.ancestry(link))]
    signs = {link: sign for link in outside if (sign := _next_score(region, link))}
    here = urls.canonical(region.response.url)
    for link in sorted(signs, key=lambda link: -signs[link]):
        target = region.page.links(Selection(), link)
        if target and urls.canonical(target[0]) != here:
            for selection, _ in next_candidates(region, link):
                if set(region.page.links(selection)) == set(target):
                    return selection
    return None


def next_candidates(region: Region, link: Element) -> list[Candidate]:
    """Only those that say what the link is for: on a later page, any other may find the way back instead."""
    return sorted(_candidates(region, link), key=lambda candidate: candidate.cost)


def _next_score(region: Region, link: Element) -> float:
    """How strongly the link says that it leads on; 0 if it does not."""
    text = region.text(link)
    says = [
        4.0 if "next" in link.get("rel", "").lower().split() else 0,
        3.0 if any(_NEXT.fullmatch(words) for words in (text, *_descriptions(link).values())) else 0,
        2.5 if any(_NEXT_NAMES & _names(one) for one in islice(region.ancestry(link), 2)) else 0,
        _ARROWS.get(text, 0),
        1.8 if _after_current(link) is not None and text.isdecimal() else 0,
    ]
    is_numbered = bool(_PAGE_NUMBER.search(link.get("href", "")))
    sign = max(says) or (1.0 if is_numbered and _MORE.fullmatch(text) else 0)
    return sign and sign + (2.0 if is_numbered else 0) + (0.1 if link.tag == "a" else 0)


def _names(element: Element) -> set[str]:
    return words(f"{element.get('class', '')} {element.get('id', '')}")


def _descriptions(link: Element) -> dict[str, str]:
    """What a link without words says of itself, by a selector for the link."""
    found = {f"a[{name}={css_string(text)}]": text for name in ("aria-label", "title") if (text := link.get(name))}
    return found | {f"a:has(img[alt={css_string(text)}])": text for one in link.iter("img") if (text := one.get("alt"))}


def _after_current(link: Element) -> str | None:
    """A selector for a page's number that comes after the current one."""
    for one, inside in ((link, ""), (link.getparent(), " a")):
        before = None if one is None else next(one.itersiblings("*", preceding=True), None)
        if one is None or before is None:
            continue
        if before.get("aria-current"):
            return f"[aria-current] + {tag_of(one)}{inside}"
        for step in steps(before):
            if _CURRENT & words(step.css):
                return f"{step.css} + {tag_of(one)}{inside}"
    return None


def _candidates(region: Region, link: Element) -> Iterator[Candidate]:
    def css(selector: str, cost: float) -> Candidate:
        return Candidate(Selection(css=(selector,)), cost)

    if "next" in link.get("rel", "").split():
        yield css(f'{link.tag!s}[rel{"" if link.get("rel") == "next" else "~"}="next"]', 0.5)
    for path in named_paths(region, link):
        if (_NEXT_NAMES | {"more"}) & words(path.css):
            yield css(path.css, path.cost)
    for selector, description in _descriptions(link).items():
        if description.isprintable() and not re.search(r"\d", description):
            yield css(selector, 2.0)
    text = region.text(link)
    if (following := _after_current(link)) and text.isdecimal():
        yield css(following, 2.5)
    elif text and not text.isdecimal():
        if quoted := xpath_string(text):
            yield Candidate(
                Selection(xpath=(f"//a[normalize-space()={quoted}]",)), 2.2 if not re.search(r"\d", text) else 2.9
            )
        if word := re.search(r"[^\W\d]{2,}", text):
            for path in named_paths(region, link)[:10]:
                yield css(f'{path.css}:contains("{word[0]}")', 2.4 + path.cost / 10)
