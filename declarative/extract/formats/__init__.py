"""A module for each entry of `declarative/definition/formats.py`. Each has a subclass of `Body`, named `FormatBody`."""

from functools import cache
from importlib import import_module

from declarative.definition.formats import FORMATS, PageFormat
from declarative.extract.formats.body import Body
from rubberneck.model import Response


def format_for(response: Response, stated: str | None) -> PageFormat:
    """The format that the page type states, else the one that the server's type decides."""
    return FORMATS[stated or ("xml" if response.kind == "xml" else "html")]


def body_of(response: Response, page_format: PageFormat) -> Body:
    return _body_class(page_format.name)(response)


@cache
def _body_class(name: str) -> type[Body]:
    body_class: type[Body] = import_module(f"{__name__}.{name}").FormatBody
    return body_class
