"""The link to a list's next page."""

import re
import unicodedata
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
_PAGER_NAMES = {"pager", "pagination", "paginator", "paging", "pagenav"}
_NEXT = re.compile(
    r"\W*(?:(?:go to (?:the )?)?next|older|weiter|nächste|vorwärts|(?:page )?suivante?s?|(?:p[áa]gina )?siguientes?"
    r"|próxim[ao]|seguinte|(?:pagina )?successiv[ao]|avanti|volgende|nästa|neste|næste|seuraava|następna|dalej|další"
    r"|následující|következő|sonraki|далее|дальше|следующая|впер[её]д|наступна|далі|التالي|次へ|次のページ|下一?[页頁]|다음)"
    r"(?P<rest>(?: \w+){0,2})\W*",
    re.IGNORECASE,
)
# After "Next", any other word may say that it leads to something else: a month, a story, a step.
_OF_A_LIST = re.compile(
    r"(?: (?:\d+|pages?|seite|p[áa]gina|sid[ae]|stron\w|str[áa]n\w+|страница|sayfa|페이지))*", re.IGNORECASE
)
_MORE = re.compile(r"\W*(?:(?:load|show|view|see) )?(?:more|mehr)(?: \w+){0,2}\W*", re.IGNORECASE)
# These are matched against the names that Unicode gives to signs.
_ARROW = re.compile(r"RIGHT.*(?:ARROW|ANGLE|POINT)|GREATER-THAN")
_FAR_ARROW = re.compile("DOUBLE|MUCH|BAR")
_SECOND_PAGE = re.compile(r"(?:pag(?:e|ina)|seite|index)[\W_]?2(?:/|\.\w+)?$", re.IGNORECASE)
_FIRST_OF_SEVERAL = re.compile(r"\bpage 1 ?(?:of|/) ?(?:[2-9]|[1-9]\d)\d*", re.IGNORECASE)
_PAGING = re.compile(
    r"(?:pag(?:e|ina)\w{0,6}|seite|pg|\bp|offset|start|skip|from|index|list)[\W_]?\d+|[?&](?:after|before|cursor)=.",
    re.IGNORECASE,
)
# A calendar leads on to new items of the same kind for ever, so following it would not show the mistake.
_A_DAY_OR_MONTH = re.compile(r"[?&](?:month|date|day|week)=[^&]+|/(?:19|20)\d\d(?:[/-]\d\d?){0,2}(?=/?$)")
_CURRENT = {"current", "active", "selected", "cur", "on", "now"}
PAGE_NUMBER = re.compile(r"\W*(?:page )?(\d{1,5})(?: ?[-–] ?(\d+))?\W*(?:\(?current\)?)?", re.IGNORECASE)
_NO_GAP = ':not(:contains("...")):not(:contains("…"))'
# The number after one that is no link, in a pager that marks the current page in no other way.
_AFTER_PLAIN = ".//a[preceding::text()[normalize-space()][1][not(ancestor::a)] + 1 = .]"
_SELECTIONS_PER_LINK = 4


def next_link(page: Outline, items: Collection[Element], others: Sequence[Repeat] = ()) -> Selection | None:
    """Give the likeliest of `next_links`."""
    return next(next_links(page, items, others), None)


def next_links(page: Outline, items: Collection[Element], others: Sequence[Repeat] = ()) -> Iterator[Selection]:
    """Give selections that each find one address, which may be the next page's. The likeliest come first.

    Links inside `items` are their own, and `others` may have pagers.
    """
    outside = links_outside(page, items)
    following = _following_numbers(page, outside)
    signs = {link: sign for link in outside if (sign := _next_score(page, link, following))}
    for link in sorted(signs, key=lambda link: -signs[link]):
        if not _is_anothers(page, link, items, others):
            yield from _selections(page, link)


def second_page_links(page: Outline, items: Collection[Element]) -> Iterator[Selection]:
    """Give selections for the links to this address with a page 2 added, such as `page/2/`, whatever their words."""
    folder = urls.join(page.response.url, ".")
    for link in links_outside(page, items):
        address = page.page.absolute(link.get("href", "")) or ""
        if (added := _SECOND_PAGE.search(address)) and address[: added.start()] in (folder, f"{page.response.url}/"):
            yield from _selections(page, link)


def _selections(page: Outline, link: Element) -> Iterator[Selection]:
    target = page.page.links(Selection(), link)
    if target and urls.canonical(target[0]) != urls.canonical(page.response.url):
        selections = dict.fromkeys(selection for selection, _ in next_candidates(page, link))
        exact = (selection for selection in selections if set(page.page.links(selection)) == set(target))
        yield from islice(exact, _SELECTIONS_PER_LINK)


def next_candidates(region: Region, link: Element) -> list[Candidate]:
    """Only those that say what the link is for: on a later page, any other may find the way back instead."""
    return sorted(_candidates(region, link), key=lambda candidate: candidate.cost)


