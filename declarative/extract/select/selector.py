"""From a node to its matches, by a chain of steps with one for each key of the selection."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from re import Match, Pattern
from typing import Any, TypeAlias

from declarative.definition.model import Calc, Field, Selection
from declarative.definition.template import as_text, plain, render
from declarative.extract.document import Document
from declarative.extract.select import jsontext, structured, tables
from declarative.extract.select.arithmetic import calculate
from declarative.extract.select.article import article_part
from declarative.extract.select.describe import describe
from declarative.extract.select.jsonpaths import compile_path
from declarative.extract.select.labels import Label
from declarative.extract.select.lines import lines_of
from declarative.extract.select.nodes import (
    WHOLE,
    JsonText,
    MachineText,
    attribute,
    from_json,
    is_blank,
    link_in,
    spread,
)
from declarative.extract.select.search import Search
from declarative.extract.select.tables import Row
from declarative.extract.select.text import BLOCKS, source_of
from declarative.extract.select.visibility import is_hidden
from declarative.extract.values.errors import BadValue
from rubberneck.web import regexes
from rubberneck.web.tree.elements import Element, enclosing, inherited, is_comment, is_xml, without

Values: TypeAlias = Mapping[str, Any]
# Gives the matches that come of one match of the step before.
Step: TypeAlias = Callable[[Document, Any, Values], Iterable[Any]]
# Compiles a field that stands inside a selection.
StepOf: TypeAlias = Callable[[Field], Step]


class Selector:
    """A compiled selection. With `every`, a regex gives all its matches and an array its elements.

    One that `closes` gives, for rows whose tags are never closed, copies that end where the next begins.
    """

    def __init__(self, selection: Selection, step_of: StepOf, *, every: bool, closes: bool = False) -> None:
        first = _first_steps(selection, step_of)
        last = _last_steps(selection, every)
        verbatim = selection.json is not None
        alternatives = [[step] for field in selection.first for step in _alternative(field, step_of, every, closes)]
        from_item = not (first or alternatives)
        searches = [Search(css, css=True, verbatim=verbatim) for css in selection.css]
        searches += [Search(xpath, css=False, verbatim=verbatim) for xpath in selection.xpath]
        looks = [step for search in searches for step in search.steps(from_item=from_item)]
        finds = [[_closing(step) if closes else step] for step in looks]
        # Each alternative is tried with each query. Where there is none of either, that step is left out.
        fallbacks = product(alternatives or [[]], finds or [[]])
        self._options = [_chain([*first, *alternative, *query, *last]) for alternative, query in fallbacks]
        self._counted = [_counted(selection, option) for option in self._options]

    def options(self, document: Document) -> list[Step]:
        """A chain of steps for each fallback. They are lazy, so a field that wants one value stops at it."""
        return self._counted if document.counting else self._options

    def all(self, document: Document, node: Any, values: Values) -> list[Any]:
        """The matches of the first option that has any."""
        for option in self.options(document):
            matches = list(option(document, node, values))
            if not all(map(is_blank, matches)):
                return matches
        return []


def _first_steps(selection: Selection, step_of: StepOf) -> list[Step]:
    steps: list[Step] = []
    if selection.source is not None:
        steps.append(_source(selection.source, selection, step_of))
    if selection.label is not None:
        steps.append(_label(selection.label))
    if selection.column is not None:
        steps.append(_column(selection.column))
    if selection.structured:
        steps.append(_structured(selection.structured))
    if selection.response_header is not None:
        steps.append(_response_header(selection.response_header))
    if selection.has_value:
        steps.append(_value(selection.value))
    if selection.calc is not None:
        steps.append(_calc(selection.calc))
    if selection.article is not None:
        steps.append(_article(selection.article))
    return steps


def _last_steps(selection: Selection, every: bool) -> list[Step]:
    steps: list[Step] = []
    if selection.visible:
        steps.append(_visible)
    if selection.remove is not None:
        steps.append(_remove(selection.remove))
    if selection.attr is not None:
        steps.append(_attr(selection.attr))
    if selection.lines:
        steps.append(_lines)
    if selection.regex is not None and selection.json is not None:
        steps.append(_regex_and_json(selection.regex, _json(selection.json, selection), selection, every))
    elif selection.regex is not None:
        steps.append(_regex(selection.regex, every, verbatim=False))
    elif selection.json is not None:
        steps.append(_json(selection.json, selection))
    selects_markup = selection.css or selection.xpath or selection.label is not None
    if every and (selection.json is not None or not selects_markup):
        steps.append(_spread)
    return steps


def _spread(document: Document, node: Any, values: Values) -> Iterable[Any]:
    return spread([document.own(node) if node is WHOLE else document.as_read(node)])


def _chain(steps: list[Step]) -> Step:
    if not steps:
        return lambda document, node, values: (document.as_read(node),)
    if len(steps) == 1:
        return steps[0]
    first = steps[0]
    rest = _chain(steps[1:])

    def chained(document: Document, node: Any, values: Values) -> Iterator[Any]:
        for match in first(document, node, values):
            yield from rest(document, match, values)

    return chained


def _closing(step: Step) -> Step:
    def closing(document: Document, node: Any, values: Values) -> Iterable[Any]:
        rows = list(step(document, node, values))
        if not rows or not isinstance(rows[0], Element):
            return rows
        if node is WHOLE:
            return document.closer.closed(rows).values() or rows
        return document.closer.closed(rows, document.element(node), closing).values() or rows

    return closing


def _counted(selection: Selection, step: Step) -> Step:
    def counted(document: Document, node: Any, values: Values) -> Iterable[Any]:
        matches = list(step(document, node, values))
        document.matches[selection.at] = document.matches.get(selection.at, 0) + len(matches)
        return matches

    return counted


def _alternative(field: Field, step_of: StepOf, every: bool, closes: bool) -> list[Step]:
    """Compile an entry of `first`. If it only selects, it gives elements, whose addresses or markup can be read."""
    if field != Field(name=field.name, selection=field.selection):
        return [step_of(replace(field, many=True) if every and field.join is None else field)]
    selector = Selector(field.selection, step_of, every=every, closes=closes)
    return [partial(_option, selector, index) for index in range(len(selector._options))]


def _option(selector: Selector, index: int, document: Document, node: Any, values: Values) -> Iterable[Any]:
    return selector.options(document)[index](document, node, values)


def _source(source: Selection, selection: Selection, step_of: StepOf) -> Step:
    if selection.source_transforms:
        return step_of(Field(name="from", selection=source, transforms=selection.source_transforms, many=True))
    wants_markup = bool(selection.css or selection.xpath or selection.label is not None)
    # JMESPath can take an array whole; every other step takes its elements.
    wants_arrays = selection.json is not None and not wants_markup and selection.regex is None
    selector = Selector(source, step_of, every=not wants_arrays or source.json is None)

    def step(document: Document, node: Any, values: Values) -> Iterator[Any]:
        for match in selector.all(document, node, values):
            yield match.text if wants_markup and _holds_markup(document, match) else match

    return step


def _holds_markup(document: Document, match: Any) -> bool:
    """Whether a match has HTML as its text, as a feed's description, a comment or a template in a script has."""
    if not isinstance(match, Element) or len(match) or "<" not in (match.text or ""):
        return False
    return match.tag in ("script", "textarea") or is_comment(match) or is_xml(match)


