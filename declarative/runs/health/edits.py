"""What was edited since the last run that was believed, and so which losses are explained."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from declarative.definition.model import Definition, PageType
from declarative.runs.inputs import file_checksum
from declarative.runs.plan import Plan
from declarative.runs.storage.digests import digest, digests_of
from declarative.runs.storage.folder import Run
from declarative.watch.rules import RuleDigests, fields_of

# By part of the definition, a digest of each of its rules. Under `pages`, the same for each page type.
Ways: TypeAlias = dict[str, Any]
_OfSite: TypeAlias = Literal["starts", "sitemaps", "reach"]
_OfPage: TypeAlias = Literal["each", "follow", "detail", "next", "limit", "where", "required", "unique", "fields"]

# A rule of these kinds costs items when it is added, and one of the others when it is taken away.
_FILTERS = ("where", "required", "unique", "limit")
_NOT_A_WAY = ("to", "carry", "max_pages", "headers", "until")
_SHOWS_ITEMS = ("steps", "click", "scroll", "capture")


@dataclass(frozen=True)
class Edits:
    """`before` is empty where the earlier rules are not known, and then any of them may have been edited."""

    before: Ways
    now: Ways

    def of_site(self, part: _OfSite) -> bool:
        return _explains(part, self.before, self.now)

    def of_page(self, part: _OfPage, earlier_type: str, page_type: str) -> bool:
        """A page type may have had another name."""
        before = self.before.get("pages", {})
        return _explains(part, before.get(earlier_type) or before.get(page_type), self.now["pages"].get(page_type))

    def of_any_page(self, part: _OfPage) -> bool:
        if not self.before:
            return True
        return any(self.of_page(part, name, name) for name in self.now["pages"] if name in self.before["pages"])

    def renamed_types(self, earlier: set[str], now: set[str]) -> dict[str, str]:
        """The new name of each item type that has one. It changes by itself when a second type is added."""
        renamed: dict[str, str] = {}
        for name, page in self.before.get("pages", {}).items():
            new_name = self.now["pages"].get(name, {}).get("item_type")
            if page["item_type"] in earlier - now and new_name in now - earlier - {*renamed.values()}:
                renamed[page["item_type"]] = new_name
        if not renamed and len(earlier - now) == len(now - earlier) == 1:
            return dict(zip(earlier - now, now - earlier, strict=True))
        return renamed


def ways_of(plan: Plan, run: Run) -> Ways:
    """The rules that decide which pages and items there are. They are part of the record's format."""
    settings = plan.settings
    reach = [digest([settings.max_depth, settings.allowed_domains])]
    definition = plan.definition
    if definition is None:
        return {"starts": [plan.rules], "sitemaps": [], "reach": reach, "pages": {}}
    starts = _listed(definition.written["start_urls"])
    files = [value for name, value in run.facts["inputs"].items() if name.startswith("the file ")]
    sitemaps = [start | {"sitemap": None} for start in starts if isinstance(start, dict) and "sitemap" in start]
    fields = digests_of(definition)["fields"]
    return {
        "starts": _digests(starts) + files,
        "sitemaps": _digests(sitemaps),
        "reach": reach,
        "pages": {name: _ways_of_page(definition, page, fields[name]) for name, page in definition.pages.items()},
    }


def rule_digests(plan: Plan) -> dict[str, Any]:
    """The arguments of `RuleDigests`."""
    definition = plan.definition
    if definition is None:
        return {"crawl": plan.rules, "fields": {}, "python": None}
    python = file_checksum(definition.python) if definition.python else None
    naming = sorted(_each(definition, page) for page in definition.pages.values())
    return {"crawl": digest(naming), "fields": digests_of(definition)["fields"], "python": python}


def rules_of_run(plan: Plan, run: Run) -> RuleDigests:
    now = rule_digests(plan)
    return RuleDigests(**_mixed(run.facts.get("first_rules", now), now))


def _ways_of_page(definition: Definition, page: PageType, fields: Mapping[str, str]) -> Ways:
    written = definition.written["pages"][page.name] or {}
    paging = written.get("next")
    limits = {name: paging.get(name) for name in ("max_pages", "when")} if isinstance(paging, dict) else {}
    tests = written.get("where") or {}
    return {
        "item_type": page.item_type,
        "each": [_each(definition, page)],
        "follow": _digests(_listed(written.get("follow"))),
        "detail": _digests(_listed(written.get("detail"))),
        "next": _digests(_listed(paging)),
        "limit": [digest([name, limit]) for name, limit in limits.items() if limit is not None],
        "where": [digest([tests, fields.get(condition.field)]) for condition in page.where],
        "required": [fields.get(field.name) for field in fields_of([page]) if field.required],
        "unique": [digest([name, page.unique, fields.get(name)]) for name in page.unique],
        "fields": list(fields.values()),
    }


def _each(definition: Definition, page: PageType) -> str:
    """A digest of what decides which items a page has."""
    written = definition.written["pages"][page.name] or {}
    render = written["render"] if isinstance(written.get("render"), dict) else {}
    python = file_checksum(definition.python) if definition.python and (page.parse or page.process) else None
    rules = [written.get(name) for name in ("each", "expand", "parse", "process")]
    return digest([rules, python, page.only_leads_on, [render.get(name) for name in _SHOWS_ITEMS]])


def _explains(part: str, before: Ways | None, now: Ways | None) -> bool:
    if not (before and now):
        return True
    was = {*before[part]}
    return not was >= {*now[part]} if part in _FILTERS else not was <= {*now[part]}


def _digests(rules: list[Any]) -> list[str]:
    """A rule is the same whether it is written short or long."""
    digests = []
    for rule in rules:
        if isinstance(rule, dict):
            rule = {key: value for key, value in rule.items() if key not in _NOT_A_WAY}
            if rule.keys() in ({"css"}, {"url"}):
                (rule,) = rule.values()
        digests.append(digest(rule))
    return digests


def _listed(rules: Any) -> list[Any]:
    if rules is None:
        return []
    return rules if isinstance(rules, list) else [rules]


def _mixed(first: Any, now: Any) -> Any:
    """A run that went on after an edit has values by both rules, and they can be compared with those of neither."""
    if isinstance(now, dict):
        return {name: _mixed((first or {}).get(name), digest) for name, digest in now.items()}
    return now if first == now else f"{first} {now}"
