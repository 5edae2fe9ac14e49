"""Puts repairs into a definition's text, and makes sure that each changes its own selector and no other."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from declarative.authoring.repair.edit import edits, overrides
from declarative.authoring.repair.findings import Finding, each_keys
from declarative.definition import Definition, DefinitionError, walk
from declarative.definition.model import Field, KeyPath, LinkRule
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.definition.yaml.writing import inline

Loader = Callable[[str], Definition]
_SHARED = "it is shared with another key through a YAML anchor or merge"
_TIED = "other keys depend on the way it is written"


def applied(text: str, findings: Sequence[Finding], load: Loader) -> tuple[str, list[Finding]]:
    """The new text, and the findings as they stand: a repair that cannot be written is one no longer."""
    edited = text
    # An `each` goes after its fields, since it decides what a bare selector in them means.
    for finding in sorted((one for one in findings if one.new), key=lambda one: -len(one.at)):
        before, change = _selectors(definition := load(edited)), (edited, finding.at, finding.old, finding.new)
        options = [*edits(*change), *(overrides(*change, definition.written) if definition.bases else ())]
        outcomes = {option: _loaded(option, load) for option in options}
        wanted = before | {finding.at: finding.new}
        if (good := next((option for option, after in outcomes.items() if after == wanted), None)) is None:
            is_shared = "*" in text and "&" in text
            return applied(text, list(_without(findings, finding, _SHARED if is_shared else _TIED)), load)
        edited = good
    return edited, list(findings)


def _without(findings: Sequence[Finding], refused: Finding, why: str) -> Iterator[Finding]:
    dropped = {refused.at}
    for one in findings:
        if one.new and (one is refused or one.needs in dropped):
            dropped.add(one.at)
            cause = why if one is refused else f"it needs the change to {refused.name}"
            yield replace(one, new={}, message=f"{inline(shortest(one.new))} {one.message}, but {cause}")
        else:
            yield one


def _loaded(text: str, load: Loader) -> dict[KeyPath, Any] | None:
    try:
        return _selectors(load(text))
    except DefinitionError:
        return None


def _selectors(definition: Definition) -> dict[KeyPath, Any]:
    found: dict[KeyPath, Any] = {one.selection.at: keys_of(one.selection) for one in walk(definition, Field)}
    for rule in walk(definition, LinkRule):
        found[rule.at] = rule.selection and keys_of(rule.selection)
        found[*rule.at, "submit"] = rule.submit
    for page in definition.pages.values():
        if page.each:
            found[page.each.selection.at] = each_keys(page.each)
        found["pages", page.name, "render"] = page.render
    return found | {("login", "submit"): definition.login and definition.login.submit}
