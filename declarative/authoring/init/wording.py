"""Puts `init`'s doubts into words."""

from collections.abc import Callable
from typing import Any

from declarative.authoring.infer.doubts import Doubt
from declarative.runs.wording.numbers import counted

_BY_POSITION = "is found by its position, so a small change to the page can make it wrong"
_FIRST_PAGE_ONLY = "so there is no next, and only the first page is read"
_SENTENCES: dict[str, Callable[..., str]] = {
    "field-seldom-filled": lambda field, filled, items: (
        f"only {filled} of {counted(items, 'item')} {'has' if filled == 1 else 'have'} '{field}'"
    ),
    "field-by-position": lambda field: f"'{field}' {_BY_POSITION}",
    "each-by-position": lambda: f"each {_BY_POSITION}",
    "each-leaves-out": lambda count, example: (
        f"each leaves out {counted(count, 'element')} like the items, such as '{example}'"
    ),
    "first-page-short": lambda first, second: (
        f"each finds {counted(first, 'item')} on page 1 and {second} on page 2, so it may miss a featured one"
    ),
    "no-clear-list": lambda: "the page has no clear list and says little of one thing; -e names the values to read",
    "rows-unclosed": lambda: "the page never closes its rows, so the rules may miss some; see what `try` finds",
    "no-detail": lambda: "there is no detail page type, as no item's link led to more values",
    "link-unopened": lambda error: f"cannot open {error}",
    "link-needs-login": lambda url: f"{url} leads to a login form; add --login USER to read it",
    "browser-unavailable": lambda error: f"the page may need a browser, but {error}",
    "parameter-guessed": lambda parameter: (
        f"the name of the parameter '{parameter}' is a guess; the API's documentation has the right one"
    ),
    "pager-not-followed": lambda words: f"no rule follows the page's '{words}', {_FIRST_PAGE_ONLY}",
    "fewer-than-stated": lambda stated, seen: (
        f"the site speaks of {counted(stated, 'item')}, but no next page was found after {seen:,}"
    ),
    "last-page-missing": lambda stated: (
        f"the site speaks of {counted(stated, 'item')}, but has no page for the last of them, so a run will find fewer"
    ),
    "next-finds-nothing": lambda page: f"the way to the next page gives no address, {_FIRST_PAGE_ONLY}",
    "next-fails": lambda page, url, error: f"page {page} of the list failed ({error}), {_FIRST_PAGE_ONLY}",
    "next-other-kind": lambda page, url: f"page {page} ({url}) has no items like the first's, {_FIRST_PAGE_ONLY}",
    "next-nothing-new": lambda page, url: f"page {page} ({url}) repeats earlier items, {_FIRST_PAGE_ONLY}",
    "next-leads-back": lambda page, url: f"the link to page {page} ({url}) leads backwards, {_FIRST_PAGE_ONLY}",
    "next-ends-early": lambda page: f"no one rule leads on from both page 1 and page {page}, {_FIRST_PAGE_ONLY}",
}


def doubt_text(doubt: Doubt) -> str:
    facts: dict[str, Any] = dict(doubt.facts)
    return _SENTENCES[doubt.id](**facts)
