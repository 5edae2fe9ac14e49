"""The keys of a page type, and of the fields and link rules inside it."""

from declarative.definition.keys.value_types import (
    ANYTHING,
    EXPRESSION,
    HEADING,
    REGEX,
    SELECTOR,
    SWITCH,
    TEXT,
    Shape,
    choice,
    either,
    key,
    keys,
    list_of,
    named,
    names_to,
    one_or_list,
    ref,
    whole,
)

TYPES = (
    "text",
    "int",
    "float",
    "price",
    "bool",
    "exists",
    "date",
    "datetime",
    "duration",
    "url",
    "html",
    "file",
    "image",
)
PLAIN_TRANSFORMS = ("lower", "upper", "title_case", "url_decode")

_SELECTORS = named("selectors", one_or_list(SELECTOR))
_TEXTS = named("texts", one_or_list(TEXT))
_REGEXES = named("regexes", one_or_list(REGEX))


def _selector_or(title: str, properties: dict[str, Shape]) -> Shape:
    return either(SELECTOR, keys(title, properties))


SELECTION_KEYS = {
    "from": key(ref("selection"), "Start from the result of another selection. Text is parsed as HTML."),
    "label": key(HEADING, "Read the value beside this label. Letter case and a final colon don't count."),
    "column": key(
        named("column", either(whole(1), HEADING)),
        "Read a cell of the current row, by its header or its number from 1.",
    ),
    "structured": key(_TEXTS, "Read JSON-LD and microdata of a schema.org type, or OpenGraph, or all."),
    "response_header": key(TEXT, "Read this header of the response."),
    "value": key(ANYTHING, "A constant, or text with ${placeholders}."),
    "css": key(_SELECTORS, "A CSS selector. Of a list, the first that gives a value wins."),
    "xpath": key(
        named("expressions", one_or_list(EXPRESSION)), "An XPath. Of a list, the first that gives a value wins."
    ),
    "remove": key(SELECTOR, "Leave out the descendants that match this CSS."),
    "attr": key(TEXT, "Read this attribute in place of the text."),
    "regex": key(REGEX, "Keep group 1 of this regex, or its whole match."),
    "json": key(EXPRESSION, "A JMESPath expression. Text is parsed as JSON first."),
}
named("selection", _selector_or("a selection's keys", SELECTION_KEYS))

TRANSFORM_KEYS = {
    "strip": key(TEXT, "Take these characters off both ends."),
    "replace": key(names_to(TEXT, "{OLD: NEW}", 1), "Replace each old text with the new."),
    "regex_replace": key(names_to(TEXT, "{PATTERN: NEW}", 1), "Replace each match. \\1 is the first group."),
    "split": key(TEXT, "Make several trimmed values of one, at this separator."),
    "map": key(names_to(ANYTHING, "{OLD: NEW}", 1), "Exchange whole values. Others pass, unless '*' is a key."),
    "query_param": key(TEXT, "Read this parameter of a URL."),
    "template": key(TEXT, "Text in which ${value} is the value so far."),
    "python": key(TEXT, "Call this function of the Python file with the value."),
}
_TRANSFORM = either(choice(*PLAIN_TRANSFORMS), keys("a transform's keys", TRANSFORM_KEYS) | {"minProperties": 1})

FIELDS = named("fields", names_to(ref("field"), "{title: h1}"))
FIELD_KEYS = SELECTION_KEYS | {
    "transform": key(list_of(_TRANSFORM), "Steps that change the value, in order."),
    "type": key(choice(*TYPES), "What to convert the value to."),
    "fields": key(FIELDS, "Build a nested object from each match."),
    "many": key(SWITCH, "Give all values as a list, not just the first."),
    "join": key(TEXT, "Give all values, joined by this text."),
    "default": key(ANYTHING, "What a missing value becomes, in place of null."),
    "required": key(SWITCH, "Drop the item if this field has no value."),
    "date_format": key(_TEXTS, "How the page writes dates, such as '%d/%m/%Y'."),
    "locale": key(TEXT, "The language and region that numbers and dates are written for, such as de or en-GB."),
    "timezone": key(TEXT, "The zone of times that name none, such as Europe/Oslo."),
    "year": key(choice("nearest", "next", "previous"), "Which year a date without one is in, seen from the fetch."),
}
FIELD = named("field", _selector_or("a field's keys", FIELD_KEYS))

