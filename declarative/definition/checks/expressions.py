"""Checks the small languages inside a definition: CSS, XPath, JMESPath, regexes, and the names of locales and zones."""

import re
import warnings
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from declarative.definition.diagnostics import quoted, shown
from declarative.definition.yaml.located import Located
from declarative.definition.yaml.traps import is_html_element
from rubberneck.registry import nearest, suggest
from rubberneck.web.tree.selectors import BadSelector, compile_css, compile_xpath, is_xpath

_PSEUDO_CLASS = re.compile(r"(?<![\w.#:-])([\w-]+):[\w-]")
_INVISIBLE = re.compile("[\xa0\u2000-\u200b\u202f\u2060\ufeff]")
_PASTED = re.compile(r"""(?:<(?P<tag>[\w-]+)|)(?:(?(tag)[^>]*?\s)(?P<name>class|id)=["']?(?P<value>[\w -]+))?""")
_NO_PLACEHOLDERS = "selectors have no placeholders; write the value itself"


def warn_of_placeholder(node: Located) -> None:
    if isinstance(node.value, str) and (found := re.search(r"(?<![\\$])\$\{[^\W\d][\w.]*\}", node.value)):
        node.warn("bad-placeholder", f"{found[0]} is not filled in here", "write the value itself")


def check_css(node: Located, format: str | None = "html") -> str:
    css: str = node.value
    if odd := _INVISIBLE.search(re.sub(r"'[^']*'|\"[^\"]*\"", "", css)):
        message = f"this selector has the invisible character U+{ord(odd[0]):04X}, so it matches nothing"
        node.error("bad-css", message, "type it again, with plain spaces")
    problem = _selector_problem(compile_css, css, xml=False)
    # Only XML has `dc:creator`. Where the page may be either, `li:frist-child` is still a mistake.
    may_be_xml = format == "xml" or (format is None and not any(map(is_html_element, _PSEUDO_CLASS.findall(css))))
    if problem and not (may_be_xml and not _selector_problem(compile_css, css, xml=True)):
        node.error("bad-css", f"{shown(css)} is not valid CSS: {problem}", _css_hint(css[:500], format))
    else:
        warn_of_placeholder(node)
    return css


def _css_hint(css: str, format: str | None) -> str:
    if "${" in css:
        return _NO_PLACEHOLDERS
    if is_xpath(css) or "[@" in css:
        return f"if it is XPath, write xpath: {quoted(css)}"
    if (pasted := _PASTED.match(css)) and (pasted["tag"] or pasted["name"]):
        prefix = "#" if pasted["name"] == "id" else "."
        meant = (pasted["tag"] or "") + "".join(prefix + name for name in (pasted["value"] or "").split())
        return f"this is HTML; a selector for it is {quoted(meant)}"
    if found := re.fullmatch(r"(.*[^\s/])[\s/]*@([\w-]+)", css):
        return f"to read an attribute, write {quoted(f'{found[1]}::attr({found[2]})')}"
    if found := re.search(r"\.(?:sm|md|lg|xl|dark):[\w-]+|\.[\w-]+/\d+", css):
        escaped = re.sub("(?=[:/])", r"\\", found[0])
        return f"in a class's name, : and / need a backslash: {quoted(escaped)}"
    if re.search(r"\[\*?\]|\[\d+\]", css) and format is None:
        return "for JSON, use the key json, or give the page type format: json; in CSS, the second is :nth-child(2)"
    if found := re.search(r"\[([\w-]+[~|^$*]?=)([^\]'\"]*[^\w\]'\"-][^\]'\"]*|\d[^\]'\"]*)\]", css):
        return f'put the attribute\'s value in double quotes: [{found[1]}"{found[2]}"]'
    return "CSS looks like div.price, #main a or a[href]; a browser's inspector can copy it for an element"


def optional_css(node: Located, format: str | None = "html") -> str | None:
    """The checked value of a key that holds one CSS selector, or None if it has none."""
    return check_css(node, format) if isinstance(node.value, str) else None


def check_xpath(node: Located, format: str | None) -> str:
    xpath: str = node.value
    problem = _selector_problem(compile_xpath, xpath, xml=False)
    if problem and (format == "html" or _selector_problem(compile_xpath, xpath, xml=True)):
        hint = _NO_PLACEHOLDERS if "${" in xpath else 'XPath looks like //div[@class="price"]/span'
        node.error("bad-xpath", f"{shown(xpath)} is not valid XPath: {problem}", hint)
    else:
        warn_of_placeholder(node)
    return xpath


def _selector_problem(compile: Any, selector: str, *, xml: bool) -> str | None:
    try:
        compile(selector, xml=xml)
    except BadSelector as error:
        return str(error)
    return None


