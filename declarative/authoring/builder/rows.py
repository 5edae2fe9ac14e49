"""The actions that include or leave out a row or a value. `node` is the number of the element that was clicked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from declarative.authoring.builder import columns, links, lists, pointing
from declarative.authoring.builder.edit import Edit, given
from declarative.authoring.builder.effects import Claim, is_empty
from declarative.authoring.infer import regexes
from declarative.authoring.infer.naming import unused
from declarative.authoring.infer.region import Region
from declarative.definition.model import Condition, Each, Field, KeyPath, Selection
from declarative.definition.template import as_text
from declarative.definition.yaml import editing
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.runs.wording.numbers import counted
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

_BY_HAND = ", so nothing was changed; edit the definition instead"
_LONGEST_KEY = 300
# What is said of a list goes with it.
_OF_THE_LIST = ("page_fields", "fields", "each", "where", "unique", "expand", "total", "next")
_ANY_ROWS = (
    Field(name="link", selection=Selection(css=("a",), attr="href")),
    Field(name="text", selection=Selection(xpath=(".",))),
)


def include(edit: Edit, node: int) -> None:
    """Take in the element's row if that is missing, and the element as the value of the selected column."""
    element = edit.tab.elements[node]
    field = edit.fields.get(edit.column)
    if field and not edit.each_of(field):
        edit.claim = Claim(columns={field.name}, may_add_rows=True)
        edit.reselect(field, columns.field_at(edit, None, edit.tab.outline, element, as_link=field.type == "url"))
        return
    was_missed = not is_in_a_row(edit, element)
    if was_missed:
        _include_row(edit, element)
    if not field:
        return
    # In a row that was missed, the click may have been on another column's value.
    is_read = any(_reads(edit, other, element) for other in edit.fields.values())
    if not (was_missed and (is_read or not is_empty(cell_at(edit, element)))):
        edit.mark(element, field.name, is_included=True)
        failure = f"no rule was found that gives this value along with the others{_BY_HAND}"
        edit.best((partial(_include_value, element=element, way=way) for way in _wider(edit, element)), failure)


def exclude(edit: Edit, node: int, row: bool = False, way: str = "") -> None:
    """Leave out a value, or its whole row. `way` is one of the `wider_ways`; without it, nothing else is to go."""
    element = edit.tab.elements[node]
    field = edit.field
    is_one_of_many = not row and (field.many or field.join is not None)
    before = cell_at(edit, element)
    edit.mark(element, "" if row else field.name, is_included=False)

    def attempt(trial: Edit, change: Callable[[Edit], None]) -> None:
        change(trial)
        if row:
            is_gone = not is_in_a_row(trial, element)
        elif is_one_of_many:
            is_gone = not _reads(trial, trial.field, element) and cell_at(trial, element) != before
        else:
            is_gone = is_empty(cell_at(trial, element))
        if not is_gone:
            raise UsageError("it is still there")
        if way and 2 * len(trial.tab.rows(trial.page_type)) < len(edit.tab.rows(edit.page_type)):
            raise UsageError("what most rows have does not set this one apart")

    changes: list[Callable[[Edit], None]]
    if way:
        old, new = wider_ways(edit, element, row=row)[way]
        changes = [lambda trial: trial.reselect(old, new)]
    elif is_one_of_many:
        narrower = pointing.without(field, edit.tab.lit(field, element, edit.each_of(field)))
        changes = [partial(Edit.reselect, old=field, new=new) for new in narrower]
    else:
        at = (*edit.at, "where") if row else (*field.selection.at, "when")
        changes = [partial(_exclude_by, key=key, value=value, at=at) for key, value in _keys(edit, element)]
    failure = f"nothing was found that tells this one from the others{_BY_HAND}"
    edit.best((partial(attempt, change=change) for change in changes), failure)


def wider_ways(edit: Edit, element: Element, *, row: bool) -> dict[str, tuple[Each | Field, Each | Field]]:
    """The ways to leave out its like too, each under the words for it. Only the person knows why it is wrong."""
    each, field = edit.page_type.each, edit.field
    assert each
    ways: dict[str, tuple[Each | Field, Each | Field]] = {}
    if not row:
        wrong = edit.tab.lit(field, element, each)
        for words, selection in pointing.exclusions(field.selection, wrong, edit.tab.read_elements(each, field)):
            ways[f"Leave out the values {words}"] = (field, replace(field, selection=selection))
    # Left out of `each`, a run of siblings would become a part of the row before it.
    elif not (each.siblings or each.table):
        others = [item.root for item in edit.items]
        for words, selection in pointing.exclusions(each.selection, edit.place(element)[0].root, others):
            ways[f"Leave out the rows {words}"] = (each, replace(each, selection=selection))
    return ways


def narrow(edit: Edit, node: int) -> None:
    """Of several lists with the same rows, keep the one that has this element."""
    each = edit.page_type.each
    own = each and lists.own_list(edit.tab, each, edit.tab.elements[node])
    if not (each and own):
        raise UsageError("the rows are in one list")
    before = len(edit.tab.rows(edit.page_type))
    edit.reselect(each, own)
    # This overrules what earlier clicks have included in the other lists.
    edit.claim = None
    edit.warnings.append(f"removes {counted(before - len(edit.tab.rows(edit.page_type)), 'row')}")


def relist(edit: Edit, node: int) -> None:
    clear(edit)
    columns.add(edit, node)


