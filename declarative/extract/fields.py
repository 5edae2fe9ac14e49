"""From matches to a field's value, and from fields to a record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias
from zoneinfo import ZoneInfo

from declarative.definition.model import Field, KeyPath, Selection, is_hidden_name
from declarative.definition.template import as_text
from declarative.extract.document import Document
from declarative.extract.select.jsontext import json_safe
from declarative.extract.select.nodes import MachineText, is_blank, spread
from declarative.extract.select.selector import Selector, Step, Values
from declarative.extract.select.text import text_of
from declarative.extract.values.conditions import is_met
from declarative.extract.values.converters import TRUTHS, TYPES, Download, Options
from declarative.extract.values.dates import Calendar
from declarative.extract.values.errors import BadValue
from declarative.extract.values.numbers import decimal_mark_of
from declarative.extract.values.orders import DayOrders
from declarative.extract.values.transforms import Functions, compile_transform
from rubberneck.web.regexes import TooSlow
from rubberneck.web.sheets.cells import NumberCell
from rubberneck.web.tree.elements import Element

Files: TypeAlias = list[tuple[KeyPath, str]]
_CONTAINERS = (list, dict)


@dataclass(slots=True)
class Record:
    """One item. Each of `files` is a URL, with the place in `values` at which its saved path goes.

    `unreadable` names the fields that found something which they could not read.
    """

    values: dict[str, Any]
    node: Any
    files: Files
    empty: bool
    unreadable: tuple[str, ...] = ()

    def for_conditions(self) -> dict[str, Any]:
        """The values as conditions see them. A file is not saved yet, so its URL stands in."""
        return self.values | {str(place[0]): url for place, url in self.files if len(place) == 1}


@dataclass(frozen=True, slots=True)
class Defaults:
    """What the definition says for all its fields."""

    locale: str | None
    timezone: str | None
    functions: Functions

    def step(self, field: Field) -> Step:
        """Compile a field that stands inside a selection. The step gives its value, or each of its values."""
        reader = FieldReader(field, self)

        def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
            value = reader.read(document, node, values)[0]
            found = (value or []) if field.many else [value]
            return [entry for entry in found if entry is not None]

        return step


class _Nested(dict[str, Any]):
    """A nested object, with the files that it waits for."""

    files: Files


class FieldReader:
    """A compiled field. It keeps no state, so any thread may use it."""

    def __init__(self, field: Field, defaults: Defaults) -> None:
        self.field = field
        self._every = field.many or field.join is not None
        self._exists = field.type == "exists"
        self._joins_moments = field.join is not None and field.type in ("date", "datetime")
        self._learns_order = field.type in ("date", "datetime") and not (
            field.locale or defaults.locale or field.date_format
        )
        self._selector = Selector(field.selection, defaults.step, every=self._every, closes=self._every)
        self._type = TYPES[None if self._exists else field.type]
        self._changes = [compile_transform(transform, defaults.functions) for transform in field.transforms]
        self._source = self._text_to_change if self._changes else self._type.source
        self._nested: RecordReader | None = None
        if field.fields:
            self._nested = RecordReader([FieldReader(inner, defaults) for inner in field.fields])
        self._keeps_text = field.type is None and not (field.transforms or field.fields)
        locale = field.locale or defaults.locale
        zone = field.timezone or defaults.timezone
        calendar = Calendar(field.date_format, locale, ZoneInfo(zone) if zone else None, field.year)
        self._options = Options(decimal_mark_of(locale) if locale else None, calendar)
        self._machine_options = Options(decimal_mark_of(field.locale) if field.locale else None, calendar)
        # Whether its value comes from the page, and so shows that there is an item.
        self.selects: bool = not _is_constant(field.selection) and (
            self._nested is None or self._nested.selects or field.selection != Selection(at=field.selection.at)
        )
        self.may_hold_files = self._nested is not None or field.type in ("file", "image")

    def read(self, document: Document, node: Any, values: Values) -> tuple[Any, bool]:
        """The value, and whether anything was found: a default was not."""
        try:
            if self.field.when and not is_met(self.field.when, document, values):
                value: Any = [] if self.field.many else None
            elif self._exists:
                found = self._any_match(document, node, values)
                return found, found
            else:
                value = self._all(document, node, values) if self._every else self._first(document, node, values)
        except TooSlow as error:
            raise error.of(self.field.name) from None
        if value or not (value is None or isinstance(value, _CONTAINERS)):
            return value, not self.field.many or value.count(None) < len(value)
        if self.field.default is not None and (value is None or self._every):
            return json_safe(self.field.default), False
        return value, False

    def holds(self, document: Document, node: Any, values: Values, counts: Callable[[Any], bool]) -> bool:
        """Whether the field matches an element, or gives a value that `counts`."""
        field = self.field
        if field.type is None and not (field.transforms or field.fields or field.when):
            matches = (match for option in self._selector.options(document) for match in option(document, node, values))
            return any(isinstance(match, Element) or counts(document.plain(match)) for match in matches)
        return counts(self.read(document, node, values)[0])

    def _any_match(self, document: Document, node: Any, values: Values) -> bool:
        # An XPath test that fails, and a JMESPath filter that nothing passes, have matched nothing.
        nothing: Any = False if self.field.selection.xpath and self.field.selection.json is None else None
        for option in self._selector.options(document):
            for match in option(document, node, values):
                if match is not nothing and match != [] and (not self._changes or self._read(document, match, values)):
                    return True
        return False

    def _first(self, document: Document, node: Any, values: Values) -> Any:
        notes = document.notes
        start = len(notes)
        hollow = None
        for option in self._selector.options(document):
            for match in option(document, node, values):
                passed_over = len(notes)
                for value in self._read(document, match, values):
                    if not value and isinstance(value, _CONTAINERS):
                        hollow = value
                    elif value is not None:
                        # Matches that gave way to this one have cost nothing.
                        del notes[start:passed_over]
                        return value
        if self._nested is None:
            del notes[start + 1 :]
        return hollow

    def _all(self, document: Document, node: Any, values: Values) -> Any:
        found: list[Any] = []
        for option in self._selector.options(document):
            read = [value for match in option(document, node, values) for value in self._read(document, match, values)]
            if self._joins_moments:
                texts = self._options.calendar.whole_moments(read, self.field.join or "", document.fetched_at)
                read = [self._converted(document, text, self._options) for text in texts]
            if read.count(None) < len(read):
                found = read
                break
            found = found or read
        if self.field.join is None:
            return found
        return self.field.join.join(as_text(value) for value in found if value is not None) or None

    def _read(self, document: Document, match: Any, values: Values) -> list[Any]:
        """The values of one match: none if it is empty, and None for one that is unreadable."""
        if self._keeps_text and isinstance(match, str):
            return [] if is_blank(match) else [json_safe(match)]
        if self._nested is not None and not self._changes:
            return self._objects(self._nested, document, [match], values)
        if not isinstance(match, Element):
            match = document.own(match)
        if not isinstance(match, Element):
            return [] if is_blank(match) else self._changed(document, match, values)
        try:
            text = self._source(match)
        except BadValue as error:
            return [self._unreadable(document, error, text_of(match))]
        if not text:
            return []
        if self._changes or type(text) is not str:
            return self._changed(document, text, values)
        # Most fields end here. Text from a tree needs no cleaning to be JSON.
        return [text if self.field.type is None else self._convert(document, text, self._options)]

    def _changed(self, document: Document, value: Any, values: Values) -> list[Any]:
        options = self._machine_options if isinstance(value, MachineText | list) else self._options
        if type(value) is NumberCell:
            options = Options(".", options.calendar)
        changed = [value]
        for change in self._changes:
            results = (new for old in changed for new in change(old, document, values))
            changed = [new for new in results if not is_blank(new)]
        if self._nested is not None:
            return self._objects(self._nested, document, changed, values)
        # Under `many`, the selection's own array was spread already.
        if not self._type.takes_arrays or (self._every and self._changes):
            changed = [entry for entry in spread(changed) if not is_blank(entry)]
        return [self._convert(document, entry, options) for entry in changed]

    def _text_to_change(self, element: Element) -> str:
        """Transforms work on an element's text, unless they can only mean its address or its markup."""
        if self.field.transforms[0].name == "query_param":
            return TYPES["url"].source(element)
        return (self.field.type not in ("html", "markdown") and text_of(element)) or self._type.source(element)

    def _convert(self, document: Document, value: Any, options: Options) -> Any:
        # A date may need the next match, which holds its time.
        return value if self._joins_moments else self._converted(document, value, options)

    def _converted(self, document: Document, value: Any, options: Options) -> Any:
        if self._learns_order and isinstance(value, str) and (order := DayOrders.of(document).order_for(self, value)):
            options = replace(options, calendar=replace(options.calendar, order=order))
        try:
            return self._type.convert(value, options, document)
        except BadValue as error:
            return self._unreadable(document, error, value)
        except RecursionError:
            return self._unreadable(document, BadValue("it is nested too deeply"), "")

    def _unreadable(self, document: Document, error: BadValue, value: Any) -> Any:
        reason = f"'{self.field.name}' is not readable as {self.field.type or 'JSON'}"
        document.unreadable.add(self.field.name)
        document.note(
            "unreadable",
            f"{reason} ({error})" if error.args else reason,
            value,
            id="unreadable-value",
            field=self.field.name,
        )
        return None

    def _objects(self, nested: "RecordReader", document: Document, nodes: Iterable[Any], values: Values) -> list[Any]:
        objects = []
        for match in nodes:
            # An array of objects is several; one such as [59.9, 10.7] is read by position.
            is_several = isinstance(match, list) and all(isinstance(entry, dict) for entry in match)
            parts = match if is_several else [match]
            for node in parts:
                record, missing = nested.read(document, node, values)
                if record.empty:
                    continue
                if missing is not None:
                    document.note(
                        "dropped",
                        f"a part of '{self.field.name}' lacks the required field '{missing}'",
                        id="part-lacks-required",
                        field=self.field.name,
                    )
                    continue
                shown = _Nested((name, value) for name, value in record.values.items() if not is_hidden_name(name))
                shown.files = [(place, url) for place, url in record.files if place[0] in shown]
                objects.append(shown)
                if not self._every:
                    return objects
        return objects


