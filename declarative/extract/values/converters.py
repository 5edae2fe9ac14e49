"""The types of fields. A new one is a function and an entry in TYPES."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from declarative.definition.template import as_text
from declarative.extract.document import Document
from declarative.extract.select import links, structured
from declarative.extract.select.jsontext import json_safe
from declarative.extract.select.markdown import html_of, markdown_of
from declarative.extract.select.nodes import MachineText
from declarative.extract.select.text import markup_of, text_of
from declarative.extract.values import numbers
from declarative.extract.values.currencies import read_currency
from declarative.extract.values.dates import Calendar
from declarative.extract.values.durations import read_duration
from declarative.extract.values.errors import BadValue, NoDay
from declarative.extract.values.prices import currencies_with_point, find_price, read_price
from declarative.extract.values.shown import number_text, price_text, readings, time_text
from rubberneck.web import urls
from rubberneck.web.tree import html
from rubberneck.web.tree.elements import Element

TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class Download(str):
    """The URL of a file whose saved path is the value."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Options:
    """How one field reads its values. It has a `decimal_mark` only if a locale gives one."""

    decimal_mark: str | None
    calendar: Calendar


class Type(NamedTuple):
    """`convert` takes text or a JSON value, and raises BadValue. `source` gives that text for an element."""

    convert: Callable[[Any, Options, Document], Any]
    source: Callable[[Element], str] = text_of
    takes_arrays: bool = False


def _as_it_is(value: Any, options: Options, document: Document) -> Any:
    return json_safe(value)


def _text(value: Any, options: Options, document: Document) -> Any:
    return json_safe(as_text(json_safe(value))) if value != [] else None


def _int(value: Any, options: Options, document: Document) -> int:
    if isinstance(value, str):
        return numbers.read_int(value, options.decimal_mark, options.calendar.locale)
    if type(value) is int:
        return value
    if not _number(value).is_integer():
        raise BadValue("for fractions use type: float")
    return int(value)


def _float(value: Any, options: Options, document: Document) -> float:
    if isinstance(value, str):
        return numbers.read_float(value, options.decimal_mark, options.calendar.locale)
    return _number(value)


def _price(value: Any, options: Options, document: Document) -> float:
    if not isinstance(value, str):
        return _number(value)
    has_point = isinstance(value, MachineText) and structured.is_stated_price(document, value)
    decimal_mark = options.decimal_mark or ("." if has_point else None)
    return read_price(value, decimal_mark, options.calendar.locale, partial(_page_has_point, document))


def _page_has_point(document: Document, currency: str) -> bool:
    if "decimal points" not in document.memo:
        is_markup = document.format.name in ("html", "xml") and not document.is_json()
        text = text_of(document.tree()) if is_markup else document.response.text
        document.memo["decimal points"] = currencies_with_point(text)
    return currency in document.memo["decimal points"]


def _currency(value: Any, options: Options, document: Document) -> str:
    if not isinstance(value, str):
        raise BadValue
    text = numbers.respell(value.strip())
    locale = options.calendar.locale
    price = find_price(text, locale)
    return read_currency(text, (price.number.start(), price.end) if price else None, locale)


def _markdown(value: Any, options: Options, document: Document) -> str | None:
    if not isinstance(value, str):
        raise BadValue
    return markdown_of(html.parse_fragment(json_safe(value)), document) or None


def _bool(value: Any, options: Options, document: Document) -> bool:
    if (truth := TRUTHS.get(as_text(value).strip().lower())) is None:
        raise BadValue("map other words to true and false with a transform")
    return truth


def _date(value: Any, options: Options, document: Document) -> str:
    return _moment(value, options, document, day_only=True).date().isoformat()


def _datetime(value: Any, options: Options, document: Document) -> str:
    return _moment(value, options, document).isoformat()


def _duration(value: Any, options: Options, document: Document) -> float:
    if isinstance(value, str):
        texts = readings(value)
        return read_duration(next((text for text in texts if any(map(str.isnumeric, text))), value))
    return value if type(value) is int else _number(value)


def _url(value: Any, options: Options, document: Document) -> str:
    if isinstance(value, dict):  # such as schema.org's ImageObject
        value = value.get("url") or value.get("contentUrl")
    if not isinstance(value, str):
        raise BadValue
    try:
        url = links.absolute(document, value)
    except urls.BadUrl as error:
        raise BadValue("the address is malformed") from error
    if url.startswith("javascript:"):
        raise BadValue("it is a script, not an address")
    return str(url)


def _download(value: Any, options: Options, document: Document) -> Download:
    url = _url(value, options, document)
    if not urls.is_http(url):
        raise BadValue("only http and https addresses are downloaded")
    return Download(url)


def _number(value: Any) -> float:
    """A finite JSON number as a float. Any other value raises BadValue."""
    try:
        if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    except OverflowError:
        pass
    raise BadValue


def _moment(value: Any, options: Options, document: Document, *, day_only: bool = False) -> datetime:
    if type(value) is int and options.calendar.formats:  # 20260304
        value = str(value)
    *first, last = readings(value) if isinstance(value, str) else [_number(value)]
    for text in first:
        with suppress(NoDay):
            return options.calendar.read(text, document.fetched_at, day_only=day_only)
    return options.calendar.read(last, document.fetched_at, day_only=day_only)


# `exists` converts no value, so it is not here.
TYPES: dict[str | None, Type] = {
    None: Type(_as_it_is, takes_arrays=True),
    "text": Type(_text, takes_arrays=True),
    "int": Type(_int, number_text),
    "float": Type(_float, number_text),
    "price": Type(_price, price_text),
    "currency": Type(_currency, price_text),
    "bool": Type(_bool),
    "date": Type(_date, time_text),
    "datetime": Type(_datetime, time_text),
    "duration": Type(_duration, time_text),
    "url": Type(_url, links.address_of),
    "html": Type(_text, markup_of),
    "markdown": Type(_markdown, html_of),
    "file": Type(_download, links.address_of),
    "image": Type(_download, links.picture_of),
}
