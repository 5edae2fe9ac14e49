"""Why a selection found nothing, and the nearest one that finds something."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import jmespath.exceptions

from declarative.authoring.trial import variations
from declarative.definition.model import PageType, Selection
from declarative.extract import Page, text_of
from declarative.extract.select.jsontext import starts_as_json
from declarative.extract.select.tables import Row
from declarative.runs.wording.numbers import counted
from rubberneck.errors import RequestError
from rubberneck.model import Response
from rubberneck.web.tree.elements import Element

_SCRIPTS = Selection(xpath=("//script",))
_TEXTS = Selection(xpath=(".//text()[not(parent::script or parent::style)][string-length() < 200]",))
_KEY = re.compile(r'"[^"]+"|[A-Za-z_]\w*+(?!\s*\()')
# These match everywhere.
_NAMELESS = re.compile(r"[*./ ]*(?:::?[\w-]+(?:\(.*\))?|text\(\))?")
_MOST_TRIED, _MOST_SCOPES, _MOST_LISTED = 150, 20, 12
# A page with scripts and less text than this is taken for one that they fill in.
_LITTLE_TEXT = 200


@dataclass(frozen=True, slots=True)
class Probe:
    """Puts trial selections to a page, inside each of `nodes`; None is the whole page."""

    page: Page
    response: Response
    page_type: PageType
    nodes: Sequence[Any]

    def select(self, selection: Selection, *, limit: int | None = _MOST_SCOPES) -> list[Any]:
        with suppress(RequestError, jmespath.exceptions.JMESPathError):
            return [match for node in self.nodes[:limit] for match in self.page.select(selection, node)]
        return []

    def inside(self, nodes: Sequence[Any]) -> "Probe":
        return replace(self, nodes=nodes)

    def found(self, selection: Selection) -> str:
        matches = self.select(selection, limit=None)
        example = next(filter(None, map(_excerpt, matches[:_MOST_SCOPES])), "")
        return f"{len(matches):,} {'match' if len(matches) == 1 else 'matches'}" + (f": {example}" if example else "")


def hints(selection: Selection, probe: Probe) -> list[str]:
    """The first step that has no match is the one to explain."""
    if selection.source is not None:
        sources = probe.select(selection.source)
        return hints(replace(selection, source=None), probe.inside(sources)) if sources else []
    before_json = replace(selection, json=None)
    before_regex = replace(before_json, regex=None)
    before_attr = replace(before_regex, attr=None)
    before_query = replace(before_attr, css=(), xpath=(), remove=None)
    if before_query != Selection(at=selection.at) and not probe.select(before_query):
        return _about_first_step(before_query, probe)
    if (selection.css or selection.xpath) and not probe.select(before_attr):
        return _about_query(before_attr, before_query, probe)
    if selection.attr and not probe.select(before_regex):
        names = [str(name) for one in _elements(before_attr, probe) for name in one.attrib]
        return [f"There is no attribute '{selection.attr}'. {_choices(selection.attr, names)}"]
    if selection.regex and not probe.select(before_json):
        texts = filter(None, map(_excerpt, probe.select(before_regex)))
        return [f"The regex is not in the text, such as {text}" for text in islice(texts, 1)]
    return _about_json(selection, probe) if selection.json else []


def _about_first_step(selection: Selection, probe: Probe) -> list[str]:
    if selection.label is not None:
        texts = (re.split("[:：]", str(text))[0].strip() for text in probe.select(_TEXTS))
        near = (replace(selection, label=text) for text in variations.alike(selection.label, texts))
        if best := next((one for one in near if probe.select(one)), None):
            return [f"The label '{best.label}' has {probe.found(best)}"]
        return _elsewhere(selection, probe) or _in_script([selection.label], probe)
    if selection.column is not None:
        names = [name for node in probe.nodes[:1] if isinstance(node, Row) for name in node.header.names]
        return [f"There is no such column. {_choices(str(selection.column), names)}"] if names else []
    if selection.structured:
        objects = probe.select(Selection(structured=("all",), json='"@type"'))
        if not objects:
            return ["The page has no structured data.", *_in_script([], probe)]
        return [f"No structured data has that type. {_choices(selection.structured[0], map(str, objects))}"]
    if selection.response_header is not None:
        return [f"There is no such header. {_choices(selection.response_header, probe.response.headers)}"]
    return []


def _about_query(selection: Selection, before: Selection, probe: Probe) -> list[str]:
    if probe.nodes == [None] and starts_as_json(probe.response.text):
        return ["The page is JSON: give its page type `format: json`, and select with JMESPath."]
    if (page_format := probe.page.format).shape == "rows" and not probe.page_type.format:
        return [f"The page is {page_format.name}: give its page type `format: {page_format.name}`, to name a column."]
    if elsewhere := _elsewhere(selection, probe):
        return elsewhere
    css, written = bool(selection.css), selection.css or selection.xpath
    words = variations.Vocabulary(_elements(before, probe))

    def first_found(selectors: Iterable[str]) -> list[str]:
        for selector in islice(selectors, _MOST_TRIED):
            near = replace(selection, css=(selector,)) if css else replace(selection, xpath=(selector,))
            if not _NAMELESS.fullmatch(selector) and probe.select(near):
                is_bare = not variations.names_in(selector, css=css)
                return [f"'{selector}' has {probe.found(near)}", *(_classes(near, probe) if is_bare else ())]
        return []

    if respelt := first_found(new for one in written for new in variations.respelt(one, words, css=css)):
        return respelt
    known = {*words.classes, *words.ids, *words.values}
    missing = [name for one in written for name in variations.names_in(one, css=css) if name not in known]
    found = first_found(_ever_shorter(written, words, css=css)) + _in_script(missing, probe)
    return found or ["Nothing here is close to it."]


def _ever_shorter(written: Sequence[str], words: variations.Vocabulary, *, css: bool) -> Iterator[str]:
    """At each length, first those that keep a name: a bare tag matches much, and says little."""
    seen, level, bare = set(written), list(written), []
    while level and len(seen) < _MOST_TRIED:
        level = [
            new
            for new in dict.fromkeys(n for one in level for n in variations.shortened(one, css=css))
            if new not in seen
        ]
        seen.update(level)
        for selector in level:
            if variations.names_in(selector, css=css):
                yield selector
                yield from islice(variations.respelt(selector, words, css=css), 3)
            else:
                bare.append(selector)
    yield from bare


def _classes(selection: Selection, probe: Probe) -> list[str]:
    counts = Counter(name for one in _elements(selection, probe) for name in one.get("class", "").split())
    names = [name for name, _ in counts.most_common(_MOST_LISTED)]
    return [f"Among them are the classes: {', '.join(names)}"] if names else []


def _elsewhere(selection: Selection, probe: Probe) -> list[str]:
    whole = probe.inside([None])
    if probe.nodes == [None] or not whole.select(selection):
        return []
    return [f"Outside the item it has {whole.found(selection)}. For a value that all items share, use page_fields."]


def _in_script(names: Iterable[str], probe: Probe) -> list[str]:
    whole = probe.inside([None])
    scripts = [one for one in whole.select(_SCRIPTS) if isinstance(one, Element)]
    if probe.page_type.render:
        return ["If it appears late, wait for it: render: {wait_for: CSS}"] if scripts else []
    for name in (name for name in names if len(name) > 2):
        word = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.IGNORECASE)
        for script in scripts:
            if word.search(script.text or ""):
                place = f"script#{script.get('id')}" if script.get("id") else "a script"
                way = "structured" if "ld+json" in script.get("type", "") else "json or regex"
                return [f"'{name}' seems to be in {place}: read it there with {way}, or try render: true"]
    text = "".join(map(text_of, whole.select(Selection(xpath=("//body",)))))
    code = [one for one in scripts if "ld+json" not in one.get("type", "")]
    if code and len(text) < _LITTLE_TEXT:
        return [f"The page has {counted(len(code), 'script')} and little text, so it seems to need render: true"]
    return []


def _about_json(selection: Selection, probe: Probe) -> list[str]:
    path = selection.json or ""
    for key in reversed(list(_KEY.finditer(path))):
        lead = path[: key.start()]
        if lead and not lead.endswith("."):
            continue
        holders = probe.select(replace(selection, json=lead[:-1] or "@"))
        if keys := [name for holder in holders[:_MOST_SCOPES] if isinstance(holder, dict) for name in holder]:
            name = key[0].strip('"')
            for new in variations.alike(name, keys) if name not in keys else ():
                near = replace(
                    selection, json=lead + (new if new.isidentifier() else json.dumps(new)) + path[key.end() :]
                )
                if probe.select(near):
                    return [f"'{near.json}' has {probe.found(near)}"]
            if name in keys:
                return [f"'{path[: key.end()]}' is there, but gives no value this way."]
            return [f"There is no key '{name}'{f' in {lead[:-1]}' if lead else ''}. {_choices(name, keys)}"]
    return []


def _elements(selection: Selection, probe: Probe) -> list[Element]:
    matches = (match.element if isinstance(match, Row) else match for match in probe.select(selection))
    return [match for match in matches if isinstance(match, Element)]


def _choices(name: str, known: Iterable[str]) -> str:
    known = list(dict.fromkeys(known))
    if near := variations.alike(name, known):
        return f"Did you mean '{near[0]}'?"
    more = ", ..." * (len(known) > _MOST_LISTED)
    return f"There are: {', '.join(known[:_MOST_LISTED])}{more}" if known else "There are none."


def _excerpt(match: Any) -> str:
    text = (
        text_of(match)
        if isinstance(match, Element)
        else match
        if isinstance(match, str)
        else json.dumps(match, default=str)
    )
    return f'"{text[:60]}{"..." * (len(text) > 60)}"' if text else ""
