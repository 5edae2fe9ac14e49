"""A definition's text while one action changes it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import cache, reduce
from operator import getitem
from typing import Any, Self

import yaml

from declarative.authoring.builder.effects import Claim, Mark, side_effects
from declarative.authoring.builder.session import Session
from declarative.authoring.builder.tab import Tab
from declarative.authoring.infer.region import Region
from declarative.authoring.repair.apply import applied
from declarative.authoring.repair.diagnosis import Diagnosis, each_keys
from declarative.definition import Definition, DefinitionError
from declarative.definition.model import Each, Field, KeyPath, PageType
from declarative.definition.yaml import editing
from declarative.definition.yaml.selections import keys_of
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

_MOST_CHECKED = 6


class Edit:
    """`column` is the one that is selected. Where a click may mean several things, they are left in `choices`.

    An action says in `claim` what it is meant to change; None stands for the whole table. `marks` are what it says
    of single values, and `warnings` what else the person has to agree to, such as "removes the item pages".
    """

    def __init__(self, session: Session, tab: Tab, text: str, column: str, load: Callable[[str], Definition]) -> None:
        self.session = session
        self.tab = tab
        self.text = text
        self.column = column
        self.at = ("pages", tab.type)
        self.choices: list[dict[str, Any]] = []
        self.claim: Claim | None = Claim()
        self.marks: list[Mark] = []
        self.warnings: list[str] = []
        self.original = session.definition
        self._load = cache(lambda edited: self.original if edited == text else load(edited))

    @property
    def definition(self) -> Definition:
        """What the text says now. It raises while the text has mistakes."""
        return self._load(self.text)

    @property
    def page_type(self) -> PageType:
        return self.definition.pages[self.at[1]]

    @property
    def fields(self) -> dict[str, Field]:
        """The columns, which leaves out the hidden fields."""
        every = (*self.page_type.page_fields, *self.page_type.fields)
        return {field.name: field for field in every if not field.hidden}

    @property
    def field(self) -> Field:
        if self.column not in self.fields:
            raise UsageError("choose a column first, by a click on its name")
        return self.fields[self.column]

    @property
    def items(self) -> list[Region]:
        return self.tab.items(self.page_type.each)

    @property
    def tabs(self) -> list[Tab]:
        """The page that was clicked, and the latest of its kind."""
        others = [tab for tab in self.session.tabs_of(self.at[1]) if tab.url != self.tab.url]
        return [self.tab, *others[-_MOST_CHECKED:]]

    def each_of(self, field: Field) -> Each | None:
        return self.page_type.each if field.selection.at[-2:-1] == ("fields",) else None

    def place(self, element: Element) -> tuple[Region, Element]:
        place = self.tab.locate(self.page_type.each, element)
        if place is None:
            raise UsageError("that is in no row of the list; click something that is, such as a title")
        return place

    def mark(self, element: Element, column: str, *, is_included: bool) -> None:
        """Keep what the click says of a value or, without a column, of its row. That may then change."""
        self.marks.append(Mark(self.tab.type, self.tab.url, self.tab.numbers[element], column, is_included))
        if self.claim and (row := self.tab.row_at(self.page_type.each, element)):
            if column:
                self.claim.cells.add((row, column))
            else:
                self.claim.rows.add(row)

    def side_effects(self) -> list[str]:
        if self.claim is None or self.tab.type != self.at[1]:
            return []
        old = self.original.pages[self.at[1]]
        return side_effects(self.tabs, old, self.page_type, self.claim, self.session.marks)

    def fork(self) -> Self:
        """A copy on which to try something."""
        trial = copy(self)
        trial.choices, trial.marks, trial.warnings = [], list(self.marks), list(self.warnings)
        if claim := self.claim:
            trial.claim = Claim(set(claim.rows), set(claim.cells), set(claim.columns), claim.may_add_rows)
        return trial

    def best(self, ways: Iterable[Callable[[Self], object]], failure: str) -> None:
        """Take the first way that changes nothing else, or failing that the first that works. A way may raise."""
        working = []
        for way in ways:
            trial = self.fork()
            with suppress(UsageError, DefinitionError, KeyError, yaml.YAMLError):
                way(trial)
                if not trial.side_effects():
                    working = [trial]
                    break
                working.append(trial)
        if not working:
            raise UsageError(failure)
        vars(self).update(vars(working[0]))

    def written(self, at: KeyPath) -> Any:
        return reduce(getitem, at, dict[Any, Any](self.definition.written))

    def put(self, at: KeyPath, value: Any) -> None:
        self.text = editing.put(self.text, at, value)

    def drop(self, at: KeyPath, *, keep_comments: bool = False) -> None:
        if editing.has(self.text, at):
            self.text = editing.drop(self.text, at, keep_comments=keep_comments)
        if self.original.bases:
            # Null takes away what a base has.
            with suppress(LookupError, TypeError):
                reduce(getitem, at, dict[Any, Any](self.original.written))
                self.put(at, None)

    def drop_entry(self, at: KeyPath) -> None:
        """Remove a key, and its mapping too if that has no other."""
        self.drop(at if len(self.written(at[:-1])) > 1 else at[:-1])

    def set_keys(self, field: Field, keys: dict[str, Any]) -> None:
        """Set these keys of a field. None removes one."""
        at = field.selection.at
        if not isinstance(self.written(at), dict):
            if given(keys):
                self.put(at, keys_of(field.selection) | given(keys))
            return
        for key, value in keys.items():
            if value:
                self.put((*at, key), value)
            else:
                self.drop((*at, key))

    def reselect(self, old: Each | Field, new: Each | Field) -> None:
        before, after = _selection_keys(old), _selection_keys(new)
        if before != after:
            change = Diagnosis(at=old.selection.at, old=before, new=after, message="would do")
            self.text, (result,) = applied(self.text, [change], self._load)
            if not result.new:
                raise UsageError(result.message)

    def mentions(self, name: str) -> int:
        return len(re.findall(rf"(?<!\w){re.escape(name)}(?!\w)", self.text))


def given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def _selection_keys(rule: Each | Field) -> dict[str, Any]:
    return each_keys(rule) if isinstance(rule, Each) else keys_of(rule.selection)
