"""The keys of a request, wherever they stand."""

import re

from declarative.definition.checks.references import Scope
from declarative.definition.dates import DateChange
from declarative.definition.diagnostics import quoted, shown
from declarative.definition.model import RequestKeys, Templated
from declarative.definition.model.declaration import walk
from declarative.definition.template import Template, placeholders
from declarative.definition.yaml.located import Located
from rubberneck.registry import suggest
from rubberneck.web import urls

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def read_request(node: Located, scope: Scope) -> RequestKeys:
    node.only_one_of("form", "body", hint="keep 'form' for a web form, or 'body' for JSON or text")
    node.only_one_of("submit", "body", hint="give the form's values under 'form'")
    method = node["method"].value
    if method is not None and method.upper() not in _METHODS:
        node["method"].error("unknown-choice", f"'method' cannot be {shown(method)}", suggest(method, _METHODS))
    check_headers(node["headers"])
    return RequestKeys(
        url=scope.template(node["url"]),
        method=method and method.upper(),
        headers=_as_typed(scope.templated(node["headers"])) or {},
        query=_as_typed(scope.templated(node["query"])) or {},
        form=_as_typed(scope.templated(node["form"])),
        body=scope.templated(node["body"]),
    )


def uses_value(keys: RequestKeys) -> bool:
    return any(name.partition(".")[0] == "value" for template in walk(keys, Template) for name in template.names)


def _as_typed(templated: Templated) -> Templated:
    """These values are sent as text, so a var of `1.10` must not become the number 1.1 on the way."""
    if isinstance(templated, dict):
        return {name: _as_typed(inner) for name, inner in templated.items()}
    if isinstance(templated, list):
        return [_as_typed(inner) for inner in templated]
    if isinstance(templated, Template) and not templated.names and isinstance(templated.render({}), float):
        return Template.literal(templated.render_text({}) or "")
    return templated


def check_headers(node: Located) -> None:
    seen = set()
    for name, entry in node.items():
        if not _HEADER_NAME.fullmatch(name):
            hint = "a header's name has only letters, digits and dashes"
            entry.error("bad-value", f"{shown(name)} cannot name a header", hint, on_key=True)
        elif name.lower() in seen:
            hint = "letter case does not count in a header's name; remove one of them"
            entry.error("duplicate-key", f"the header {shown(name)} is given twice", hint, on_key=True)
        seen.add(name.lower())
        check_one_line(entry)


def check_one_line(node: Located) -> None:
    if isinstance(node.value, str) and re.search(r"[\x00-\x08\x0a-\x1f\x7f]", node.value):
        hint = "write it on one line, in single quotes if it has a backslash"
        node.error("bad-value", f"{node.subject} has a line break or another control character", hint)


def check_absolute(node: Located, url: Template | None, scope: Scope) -> None:
    """Refuse a URL that can't be requested, as far as it is known before the run."""
    if url is None or scope.awaits_a_value(url.text):
        return
    if url.names and url.text.startswith(tuple(f"${{{name}}}" for name in url.names)):
        return
    # Only a date can be shifted or formatted.
    dates = {change.name for change in map(DateChange.of, placeholders(url.text)) if change}
    sample = url.render_url({name: "2000-01-01" if name in dates else "x" for name in url.names})
    if sample is None:
        node.warn("null-var", f"{shown(url.text)} uses a var that has no value", "give it one, or run with --var")
        return
    if url.names and urls.is_http(sample):
        return
    try:
        urls.split(sample)
    except urls.BadUrl:
        hint = "write the whole address, as a browser shows it, with http:// or https:// in front"
        if urls.is_ftp(sample):
            hint = urls.NO_FTP
        elif "${" in url.text:
            hint = "with its placeholders filled in, it must be a whole address that begins with http:// or https://"
        elif re.fullmatch(r"[\w.-]+\.(txt|csv)", sample):
            hint = f"to read URLs from a file, write from_file: {sample}"
        elif re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", sample):
            hint = f"write {quoted('https://' + sample)}"
        node.error("bad-url", f"{shown(url.text)} is not a URL that can be requested", hint)
    else:
        if re.search(r"\shttps?://", url.text):
            node.error("bad-url", "this is several URLs in one", "put each on a line of its own, after a dash")