_PARAMETERS = named("parameters", names_to(either(TEXT, list_of(TEXT)), "{name: value}"))
HEADERS = named("headers", names_to(TEXT, "{Name: value}"))
REQUEST_KEYS = {
    "url": key(TEXT, "The address to request."),
    "method": key(TEXT, "The HTTP method. Default: GET, or POST with form or body."),
    "headers": key(HEADERS, "Headers to send."),
    "query": key(_PARAMETERS, "Parameters to add to the URL."),
    "form": key(_PARAMETERS, "Values to send as a URL-encoded form."),
    "body": key(
        named("body", either(TEXT, names_to(ANYTHING, "{name: value}"), list_of(ANYTHING))),
        "What to send: a mapping or list goes as JSON, text as it is.",
    ),
}
FILTER_KEYS = {
    "match": key(_REGEXES, "Keep only what one of these regexes is found in."),
    "exclude": key(_REGEXES, "Leave out what one of these regexes is found in."),
}
SUBMIT = {"submit": key(SELECTOR, "CSS of a form to send as a browser would, with the values of form laid over it.")}
_LINK_KEYS = SELECTION_KEYS | FILTER_KEYS | REQUEST_KEYS | SUBMIT
_TO = {"to": key(TEXT, "The page type that reads what the link leads to. Default: this one.")}
_CARRY = {"carry": key(FIELDS, "Fields read on this page, and put first in every item found beyond this link.")}
_NEXT_KEYS = {
    "param": key(TEXT, "The parameter that counts pages, or that takes the cursor which the selection finds."),
    "in": key(choice("query", "form", "body"), "Where param is. Default: query."),
    "start": key(whole(), "What param counts as when the request doesn't have it. Default: 1."),
    "step": key(whole(), "What is added to param for each page. Default: 1."),
    "while": key(FIELD, "Go on only while this finds something that is not false."),
    "max_pages": key(either(whole(1), FIELD), "Stop after this many pages: a number, or a field that reads one."),
}
_EACH_KEYS = {
    "table": key(_SELECTORS, "CSS of a table. Each row under its header is an item."),
    "header_row": key(whole(1), "Which row of the table is its header, from 1."),
    "siblings": key(SWITCH, "Make one item of each match and its siblings up to the next match."),
}
_BOUND = either({"title": "a number", "type": "number"}, TEXT)
_CONDITION = keys(
    "a condition's keys",
    {
        "min": key(_BOUND, "The least number, or the earliest date, to keep."),
        "max": key(_BOUND, "The greatest number, or the latest date, to keep."),
        **FILTER_KEYS,
    },
)
_RENDER = keys(
    "the keys of render",
    {
        "wait_for": key(SELECTOR, "Wait until this CSS matches."),
        "click": key(_SELECTORS, "Click what this CSS matches, for as long as that adds content."),
        "scroll": key(whole(0), "Scroll to the bottom this many times."),
    },
)

PAGE = keys(
    "a page type's keys",
    {
        "fields": key(FIELDS, "What one item holds. Without each, the page is one item."),
        "each": key(_selector_or("the keys of each", SELECTION_KEYS | _EACH_KEYS), "Make one item of each match."),
        "page_fields": key(FIELDS, "Fields read once from the whole page, and put before fields in each item."),
        "detail": key(
            _selector_or("the keys of detail", _LINK_KEYS | _TO),
            "A link inside each item. The fields of the page that it leads to are added to the item.",
        ),
        "where": key(names_to(_CONDITION, "{price: {max: 20}}"), "Keep an item only if all of these hold."),
        "unique": key(_TEXTS, "The fields that identify an item. Of equal items, the first is kept."),
        "item_type": key(TEXT, "The name of the items' table or sheet."),
        "follow": key(
            list_of(_selector_or("the keys of a follow rule", _LINK_KEYS | _TO | _CARRY)), "The links to follow."
        ),
        "next": key(_selector_or("the keys of next", _LINK_KEYS | _NEXT_KEYS), "How to get the next page of a list."),
        "format": key(
            choice("html", "xml", "json", "csv"), "How to read the page. Default: XML if served so, else HTML."
        ),
        "render": key(either(SWITCH, _RENDER), "Read the page in a browser."),
        "process": key(TEXT, "A function of the Python file that changes or drops each item."),
        "parse": key(TEXT, "A generator or Spider class of the Python file that reads the page."),
    },
)