def check_jmespath(node: Located) -> str:
    expression: str = node.value
    if problem := _jmespath_problem(expression):
        hint = "JMESPath looks like items[].price or offers[0].url; for HTML, use the key css"
        if "${" in expression:
            hint = _NO_PLACEHOLDERS
        elif expression.startswith("$."):
            hint = f"leave out the $. of JSONPath: {quoted(expression[2:])}"
        elif re.fullmatch(r"[\w@$: .-]+", expression) and "" not in expression.split("."):
            names = expression.split(".")
            meant = ".".join(name if name.isascii() and name.isidentifier() else f'"{name}"' for name in names)
            hint = f"a name with other than letters, digits and _ needs double quotes: {quoted(meant)}"
        node.error("bad-jmespath", f"{shown(expression)} is not valid JMESPath: {problem}", hint)
    else:
        warn_of_placeholder(node)
    return expression


def _jmespath_problem(expression: str) -> str | None:
    import jmespath
    from jmespath.exceptions import JMESPathError
    from jmespath.functions import Functions

    try:
        with warnings.catch_warnings(action="ignore"):
            nodes: list[Any] = [jmespath.compile(expression).parsed]
    except JMESPathError as error:
        place = getattr(error, "lex_position", len(expression))
        return f"it cannot be read from character {place + 1}" if place < len(expression) else "it ends too early"
    except (RecursionError, ValueError, TypeError):
        return "it cannot be read"
    table: dict[str, Any] = Functions.FUNCTION_TABLE
    signatures: dict[str, Any] = {name: entry["signature"] for name, entry in table.items()}
    signatures |= {"entries": ({},), "nuxt": ({},)}  # ours, each with one argument
    for node in nodes:
        nodes += [child for child in node["children"] if isinstance(child, dict)]
        if node["type"] != "function_expression":
            continue
        name = node["value"]
        given = len(node["children"])
        if name not in signatures:
            return f"there is no function {name}(); {suggest(str(name), signatures)}"
        wanted = len(signatures[name])
        if given < wanted or (given > wanted and not signatures[name][-1].get("variadic")):
            noun = "arguments" if wanted > 1 else "argument"
            return f"{name}() takes {wanted} {noun}, not {given}"
    return None


def compile_regex(node: Located, flags: int = 0, *, on_key: bool = False) -> re.Pattern[str] | None:
    regex = str(node.at[-1]) if on_key else node.value
    if regex is None:
        return None
    warn_of_placeholder(node)
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(regex, flags)
    except (re.error, RecursionError, OverflowError, ValueError) as error:
        hint = r"to match one of ( ) [ ] * + ? . itself, put a \ before it; .* stands for any text"
        node.error("bad-regex", f"{shown(regex)} is not a valid regex: {error}", hint, on_key=on_key)
        return None


def compile_regexes(node: Located) -> tuple[re.Pattern[str], ...]:
    return tuple(filter(None, map(compile_regex, node.texts())))


def check_replacement(node: Located) -> None:
    """Check one entry of `regex_replace`."""
    regex = compile_regex(node, on_key=True)
    if regex is None or node.value is None:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            regex.sub(node.value, "")
    except (re.error, IndexError) as error:
        hint = r"\1 is the pattern's first group in ( ), and \\ is a backslash"
        node.error("bad-regex", f"{shown(node.value)} is not a valid replacement: {error}", hint)
    if regex.groups and re.search(r"\$[1-9]", node.value):
        node.warn("dollar-group", "$1 is plain text in a replacement", r"write \1 for the first group")


def check_date_format(node: Located) -> str:
    format: str = node.value
    if not _is_date_format(format):
        hint = "write %d for the day, %m the month, %Y the year, %H:%M the time, each once: '%d/%m/%Y'"
        node.error("bad-value", f"{shown(format)} is not a date format", hint)
    return format


def _is_date_format(format: str) -> bool:
    if "%" not in format:
        return False
    # Newer Pythons refuse a day without a year, which is added when dates are read, too.
    if set(re.findall("%(.)", format)).isdisjoint("YyGcx"):
        format += "|%Y"
    try:
        datetime.strptime("", format)
    except re.error:
        return False
    except ValueError as error:
        # Only its wording tells whether strptime refuses the format or just the text.
        return "does not match" in str(error)
    return True


def check_locale(node: Located, written: str) -> None:
    found = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_][A-Za-z0-9]{2,8})*", node.value)
    # Importing dateparser takes longer than all the rest of `validate`; its files name its languages.
    package = find_spec("dateparser")
    languages = Path(package.origin or "").parent / "data/date_translation_data" if package else Path()
    if not found or not (found[1].lower() == "no" or (languages / f"{found[1].lower()}.py").exists()):
        hint = "write a language's code, with a region if that matters: de, fr, en-US, en-GB, pt-BR"
        node.error("bad-value", f"unknown locale {shown(written)}", hint)


def check_timezone(node: Located, written: str) -> None:
    from zoneinfo import ZoneInfo, available_timezones

    try:
        ZoneInfo(node.value)
    except (KeyError, ValueError, OSError, TypeError, ImportError):
        zones = sorted(available_timezones())
        by_city = next((zone for zone in zones if zone.lower().endswith(f"/{written.lower()}")), None)
        near = by_city or nearest(written, zones, 0.8)
        hint = f"did you mean '{near}'?" if near else "write a zone's name, such as Europe/Oslo, Asia/Tokyo or UTC"
        node.error("bad-value", f"unknown timezone {shown(written)}", hint)