class RecordReader:
    def __init__(self, readers: list[FieldReader]) -> None:
        self.readers = readers
        # Where nothing else is asked of the page, a false `exists` is the answer and not a sign of no item.
        self.selects: bool = any(reader.selects and reader.field.type != "exists" for reader in readers)

    def read(self, document: Document, node: Any, values: Values) -> tuple[Record, str | None]:
        """The record, and the name of the first required field that it lacks."""
        record = Record({}, node, [], self.selects or not self.readers)
        known = dict(values)
        missing = None
        notes = document.notes
        for reader in self.readers:
            field = reader.field
            noted = len(notes)
            value, found = reader.read(document, node, known)
            if len(notes) > noted:
                for note in notes[noted:]:
                    if note.kind == "unreadable":
                        record.unreadable += (field.name, note.field or field.name)
            if found:
                if reader.selects:
                    record.empty = False
                if reader.may_hold_files:
                    value = set_files_aside(value, (field.name,), record.files)
            elif field.required and missing is None and field.default is None:
                missing = field.name
            record.values[field.name] = known[field.name] = value
        return record, missing


def set_files_aside(value: Any, place: KeyPath, files: Files) -> Any:
    """The value as plain JSON, with None for each file, which is added to `files`."""
    if isinstance(value, Download):
        files.append((place, str(value)))
        return None
    if isinstance(value, _Nested):
        files += [((*place, *inner), url) for inner, url in value.files]
        return dict(value)
    if isinstance(value, list):
        return [set_files_aside(inner, (*place, index), files) for index, inner in enumerate(value)]
    return value


def _is_constant(selection: Selection) -> bool:
    if selection.first:
        return all(_is_constant(field.selection) for field in selection.first)
    return (
        selection.has_value
        or selection.calc is not None
        or (selection.source is not None and _is_constant(selection.source))
    )


def is_something(value: Any) -> bool:
    return bool(value) and not is_blank(value)


def is_true(value: Any) -> bool:
    if isinstance(value, str):
        return not is_blank(value) and TRUTHS.get(value.strip().lower(), True)
    return bool(value)
