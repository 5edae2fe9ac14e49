"""Why a run is unhealthy."""

from declarative.runs.wording.numbers import counted, percent
from declarative.runs.wording.sentences.table import words

IF_GAPS_ARE_RIGHT = (
    "If the site is right: say with empty how an empty page looks, raise expect.max_gaps, or run with --accept."
)
CHECK_SELECTORS = "If the site was redesigned, use repair. To see what each selector finds, use try."
_IF_VALUES_ARE_RIGHT = "If the site is right, run with --accept, or give the field a share under expect.fields."


@words("unreachable", "Check its address and your network connection.")
def _unreachable(url: str, reason: str, cause: str) -> str:
    return f"the site could not be reached: {reason}"


@words("too-many-failed", "Try again with --retry-failed, or raise expect.max_failed.")
def _too_many_failed(failed: int, blank: int, requests: int, allowed: float) -> str:
    how = "failed or gave a blank page" if blank else "failed"
    return (
        f"{failed:,} of {counted(requests, 'request')} {how} ({percent(failed / requests)}), "
        f"and expect.max_failed is {percent(allowed)}"
    )


@words("gaps", IF_GAPS_ARE_RIGHT)
def _gaps(url: str, gaps: int, list_pages: int, allowed: float, is_share: bool) -> str:
    most = percent(allowed) if is_share else f"{allowed:,.0f}"
    return f"{counted(gaps, 'gap')} in {counted(list_pages, 'list page')}, and expect.max_gaps is {most}"


@words("no-pages", "The notes and failures say why.")
def _no_pages() -> str:
    return "no page was fetched"


@words("too-few-items", CHECK_SELECTORS)
def _too_few_items(items: int, least: int) -> str:
    return f"found {counted(items, 'item')}, and expect.min_items is {least:,}"


@words("field-unfilled", CHECK_SELECTORS)
def _field_unfilled(field: str, item_type: str | None, share: float, least: float) -> str:
    return (
        f"{_label(field, item_type)} has a value in {percent(share)} of items, "
        f"and expect.fields asks for {percent(least)}"
    )


@words("items-dropped", CHECK_SELECTORS)
def _items_dropped(items: int, before: int, is_last: bool, allowed: float, item_type: str | None = None) -> str:
    which = f" of the type '{item_type}'" if item_type else ""
    whose = "the last" if is_last else "a recent"
    return (
        f"found {counted(items, 'item')}{which}, {percent(1 - items / before)} fewer than {whose} "
        f"healthy run's {before:,}, and expect.max_drop is {percent(allowed)}"
    )


@words("type-missing", CHECK_SELECTORS)
def _type_missing(item_type: str, before: int) -> str:
    return f"found no items of the type '{item_type}'; the last healthy run had {before:,}"


@words("field-emptied", CHECK_SELECTORS)
def _field_emptied(field: str, item_type: str | None, share: float, before: float) -> str:
    return (
        f"{_label(field, item_type)} has a value in {percent(share)} of items; "
        f"in a recent healthy run, in {percent(before)}"
    )


@words("items-unseen", "Their pages were dead, skipped, led elsewhere or lacked a required field; see the notes.")
def _items_unseen(items: int, known: int, allowed: float) -> str:
    return (
        f"{items:,} of the {known:,} known items are still listed but could not be read ({percent(items / known)}), "
        f"and expect.max_failed is {percent(allowed)}"
    )


@words("field-uniform", _IF_VALUES_ARE_RIGHT)
def _field_uniform(field: str, item_type: str | None, share: float) -> str:
    return f"{_label(field, item_type)} has one and the same value in {percent(share)} of items, where it varied"


@words("field-scaled", _IF_VALUES_ARE_RIGHT)
def _field_scaled(field: str, item_type: str | None, is_larger: bool) -> str:
    way = "larger" if is_larger else "smaller"
    return f"{_label(field, item_type)} is ten or more times {way} than it was, in most items"


@words("field-swapped", _IF_VALUES_ARE_RIGHT)
def _field_swapped(field: str, item_type: str | None, other: str) -> str:
    return f"{_label(field, item_type)} holds what '{other}' held, in most items"


@words("field-templated", "The page's scripts may fill it in now; see render.")
def _field_templated(field: str, item_type: str | None) -> str:
    return f"{_label(field, item_type)} shows a template's {{{{ }}}} in most items"


@words("field-garbled", "The site may name the wrong encoding; see the setting encoding.")
def _field_garbled(field: str, item_type: str | None) -> str:
    return f"{_label(field, item_type)} has garbled letters"


@words("reader-left", "Let the program that reads the items read all of them.")
def _reader_left() -> str:
    return "standard output was closed"


def _label(field: str, item_type: str | None) -> str:
    return f"'{item_type}.{field}'" if item_type else f"'{field}'"