def links_outside(page: Outline, items: Collection[Element]) -> list[Element]:
    """List the page's links that are in none of the items."""
    links = [element for element in page.starts if element.tag in ("a", "link") and element.get("href")]
    return [link for link in links if not any(outer in items for outer in page.ancestry(link))]


def pager_words(page: Outline, items: Collection[Element]) -> str | None:
    """Give the words with which a page offers more of the list, whether or not they have an address."""
    for control in page.root.iter("a", "button", "input"):
        around = list(page.ancestry(control))
        is_off = any("disabled" in _names(outer) or outer.get("disabled") is not None for outer in around[:2])
        is_off |= control.get("aria-disabled") == "true"
        if is_off or any(outer in items or _names(outer) & {"carousel", "slider"} for outer in around):
            continue
        leads_here = urls.canonical(page.response.url) in map(urls.canonical, page.page.links(Selection(), control))
        if leads_here and not control.get("href", "").startswith("#"):
            continue
        text = page.text(control)
        for said in (text, *_descriptions(control).values()):
            worded = _NEXT.fullmatch(said)
            if (worded and _OF_A_LIST.fullmatch(worded["rest"])) or said.lower().startswith("load more"):
                return said
        if text.isdecimal() and _follows_the_current(page, control):
            return text
        is_named = any("next" in _names(outer) for outer in around[:2])
        if text and is_named and any(_PAGER_NAMES & _names(outer) for outer in around[:4]):
            return text
    outside = (text.text for text in page.texts if not any(outer in items for outer in page.ancestry(text.holder)))
    return next((found[0] for text in outside if (found := _FIRST_OF_SEVERAL.search(text))), None)


def _next_score(page: Outline, link: Element, following: Collection[str]) -> float:
    """How strongly the link says that it leads on; 0 if it does not. `following` are the next number's addresses."""
    text = page.text(link)
    address = link.get("href", "")
    worded = [found for said in (text, *_descriptions(link).values()) if (found := _NEXT.fullmatch(said))]
    if not all(_is_of_a_list(found["rest"], address) for found in worded):
        return 0.0
    is_following = address in following
    is_numbered = is_following or bool(_PAGING.search(address)) or _counts_on(page, address)
    signs = [0.0]
    if "next" in link.get("rel", "").lower().split() and (is_numbered or len(text) < 20):
        signs.append(4.0)
    if worded and (is_numbered or not _is_another_date(page, address)):
        signs.append(3.0)
    if following and not is_following and not max(signs):
        return 0.0  # it skips some pages, or leads to the last
    # A class or an arrow may be any link's ornament.
    is_named = any(_NEXT_NAMES & _names(outer) for outer in islice(page.ancestry(link), 2))
    if is_named and (is_numbered or (not any(map(str.isalpha, text)) and re.search(r"\d", address))):
        signs.append(2.5)
    if is_numbered:
        signs.append(1.0 if _MORE.fullmatch(text) else _arrow_score(text))
    if is_following:
        signs.append(1.8)
    if not max(signs):
        return 0.0
    return max(signs) + 2.0 * is_numbered + 2.0 * is_following + 0.1 * (link.tag == "a")


def _arrow_score(text: str) -> float:
    """Score signs that point to the right. A double one may lead to the last page."""
    signs = [unicodedata.name(sign, "") for sign in text[:3]]
    if not signs or not all(map(_ARROW.search, signs)):
        return 0.0
    if len(signs) > 1:
        return 1.2
    return 1.5 if _FAR_ARROW.search(signs[0]) else 2.0


def _is_of_a_list(rest: str, address: str) -> bool:
    """Tell whether the words after "Next" suit a pager. "Next results" does, if its address says where they begin."""
    return bool(_OF_A_LIST.fullmatch(rest) or (rest.lower().endswith("s") and re.search(r"[\d?]", address)))


def _is_another_date(page: Outline, address: str) -> bool:
    return any(date[1:] not in page.response.url for date in _A_DAY_OR_MONTH.findall(address))


def _counts_on(page: Outline, address: str) -> bool:
    """Whether it is this page's address, but for a number."""
    here = re.sub(r"[\W_\d]+", "", page.response.url)
    there = re.sub(r"[\W_\d]+", "", page.page.absolute(address) or "")
    return here == there and bool(re.search(r"\d", address))


def _following_numbers(page: Outline, links: Iterable[Element]) -> set[str]:
    """The addresses of the page numbers that come right after the current one."""
    return {
        link.get("href", "")
        for link in links
        if re.search(r"\d", link.get("href", "").partition("#")[0]) and _follows_the_current(page, link)
    }


