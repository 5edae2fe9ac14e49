"""The link to a list's next page."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, product, takewhile

from declarative.authoring.infer.candidates import Candidate
from declarative.authoring.infer.labels import xpath_string
from declarative.authoring.infer.lists.each import traits
from declarative.authoring.infer.lists.finder import Repeat
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.paths import named_paths
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import css_string, tag_of, words
from declarative.definition.model import Selection
from rubberneck.web import urls
from rubberneck.web.tree.elements import Element

_NEXT_NAMES = {"next", "nextpage", "forward", "fwd", "older"}
_NEXT = re.compile(
    r"\W*(?:(?:go to (?:the )?)?next|older|weiter|nächste|vorwärts|(?:page )?suivante?s?|(?:p[áa]gina )?siguientes?"
    r"|próxim[ao]|seguinte|(?:pagina )?successiv[ao]|avanti|volgende|nästa|neste|næste|seuraava|następna|dalej|další"
    r"|následující|következő|sonraki|далее|дальше|следующая|впер[её]д|наступна|далі|التالي|次へ|次のページ|下一?[页頁]|다음)"
    r"(?P<rest>(?: \w+){0,2})\W*",
    re.IGNORECASE,
)
# After "Next", any other word says that it leads to something else: a month, a story, a step.
_OF_A_LIST = re.compile(
    r"(?: (?:\d+|pages?|seite|p[áa]gina|sid[ae]|stron\w|str[áa]n\w+|страница|sayfa|페이지|entries|\w+s))*",
    re.IGNORECASE,
)
_MORE = re.compile(r"\W*(?:(?:load|show|view|see) )?(?:more|mehr)(?: \w+){0,2}\W*", re.IGNORECASE)
_ARROWS = {"›": 2.0, ">": 2.0, "→": 2.0, "❯": 2.0, "▶": 2.0, "»": 1.5, ">>": 1.2}
_PAGING = re.compile(
    r"(?:pag(?:e|ina)\w{0,6}|seite|pg|\bp|offset|start|skip|from|index|list)[\W_]?\d+|[?&](?:after|before|cursor)=.",
    re.IGNORECASE,
)
_ARCHIVE = re.compile(r"archiv|/(?:19|20)\d\d\b|month|date", re.IGNORECASE)
_CURRENT = {"current", "active", "selected", "cur", "on", "now"}
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(\d{1,5})(?: ?[-–] ?(\d+))?\W*(?:\(?current\)?)?", re.IGNORECASE)
_NO_GAP = ':not(:contains("...")):not(:contains("…"))'
# The number after one that is no link, in a pager that marks the current page in no other way.
_AFTER_PLAIN = ".//a[preceding::text()[normalize-space()][1][not(ancestor::a)] + 1 = .]"


def next_link(page: Outline, items: Collection[Element], others: Sequence[Repeat] = ()) -> Selection | None:
    """A selection that gives it and no other link. Those inside `items` are their own, and `others` may have pagers."""
    links = [one for one in page.starts if one.tag in ("a", "link") and one.get("href")]
    outside = [link for link in links if not any(one in items for one in page.ancestry(link))]
    following = _following_numbers(page, outside)
    signs = {link: sign for link in outside if (sign := _next_score(page, link, following))}
    here = urls.canonical(page.response.url)
    for link in sorted(signs, key=lambda link: -signs[link]):
        target = page.page.links(Selection(), link)
        if target and urls.canonical(target[0]) != here and not _is_anothers(page, link, items, others):
            for selection, _ in next_candidates(page, link):
                if set(page.page.links(selection)) == set(target):
                    return selection
    return None


def next_candidates(region: Region, link: Element) -> list[Candidate]:
    """Only those that say what the link is for: on a later page, any other may find the way back instead."""
    return sorted(_candidates(region, link), key=lambda candidate: candidate.cost)


def _next_score(page: Outline, link: Element, following: Collection[str]) -> float:
    """How strongly the link says that it leads on; 0 if it does not. `following` are the next number's addresses."""
    text, address = page.text(link), link.get("href", "")
    worded = [found for words in (text, *_descriptions(link).values()) if (found := _NEXT.fullmatch(words))]
    if any(not _OF_A_LIST.fullmatch(found["rest"]) for found in worded):
        return 0.0
    is_numbered = address in following or bool(_PAGING.search(address)) or _counts_on(page, address)
    is_named = any(_NEXT_NAMES & _names(one) for one in islice(page.ancestry(link), 2))
    says = [
        4.0 if "next" in link.get("rel", "").lower().split() and (is_numbered or len(text) < 20) else 0,
        3.0 if worded and (is_numbered or not _ARCHIVE.search(address)) else 0,
        # A class or an arrow may be any link's ornament.
        2.5 if is_named and (is_numbered or (not any(map(str.isalpha, text)) and re.search(r"\d", address))) else 0,
        _ARROWS.get(text, 0) if is_numbered else 0,
        1.8 if address in following else 0,
        1.0 if is_numbered and _MORE.fullmatch(text) else 0,
    ]
    if following and address not in following and says[0] + says[1] == 0:
        return 0.0  # it skips some pages, or leads to the last
    return max(says) and max(says) + 2.0 * is_numbered + 2.0 * (address in following) + 0.1 * (link.tag == "a")


