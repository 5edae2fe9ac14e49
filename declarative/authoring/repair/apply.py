"""Puts repairs into a definition's text, and makes sure that each changes its own selector and no other."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from declarative.authoring.repair.diagnosis import Diagnosis, each_keys
from declarative.authoring.repair.edit import edits, overrides
from declarative.definition import Definition, DefinitionError, walk
from declarative.definition.model import Field, KeyPath, LinkRule
from declarative.definition.yaml.selections import keys_of

Loader = Callable[[str], Definition]
_SHARED = "it is shared with another key through a YAML anchor or merge"
_TIED = "other keys depend on the way it is written"


def applied(text: str, diagnoses: Sequence[Diagnosis], load: Loader) -> tuple[str, list[Diagnosis]]:
    """Give the new text, and the diagnoses as they stand: a repair that cannot be written is one no longer."""
    edited = text
    # An `each` goes after its fields, since it decides what a bare selector in them means.
    repairs = [diagnosis for diagnosis in diagnoses if diagnosis.new]
    for repair in sorted(repairs, key=lambda repair: -len(repair.at)):
        definition = load(edited)
        change = (edited, repair.at, repair.old, repair.new)
        options = list(edits(*change))
        if definition.bases:
            options += overrides(*change, definition.written)
        wanted = _selectors(definition) | {repair.at: repair.new}
        good = next((option for option in options if _loaded(option, load) == wanted), None)
        if good is None:
            is_shared = "*" in text and "&" in text
            return applied(text, list(_without(diagnoses, repair, _SHARED if is_shared else _TIED)), load)
        edited = good
    return edited, list(diagnoses)


def _without(diagnoses: Sequence[Diagnosis], refused: Diagnosis, why: str) -> Iterator[Diagnosis]:
    dropped = {refused.at}
    for diagnosis in diagnoses:
        if diagnosis.new and (diagnosis is refused or diagnosis.needs in dropped):
            dropped.add(diagnosis.at)
            cause = why if diagnosis is refused else f"it needs the change to {refused.name}"
            yield diagnosis.withdrawn(f"but {cause}")
        else:
            yield diagnosis


def _loaded(text: str, load: Loader) -> dict[KeyPath, Any] | None:
    try:
        return _selectors(load(text))
    except DefinitionError:
        return None


def _selectors(definition: Definition) -> dict[KeyPath, Any]:
    found: dict[KeyPath, Any] = {field.selection.at: keys_of(field.selection) for field in walk(definition, Field)}
    for rule in walk(definition, LinkRule):
        found[rule.at] = rule.selection and keys_of(rule.selection)
        found[*rule.at, "submit"] = rule.submit
    for page in definition.pages.values():
        if page.each:
            found[page.each.selection.at] = each_keys(page.each)
        found["pages", page.name, "render"] = page.render
    return found | {("login", "submit"): definition.login and definition.login.submit}