def _follows_the_current(page: Outline, link: Element) -> bool:
    own = PAGE_NUMBER.fullmatch(page.text(link))
    if not own or link not in page.starts:
        return False
    start = page.starts[link]
    near = [text for text in page.texts[max(start - 3, 0) : start] if re.search(r"\d", text.text)]
    number = PAGE_NUMBER.fullmatch(near[-1].text) if near else None
    return bool(number and int(number[2] or number[1]) + 1 == int(own[1]) and _is_current(page, near[-1].holder))


def _is_current(page: Outline, holder: Element) -> bool:
    around = [outer for outer in islice(page.ancestry(holder), 3) if len(page.span(outer)) < 3]
    is_current = any(outer.get("aria-current") or _CURRENT & _names(outer) for outer in around)
    return is_current or not any(outer.get("href", "#").strip("#") for outer in around)


def _is_anothers(page: Outline, link: Element, items: Collection[Element], others: Sequence[Repeat]) -> bool:
    """Whether it is nearer to another list than to this one."""
    own = {outer for item in items for outer in item.iterancestors()}
    rivals = [other for other in others if own.isdisjoint(other.items) and set(items).isdisjoint(other.items)]
    if link.tag == "link":
        return bool(others) and others[0] in rivals
    apart = set(takewhile(lambda outer: outer not in own, page.ancestry(link)))
    return any(
        rival.has_links and rival.length > 12 * len(rival.items) and page.starts[rival.items[-1]] < page.starts[link]
        for rival in rivals
        if apart.intersection(rival.typical.iterancestors()) and not apart.intersection(rival.items)
    )


def _names(element: Element) -> frozenset[str]:
    return words(f"{element.get('class', '')} {element.get('id', '')}")


def _descriptions(link: Element) -> dict[str, str]:
    """What a link without words says of itself, by a selector for the link."""
    found = {f"a[{name}={css_string(text)}]": text for name in ("aria-label", "title") if (text := link.get(name))}
    for picture in link.iter("img"):
        if text := picture.get("alt"):
            found[f"a:has(img[alt={css_string(text)}])"] = text
    return found


def _css(selector: str, cost: float) -> Candidate:
    return Candidate(Selection(css=(selector,)), cost)


def _after_current(region: Region, link: Element) -> Iterator[Candidate]:
    """For a page's number that comes after the current one."""
    for entry, inside in ((link, ""), (link.getparent(), " a")):
        if entry is None:
            continue
        before = next(filter(region.span, entry.itersiblings("*", preceding=True)), None)
        if before is None:
            continue
        currents = [f"{tag_of(before)}{trait}" for trait in traits(before) if _CURRENT & words(trait)]
        if before.get("aria-current"):
            currents.append("[aria-current]")
        if before.find(".//*[@aria-current]") is not None:
            currents.append(f"{tag_of(before)}:has([aria-current])")
        pagers = [path.css for path in named_paths(region, next(entry.iterancestors()))[:6]]
        for place, (scope, current) in enumerate(product(["", *(f"{css} > " for css in pagers)], currents)):
            yield _css(f"{scope}{current} + {tag_of(entry)}{inside}", 2.5 + place / 100)
        for css in pagers[:3]:
            if region.text(link).isdecimal():
                yield Candidate(Selection(source=Selection(css=(css,)), xpath=(_AFTER_PLAIN,)), 3.2)
            unlinked = f"{tag_of(before)}{':not(:has(a))' if inside else ''}{_NO_GAP}"
            if before.tag != "a":
                yield _css(f"{css} > {unlinked} + {tag_of(entry)}{inside}", 3.4)


def _candidates(region: Region, link: Element) -> Iterator[Candidate]:
    if "next" in link.get("rel", "").split():
        yield _css(f'{link.tag!s}[rel{"" if link.get("rel") == "next" else "~"}="next"]', 0.5)
    for path in named_paths(region, link):
        # Other links have the same parameter, such as one to export the page.
        if (_NEXT_NAMES | {"more"}) & words(path.css):
            yield _css(path.css, path.cost + (2.0 if "[href" in path.css else 0.0))
    for selector, description in _descriptions(link).items():
        if description.isprintable() and not re.search(r"\d", description):
            # A title may name the list, and is then on the way back too.
            yield _css(selector, 2.0 if _NEXT.fullmatch(description) or not region.text(link) else 3.6)
    text = region.text(link)
    if PAGE_NUMBER.fullmatch(text):
        yield from _after_current(region, link)
    elif text:
        if quoted := xpath_string(text):
            cost = 2.9 if re.search(r"\d", text) else 2.2
            yield Candidate(Selection(xpath=(f"//a[normalize-space()={quoted}]",)), cost)
        if word := re.search(r"[^\W\d]{2,}", text):
            for path in named_paths(region, link)[:10]:
                yield _css(f'{path.css}:contains("{word[0]}")', 2.4 + path.cost / 10)