def _label(text: str) -> Step:
    label = Label(text)

    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        element = document.element(node)
        return () if element is None else label.values(element)

    return step


def _column(column: str | int) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        rows = _rows_at(document, node, needs_header=isinstance(column, str))
        cells = [row.cell(column) for row in rows]
        return [cell for cell in cells if cell is not None]

    return step


def _rows_at(document: Document, node: Any, *, needs_header: bool) -> list[Row]:
    """The row that the node is or is in; else those of the tables inside it."""
    if type(node) is Row:
        return [node]
    if node is WHOLE and document.format.shape == "rows":
        return document.rows()

    def rows_of(table: Element) -> dict[Element | None, Row]:
        key = ("table", table, needs_header)
        if key not in document.memo:
            document.memo[key] = {row.element: row for row in tables.table_rows(table, needs_header=needs_header)}
        rows: dict[Element | None, Row] = document.memo[key]
        return rows

    if (element := document.element(node)) is None:
        return []
    own = None if element.tag == "table" else element if element.tag == "tr" else enclosing(element, "tr")
    if own is not None and (table := enclosing(own, "table")) is not None:
        return [row] if (row := rows_of(table).get(own)) else []
    return [row for table in tables.tables_in(element) for row in rows_of(table).values()]


def _structured(types: tuple[str, ...]) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        element = document.element(node)
        return () if element is None else structured.objects(document, element, types)

    return step