def _counts_on(page: Outline, address: str) -> bool:
    """Whether it is this page's address, but for a number."""
    here, there = (re.sub(r"[\W_\d]+", "", one or "") for one in (page.response.url, page.page.absolute(address)))
    return here == there and bool(re.search(r"\d", address))


def _following_numbers(page: Outline, links: Iterable[Element]) -> set[str]:
    """The addresses of the page numbers that come right after the current one."""
    found = set()
    for link in links:
        own, address, start = _PAGE_NUMBER.fullmatch(page.text(link)), link.get("href", ""), page.starts[link]
        if own and re.search(r"\d", address.partition("#")[0]):
            near = [one for one in page.texts[max(start - 3, 0) : start] if re.search(r"\d", one.text)]
            number = _PAGE_NUMBER.fullmatch(near[-1].text) if near else None
            if number and int(number[2] or number[1]) + 1 == int(own[1]) and _is_current(page, near[-1].holder):
                found.add(address)
    return found


def _is_current(page: Outline, holder: Element) -> bool:
    around = [one for one in islice(page.ancestry(holder), 3) if len(page.span(one)) < 3]
    is_current = any(one.get("aria-current") or _CURRENT & _names(one) for one in around)
    return is_current or not any(one.get("href", "#").strip("#") for one in around)


def _is_anothers(page: Outline, link: Element, items: Collection[Element], others: Sequence[Repeat]) -> bool:
    """Whether it is nearer to another list than to this one."""
    own = {outer for one in items for outer in one.iterancestors()}
    rivals = [one for one in others if not own.intersection(one.items) and not set(items).intersection(one.items)]
    if link.tag == "link":
        return bool(others) and others[0] in rivals
    apart = set(takewhile(lambda one: one not in own, page.ancestry(link)))
    return any(
        one.has_links and one.length > 12 * len(one.items) and page.starts[one.items[-1]] < page.starts[link]
        for one in rivals
        if apart.intersection(one.typical.iterancestors()) and not apart.intersection(one.items)
    )


def _names(element: Element) -> frozenset[str]:
    return words(f"{element.get('class', '')} {element.get('id', '')}")


def _descriptions(link: Element) -> dict[str, str]:
    """What a link without words says of itself, by a selector for the link."""
    found = {f"a[{name}={css_string(text)}]": text for name in ("aria-label", "title") if (text := link.get(name))}
    return found | {f"a:has(img[alt={css_string(text)}])": text for one in link.iter("img") if (text := one.get("alt"))}


def _after_current(region: Region, link: Element) -> Iterator[Candidate]:
    """For a page's number that comes after the current one."""
    for one, inside in ((link, ""), (link.getparent(), " a")):
        earlier = () if one is None else one.itersiblings("*", preceding=True)
        if one is None or (before := next(filter(region.span, earlier), None)) is None:
            continue
        currents = [f"{tag_of(before)}{trait}" for trait in traits(before) if _CURRENT & words(trait)]
        currents += ["[aria-current]"] if before.get("aria-current") else []
        currents += [f"{tag_of(before)}:has([aria-current])"] if before.find(".//*[@aria-current]") is not None else []
        pagers = [path.css for path in named_paths(region, next(one.iterancestors()))[:6]]
        for place, (scope, current) in enumerate(product(["", *(f"{css} > " for css in pagers)], currents)):
            yield Candidate(Selection(css=(f"{scope}{current} + {tag_of(one)}{inside}",)), 2.5 + place / 100)
        for css in pagers[:3]:
            if region.text(link).isdecimal():
                yield Candidate(Selection(source=Selection(css=(css,)), xpath=(_AFTER_PLAIN,)), 3.2)
            unlinked = f"{tag_of(before)}{':not(:has(a))' if inside else ''}{_NO_GAP}"
            if before.tag != "a":
                yield Candidate(Selection(css=(f"{css} > {unlinked} + {tag_of(one)}{inside}",)), 3.4)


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
    if _PAGE_NUMBER.fullmatch(text):
        yield from _after_current(region, link)
    elif text:
        if quoted := xpath_string(text):
            cost = 2.9 if re.search(r"\d", text) else 2.2
            yield Candidate(Selection(xpath=(f"//a[normalize-space()={quoted}]",)), cost)
        if word := re.search(r"[^\W\d]{2,}", text):
            for path in named_paths(region, link)[:10]:
                yield css(f'{path.css}:contains("{word[0]}")', 2.4 + path.cost / 10)
