"""The keys of a request, which start URLs, links and the login share."""

from collections.abc import Mapping
from dataclasses import dataclass

from declarative.definition.model.declaration import key
from declarative.definition.model.value_types import ANYTHING, HEADERS, TEXT, either, list_of, named, names_to
from declarative.definition.template import Template, Templated

_PARAMETERS = named("parameters", names_to(either(TEXT, list_of(TEXT)), "{name: value}"))
_BODY = named("body", either(TEXT, names_to(ANYTHING, "{name: value}"), list_of(ANYTHING)))
SUBMIT_DESCRIPTION = "CSS of a form to send as a browser would, with the values of form laid over it."


@dataclass(frozen=True, slots=True, kw_only=True)
class RequestKeys:
    """The keys that build a request. None means that a key was not given."""

    url: Template | None = key(None, TEXT, "The address to request.")
    method: str | None = key(None, TEXT, "The HTTP method. Default: GET, or POST with form or body.")
    headers: Mapping[str, Templated] = key({}, HEADERS, "Headers to send.")
    query: Mapping[str, Templated] = key({}, _PARAMETERS, "Parameters to add to the URL.")
    form: Mapping[str, Templated] | None = key(None, _PARAMETERS, "Values to send as a URL-encoded form.")
    body: Templated = key(None, _BODY, "What to send: a mapping or list goes as JSON, text as it is.")