def _response_header(name: str) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        value = document.response.headers.get(name)
        return () if value is None else (MachineText(value),)

    return step


def _value(templated: Any) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        value = plain(render(templated, document.placeholders(values)))
        return () if value is None else (value,)

    return step


def _calc(calc: Calc) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        try:
            result = calculate(calc, document.placeholders(values))
        except BadValue as error:
            document.note(
                "unreadable", f"'{calc.text}' has a value that is not a number", error.args[0], id="calc-not-a-number"
            )
            return ()
        return () if result is None else (result,)

    return step


def _article(part: str) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        element = document.element(node)
        return () if element is None else article_part(document, element, part)

    return step


def _lines(document: Document, node: Any, values: Values) -> Iterable[Any]:
    if node is WHOLE and document.format.shape == "text":
        # Spaces are kept, since they make the columns of such a file.
        yield from filter(str.strip, document.own(node).split("\n"))
        return
    for value in spread([document.own(node)]):
        yield from lines_of(value if isinstance(value, Element) else as_text(value))


def _visible(document: Document, node: Any, values: Values) -> Iterable[Any]:
    element = document.own(node)
    if not isinstance(element, Element):
        return (node,)
    if inherited(element, document.memo.setdefault(_visible, {}), lambda inner, above: above or is_hidden(inner)):
        return ()
    return (without(element, [inner for inner in element.iter("*") if is_hidden(inner)], BLOCKS),)


def _remove(css: str) -> Step:
    unwanted = Search(css, css=True).everywhere

    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        element = document.element(node)
        return (node if element is None else without(element, unwanted(document, element, values), BLOCKS),)

    return step


def _attr(name: str) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        element = document.own(node)
        value = attribute(element, name) if isinstance(element, Element) else None
        return () if value is None else (link_in(element, MachineText(value.strip())),)

    return step


def _regex(pattern: Pattern[str], every: bool, *, verbatim: bool) -> Step:
    def step(document: Document, node: Any, values: Values) -> Iterator[Any]:
        if node is WHOLE and (verbatim or document.format.shape == "json"):
            node = document.response.text
        elif verbatim and isinstance(node, Element):
            node = source_of(node)
        for value in spread([document.plain(node)]):
            kind = MachineText if isinstance(value, MachineText) or not isinstance(value, str) else str
            for match in regexes.matches(pattern, as_text(value), until=lambda found: not every and _kept(found)):
                yield kind(_kept(match).strip())

    return step


def _regex_and_json(pattern: Pattern[str], json: Step, selection: Selection, every: bool) -> Step:
    """In JSON, the regex reads what `json` finds. In any other text, it cuts out the JSON."""
    cutting = _chain([_regex(pattern, every, verbatim=True), json])
    reading = _chain([json, _regex(pattern, every, verbatim=False)])

    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        is_json = selection.source is None and (document.is_json() if node is WHOLE else isinstance(node, dict | list))
        chain = reading if is_json else cutting
        return chain(document, node, values)

    return step


def _kept(match: Match[str]) -> str:
    """The first group that took part, as in `(a)|(b)`, or the whole match if the regex has no group."""
    groups = match.groups()
    return next((group for group in groups if group is not None), "" if groups else match[0])


def _json(expression: str, selection: Selection) -> Step:
    # OpenGraph's keys have no prefix here, but people know them with it.
    search = compile_path(expression.replace('"og:', '"') if selection.structured else expression)
    where = describe(selection)

    def step(document: Document, node: Any, values: Values) -> Iterable[Any]:
        try:
            data = node if type(node) is dict else _data(document, node)
            found = search(str(data) if isinstance(data, str) else data)
        except jsontext.BadJson:
            document.note(
                "unreadable",
                f"the text for '{where}' is not readable as JSON",
                document.plain(node),
                id="unreadable-json",
            )
        except BadValue:
            document.note(
                "unreadable", f"the JSON for '{where}' has a value of the wrong type", data, id="json-wrong-type"
            )
        else:
            return () if found is None else (from_json(found),)
        return ()

    return step


def _data(document: Document, node: Any) -> Any:
    if node is WHOLE:
        return document.json()
    node = document.own(node)
    if isinstance(node, Element):
        node = source_of(node)
    if not isinstance(node, str):
        return node
    if type(node) is JsonText:
        return jsontext.unpack(node)
    key = ("json", node)
    if key not in document.memo:
        document.memo[key] = jsontext.parse_text(node) if node.strip() else None
    return document.memo[key]
