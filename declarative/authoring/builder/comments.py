"""Removes the comments that `init` wrote, once a click has made them untrue. A person's own comments stay."""

import re

from declarative.definition import Definition
from declarative.definition.model import PageType

_DOUBT = re.compile(r"# Doubt: .*\n")
_SUCH_AS = re.compile(r"  # such as .*")
_ONE_ITEM = "  # each page is one item"


def without_untrue(text: str, earlier: str, old: Definition, new: Definition, name: str) -> str:
    """`text` was made of `earlier` by an action on the page type with this name."""
    before, after = old.pages[name], new.pages[name]
    rules, fields = _rules(old, before), _rules(new, after)
    changed = [field for field, rule in rules.items() if fields.get(field) != rule]
    is_reworked = (before.each, before.next, before.render) != (after.each, after.next, after.render)
    is_renamed = list(fields.values()) == list(rules.values())
    known = set(earlier.splitlines(keepends=True))
    lines = []
    for line in text.splitlines(keepends=True):
        if _DOUBT.fullmatch(line):
            named = [field for field in rules if f"'{field}'" in line]
            if any(field in changed for field in named) or (is_reworked and not named):
                continue
        kept = line
        if not is_renamed and (line not in known or line.strip().partition(":")[0] in changed):
            kept = _SUCH_AS.sub("", kept)
        if after.each and line.strip().startswith(f"{name}:"):
            kept = kept.replace(_ONE_ITEM, "")
        lines.append(kept)
    return "".join(lines)


def _rules(definition: Definition, page_type: PageType) -> dict[str, object]:
    written = definition.written["pages"][page_type.name] or {}
    return {**(written.get("page_fields") or {}), **(written.get("fields") or {})}
