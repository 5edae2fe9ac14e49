"""A module for each entry of `declarative/definition/formats.py`. Each has a subclass of `Body`, named `FormatBody`."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from declarative.definition.formats import FORMATS, PageFormat
from declarative.extract.formats.body import Body, Reading
from rubberneck.errors import import_extra
from rubberneck.model import Response
from rubberneck.web.http import media

EXTRA = "documents"


def format_for(response: Response, stated: str | None) -> PageFormat:
    """The format that the page type states, else the one that the server's type decides."""
    name = stated or media.document_kind(response.content_type, response.body)
    return FORMATS[name or ("xml" if response.kind == "xml" else "html")]


def is_readable(response: Response, stated: str | None) -> bool:
    """Whether a page type with this `format` reads the response, and does not skip it as it would an image."""
    page_format = format_for(response, stated)
    if not stated and media.document_kind(response.content_type, response.body):
        request = response.request
        return (request.with_documents or not request.text_only) and is_installed(page_format)
    return page_format.is_binary or response.kind != "binary"


def is_installed(page_format: PageFormat) -> bool:
    return page_format.library is None or find_spec(page_format.library) is not None


def require(page_format: PageFormat) -> None:
    """Raise an error that says how to install the format's library, if that is missing."""
    if page_format.library:
        import_extra(page_format.library, EXTRA)


def body_of(response: Response, page_format: PageFormat, reading: Reading) -> Body:
    return _body_class(page_format.name)(response, reading)


@cache
def _body_class(name: str) -> type[Body]:
    require(FORMATS[name])
    body_class: type[Body] = import_module(f"{__name__}.{name}").FormatBody
    return body_class
