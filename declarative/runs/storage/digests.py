"""A definition's rules and vars in short, by which a later run knows what it may compare with this one."""

import json
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, TypedDict

from declarative.definition import Definition

# In place of a page type's name, for carried fields.
CARRIED = ""
_FIELDS = ("page_fields", "fields")
# They change what is read from a page, but not which pages and items there are.
_ABOUT_VALUES = (*_FIELDS, "carry", "blocked", "empty", "total")


class Digests(TypedDict):
    """Part of the store's format. `crawl` is of the rules without their fields, which are by page type and name."""

    crawl: str
    fields: dict[str, dict[str, str]]
    vars: dict[str, str]


def digest(value: Any) -> str:
    return blake2b(json.dumps(value, sort_keys=True, default=str).encode(), digest_size=8).hexdigest()


def rules_digest(definition: Definition) -> str:
    return digest([definition.rules_digest, _python(definition)])


def digests_of(definition: Definition) -> Digests:
    written = definition.written
    pages = {name: _mapping(page) for name, page in written["pages"].items()}
    # As a list, since the first page type reads the start URLs.
    ways = [[name, _bare(page) | {"follow": [*map(_bare, _follow(page))]}] for name, page in pages.items()]
    has_hooks = any(page.parse or page.process for page in definition.pages.values())
    fields = _field_rules(definition, pages)
    ignored = definition.expect.ignore_vars
    return Digests(
        crawl=digest([written["start_urls"], ways, written["login"], has_hooks and _python(definition)]),
        fields={page: {name: digest(rule) for name, rule in rules.items()} for page, rules in fields.items()},
        vars={name: digest(value) for name, value in definition.vars.items() if name not in ignored},
    )


def _field_rules(definition: Definition, pages: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Each field's rule as it is written, by page type and name."""
    fields: dict[str, dict[str, Any]] = {}
    carried: dict[str, list[Any]] = {}
    for name, page in pages.items():
        rules = {key: rule for part in _FIELDS for key, rule in _mapping(page.get(part)).items()}
        for listed in definition.pages[name].expand:
            rules |= _mapping(_mapping(rules.get(listed)).get("fields"))
        fields[name] = rules
        for link_rule in _follow(page):
            for key, rule in _mapping(_mapping(link_rule).get("carry")).items():
                carried.setdefault(key, []).append(rule)
    return fields | {CARRIED: carried}


def _python(definition: Definition) -> str | None:
    return definition.python.read_text(encoding="latin-1") if definition.python else None


def _mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}


def _follow(page: Mapping[str, Any]) -> list[Any]:
    rules = page.get("follow") or []
    return rules if isinstance(rules, list) else [rules]


def _bare(rule: Any) -> Any:
    if not isinstance(rule, Mapping):
        return rule
    return {key: value for key, value in rule.items() if key not in _ABOUT_VALUES}
