"""The request that a browser makes of a form. turbohtml's `form_data` gives only values, and no button's."""

import re
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple, TypeAlias
from urllib.parse import quote_plus

from rubberneck.web import encoding as encodings
from rubberneck.web import urls
from rubberneck.web.tree import controls
from rubberneck.web.tree.controls import Entry

if TYPE_CHECKING:
    from rubberneck.web.tree.elements import Element

URLENCODED = "application/x-www-form-urlencoded"

Overrides: TypeAlias = Mapping[str, str | list[str] | None]

_LINE_END = re.compile(r"\r\n?|\n")


class NotAForm(ValueError):
    """The element stands for no form that can be sent; the message says why."""


class Submission(NamedTuple):
    method: str
    url: str
    body: bytes
    content_type: str | None


def submission(
    form_element: "Element", page_url: str, base_url: str, overrides: Overrides, encoding: str
) -> Submission:
    """The request for a form, or for an element in or around one. Raises NotAForm, or BadUrl for its action.

    `overrides` replace the values of their names, and None removes one. The button that is pressed is the element
    itself, else one that `overrides` name, else the first.
    """
    form = _form(form_element)
    members = controls.of_form(form)
    pressed = _pressed(members, form_element, overrides)

    def setting(name: str) -> str:
        own = form.get(name, "")
        return (own if pressed is None else pressed.get(f"form{name}", own)).strip()

    action = setting("action")
    url = urls.join(base_url, action, encoding) if action else page_url
    url = url.partition("#")[0]
    if setting("method").lower() == "dialog" or not urls.is_http(url):
        raise NotAForm("the form is not sent to a web address; write its request with url and form instead")
    accepted = filter(encodings.is_known, form.get("accept-charset", "").replace(",", " ").split())
    charset = encodings.output_encoding(next(accepted, encoding))
    found = controls.entries(members, pressed, "UTF-8" if charset == "utf-8" else charset)
    entries = [
        Entry(_LINE_END.sub("\r\n", name), _LINE_END.sub("\r\n", value), is_file)
        for name, value, is_file in _overridden(found, overrides)
    ]
    pairs = [(entry.name, entry.value) for entry in entries]
    if setting("method").lower() != "post":
        return Submission("GET", f"{url.partition('?')[0]}?{encode(pairs, charset).decode()}", b"", None)
    match setting("enctype").lower():
        case "multipart/form-data":
            return Submission("POST", url, *_multipart(entries, charset))
        case "text/plain":
            text = "".join(f"{name}={value}\r\n" for name, value in pairs)
            return Submission("POST", url, encodings.encode(text, charset), "text/plain")
    return Submission("POST", url, encode(pairs, charset), URLENCODED)


def encode(pairs: Iterable[tuple[str, str]], encoding: str = "utf-8") -> bytes:
    """Names and values, URL-encoded as a browser does it."""

    def escape(text: str) -> str:
        return quote_plus(encodings.encode(text, encoding), safe="*").replace("~", "%7E")

    return "&".join(f"{escape(name)}={escape(value)}" for name, value in pairs).encode()


def decode(body: bytes) -> list[tuple[str, str]]:
    """The names and values of a URL-encoded body, in order, empty ones too."""
    parts = (part.partition(b"=") for part in body.split(b"&") if part)
    return [(urls.unescape(name), urls.unescape(value)) for name, _, value in parts]


def _form(element: "Element") -> "Element":
    if element.tag == "form":
        return element
    inside = list(element.iter("form"))
    if len(inside) == 1:
        return inside[0]
    if inside:
        raise NotAForm(f"the <{element.tag!s}> holds {len(inside)} forms; select one of them")
    if (form := controls.owner(element)) is not None:
        return form
    for table in element.iterancestors("table"):
        for form in table.iter("form"):
            if element in controls.of_form(form):
                return form
    raise NotAForm(f"the <{element.tag!s}> is not a form, is in none and holds none; select the form")


def _pressed(members: list["Element"], element: "Element", overrides: Overrides) -> "Element | None":
    buttons = [control for control in members if controls.kind(control) in ("submit", "image")]
    if element in buttons:
        return element
    # A hidden input may share a button's name, and is then what the override is for.
    others = {control.get("name") for control in members if control not in buttons}
    given = {name for name, value in overrides.items() if value is not None} - others
    named = [button for button in buttons if button.get("name", "") in given]
    if named:
        return next((button for button in named if button.get("value") == overrides[button.get("name", "")]), named[0])
    # ASP.NET's links send the form by script. With a button in it, the server would act on that instead.
    if overrides.get("__EVENTTARGET"):
        return None
    return next(iter(buttons), None)


def _overridden(entries: Iterable[Entry], overrides: Overrides) -> list[Entry]:
    """Each override takes the place of the first entry with its name, or goes last."""
    fresh: dict[str, list[Entry]] = {}
    for name, value in overrides.items():
        texts = [value] if isinstance(value, str) else value or []
        fresh[name] = [Entry(name, text) for text in texts]
    result: list[Entry] = []
    for entry in entries:
        if entry.name in overrides:
            result += fresh.pop(entry.name, [])
        else:
            result.append(entry)
    return result + [entry for added in fresh.values() for entry in added]


def _multipart(entries: list[Entry], charset: str) -> tuple[bytes, str]:
    parts = []
    for name, value, is_file in entries:
        quoted = name.replace('"', "%22").replace("\r\n", "%0D%0A")
        file = '; filename=""\r\nContent-Type: application/octet-stream' if is_file else ""
        text = f'Content-Disposition: form-data; name="{quoted}"{file}\r\n\r\n{value}\r\n'
        parts.append(encodings.encode(text, charset))
    # Not random, so that the same form is the same request to the duplicate check and the cache.
    boundary = f"----rubberneck{blake2b(b''.join(parts), digest_size=12).hexdigest()}"
    delimiter = f"--{boundary}".encode()
    body = b"".join(delimiter + b"\r\n" + part for part in parts) + delimiter + b"--\r\n"
    return body, f"multipart/form-data; boundary={boundary}"