def clear(edit: Edit) -> None:
    """Remove the list and its columns, so that the next click chooses the list anew."""
    if edit.page_type.details:
        edit.warnings.append(links.loss_of_details(edit))
        links.detail(edit, None)
    for key in _OF_THE_LIST:
        edit.drop((*edit.at, key))
    edit.claim = None
    edit.column = ""


def is_in_a_row(edit: Edit, element: Element) -> bool:
    return edit.tab.row_at(edit.page_type.each, element) in edit.tab.rows(edit.page_type)


def cell_at(edit: Edit, element: Element) -> object:
    """The selected column's value in the element's row."""
    row = edit.tab.row_at(edit.page_type.each, element)
    return edit.tab.rows(edit.page_type).get(row, {}).get(edit.column) if row else None


def _reads(edit: Edit, field: Field, element: Element) -> bool:
    return edit.tab.lit(field, element, edit.each_of(field)) is not None


def _include_row(edit: Edit, element: Element) -> None:
    each = edit.page_type.each
    fields = [field for field in edit.fields.values() if edit.each_of(field)]
    if not (each and fields):
        raise UsageError("there is no list yet; click a value to begin one")
    if not edit.tab.locate(each, element):
        wider = (replace(each, selection=selection) for selection in pointing.readmissions(each.selection))
        new = next((candidate for candidate in wider if edit.tab.locate(candidate, element)), None)
        field = edit.fields.get(edit.column, fields[0])
        new = new or pointing.with_row(edit.tab.outline, each, field, element, edit.items)
        if not edit.tab.locate(new, element):
            raise UsageError("that is too unlike the rows of the list to be one; add it as a column instead")
        edit.reselect(each, new)
    _readmit(edit, edit.place(element)[0], edit.page_type.where, (*edit.at, "where"))
    edit.mark(element, "", is_included=True)
    # A row in which no column finds anything is none, until the selected column has taken this value.
    if not is_in_a_row(edit, element) and (edit.page_type.where or edit.column not in edit.fields):
        raise UsageError("no column has a value in that row, or a rule such as `where` leaves it out")


def _wider(edit: Edit, element: Element) -> Iterator[Field]:
    field = edit.field
    yield field
    yield from (replace(field, selection=selection) for selection in pointing.readmissions(field.selection))
    yield pointing.with_value(field, *edit.place(element), edit.items)


def _include_value(edit: Edit, element: Element, way: Field) -> None:
    edit.reselect(edit.field, way)
    _readmit(edit, edit.place(element)[0], edit.field.when, (*edit.field.selection.at, "when"))
    is_address = edit.field.type in ("url", "image", "file")
    if is_empty(cell_at(edit, element)) or not (is_address or edit.tab.is_read_at(edit.field, element, edit.page_type)):
        raise UsageError("it is still missing")


def _keys(edit: Edit, element: Element) -> list[tuple[Field, str]]:
    """The fields that tell the element's row from the others, each with its value there.

    A plain link comes first, since it is the least likely to be another row's on a page that is not open.
    """
    item = edit.place(element)[0]
    found = []
    for field in (*(field for field in edit.fields.values() if edit.each_of(field)), *_ANY_ROWS):
        is_link = field.type == "url" and not field.selection.attr
        key = Field(name=field.name, selection=replace(field.selection, attr="href") if is_link else field.selection)
        value = item.read(key)
        if isinstance(value, str) and len(value) < _LONGEST_KEY and edit.session.secrets.mask(value) == value:
            sharing = sum(other.read(key) == value for other in edit.items)
            is_plain_link = key.selection.attr == "href" and "?" not in value
            found.append(((sharing, not is_plain_link, field.type not in (None, "text")), key, value))
    return [(key, value) for _, key, value in sorted(found, key=lambda entry: entry[0])[:3]]


def _exclude_by(edit: Edit, key: Field, value: str, at: KeyPath) -> None:
    """The test is put to a hidden field, so that any column can still be renamed, retyped or removed."""
    fields = edit.page_type.fields
    keys = keys_of(key.selection)
    name = next((other.name for other in fields if other.hidden and keys_of(other.selection) == keys), None)
    if name is None:
        name = unused(f"_{key.name}", [other.name for other in fields])
        edit.text = editing.replace_keys(edit.text, (*edit.at, "fields"), {}, {name: shortest(keys)})
    conditions = edit.page_type.where if at[-1] == "where" else edit.field.when
    known = [pattern.pattern for test in conditions if test.field == name for pattern in test.exclude]
    patterns = [*known, f"^{regexes.literal(value)}$"]
    if at[-1] == "when" and not conditions:
        edit.set_keys(edit.field, {"when": {name: {"exclude": patterns}}})
    else:
        edit.put((*at, name, "exclude"), patterns)


def _readmit(edit: Edit, item: Region, conditions: Sequence[Condition], at: KeyPath) -> None:
    """Take this item's value out of each `exclude` at `at`, and remove what is then left over."""
    fields = {field.name: field for field in edit.page_type.fields}
    for test in conditions:
        value = item.read(fields[test.field]) if test.field in fields else None
        patterns = [pattern.pattern for pattern in test.exclude]
        kept = [pattern for pattern in patterns if pattern != f"^{regexes.literal(as_text(value))}$"]
        if kept == patterns:
            continue
        if kept:
            edit.put((*at, test.field, "exclude"), kept)
        elif len(given(edit.written((*at, test.field)))) > 1:
            edit.drop((*at, test.field, "exclude"))
        else:
            edit.drop_entry((*at, test.field))
        if fields[test.field].hidden and edit.mentions(test.field) == 1:
            edit.drop_entry(fields[test.field].selection.at)
