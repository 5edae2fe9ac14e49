"""XML as feeds and sitemaps are really written, which lxml alone either refuses or, in recovery, cuts short."""

import re
from contextlib import suppress
from functools import cached_property
from html.entities import html5
from typing import cast

from lxml import etree
from lxml.etree import _Element

_DECLARATION = re.compile(r"\A[\s\ufeff]*+(?:<\?xml\s[^>]*+>)?")
_INTERNAL_ENTITY = re.compile(r"""<!ENTITY\s++([\w.-]++)\s++["']""")
_REFERENCE = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(?:(#?[\w.-]++);)?", re.DOTALL)
# A `<` that starts no tag, or a title that has one but closes no element, as in `Vec<T>`.
_LESS_THAN = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    r"|(?<=<title>)(?P<title>(?:(?!</|/>|<[!?]|<title>).){1,1000})(?=</title>)"
    r"|(?P<bare><)(?=[^\w/!?]|\d|\w[^<>\"']*+<)",
    re.DOTALL,
)
_NUMBER = re.compile(r"#(?:([0-9]{1,8})|[xX]([0-9a-fA-F]{1,8}))")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_PREFIXES = 60_000


class BadXml(ValueError):
    """The text is not XML, or cannot be read whole."""


class _Parser(etree.XMLParser):
    """A parser stays with its tree, so it numbers the prefixes: None for no namespace, and `""` for the default."""

    @cached_property
    def prefixes(self) -> dict[str | None, int]:
        return {}


def has_prefixes(element: _Element) -> bool:
    return any(_prefixes(element))


def has_prefix(element: _Element, prefix: str, start: _Element, memo: dict[object, bool]) -> bool:
    """Whether an element answers to its name with this prefix, to a selector that starts at `start`.

    A prefix that the document lacks stands for any namespace. A bare name prefers elements that have no prefix.
    """
    numbers = _prefixes(element)
    if prefix:
        if prefix in numbers:
            return element.sourceline == numbers[prefix]
        return element.sourceline != numbers.get(None)
    plain = (numbers.get(None), numbers.get(""))
    if element.tag not in memo:
        memo[element.tag] = any(namesake.sourceline in plain for namesake in start.iter(str(element.tag)))
    return element.sourceline in plain or not memo[element.tag]


def _prefixes(element: _Element) -> dict[str | None, int]:
    return getattr(element.getroottree().parser, "prefixes", {})


def parse(text: str) -> _Element:
    """The root, without namespaces. External entities are never read."""
    # Blank lines stay, so that an error names the right line.
    text = _DECLARATION.sub(lambda start: "\n" * start[0].count("\n"), text)
    try:
        root = _parse(text)
    except (BadXml, UnicodeEncodeError):
        root = _parse(_mend(text))
    prefixes = cast(_Parser, root.getroottree().parser).prefixes
    for element in root.iter("*"):
        tag = str(element.tag)
        prefix = None
        if "}" in tag:
            prefix = element.prefix or ""
            element.tag = _local(tag)
        elif ":" in tag:
            prefix = element.prefix or tag.partition(":")[0]
            element.tag = _local(tag)
        # Of all that lxml keeps, only the line number is copied with an element and never written out.
        element.sourceline = prefixes.setdefault(prefix, min(len(prefixes) + 1, _MOST_PREFIXES))  # type: ignore[misc]
        for name, value in element.items():
            if name[0] == "{" and element.get(_local(name)) is None:
                del element.attrib[name]
                element.set(_local(name), value)
            elif name[0] != "{" and ":" in name and element.get(_local(name)) is None:
                element.set(_local(name), value)  # lxml can't remove one whose prefix was never declared
    etree.cleanup_namespaces(root)
    return root


def _parse(text: str) -> _Element:
    # Recovery is for prefixes that were never declared. Any other error may have cost data.
    parser = _Parser(
        encoding="utf-8", recover=True, resolve_entities="internal", no_network=True, huge_tree=True, collect_ids=False
    )
    root: _Element | None = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(text.encode() or b" ", parser)
    for error in parser.error_log:
        if error.domain_name != "NAMESPACE" and (error.level_name != "WARNING" or "ENTITY" in error.type_name):
            raise BadXml(f"not well-formed XML: {error.message.strip()} (line {error.line})")
    if root is None:
        raise BadXml("not well-formed XML: there is no element")
    return root


def _mend(text: str) -> str:
    """Spell out HTML's entities and stray `&` and `<`, and make spaces of the characters that XML forbids."""
    declared = {"amp", "lt", "gt", "quot", "apos", *_INTERNAL_ENTITY.findall(text)}

    def reference(match: re.Match[str]) -> str:
        name = match[1] or ""
        if match[0][0] == "<" or name in declared:
            return match[0]
        if number := _NUMBER.fullmatch(name):
            code = int(number[1]) if number[1] else int(number[2], 16)
            return " " if code > 0x10FFFF or _FORBIDDEN.match(chr(code)) else f"&#{code};"
        if characters := html5.get(f"{name};"):
            return "".join(f"&#{ord(character)};" for character in characters)
        return "&amp;" + match[0][1:]

    return _FORBIDDEN.sub(" ", _LESS_THAN.sub(_escaped, _REFERENCE.sub(reference, text)))


def _escaped(found: re.Match[str]) -> str:
    return found[0].replace("<", "&lt;") if found.lastgroup else found[0]


def _local(name: str) -> str:
    local = name.rpartition("}")[2].rpartition(":")[2]
    return local if local[:1].isalpha() or local.startswith("_") else f"_{local}"
