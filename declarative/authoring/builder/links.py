"""The actions on how pages are reached and fetched. `node` is the number of the element that was clicked."""

from dataclasses import replace

import yaml

from declarative.authoring.builder import columns, lists, pointing
from declarative.authoring.builder.edit import Edit
from declarative.authoring.infer.lists.next_link import next_candidates
from declarative.authoring.infer.naming import unused
from declarative.authoring.init.paging import NextCheck
from declarative.definition import walk
from declarative.definition.model import Each, LinkRule, Next, PageType, Selection
from declarative.definition.yaml import editing
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.runs.wording.numbers import counted
from rubberneck.errors import UsageError
from rubberneck.web.tree.elements import Element

# The loader passes over this key. It has each page type's `render` while that is switched off.
_SWITCHED_OFF = "x-render-off"
_MOST_RULES = 6
_CLICK_NEXT = "; click one such as “Next”, or the next page's number"
_FAULTS = {
    "next-fails": "leads to a page that cannot be opened",
    "next-other-kind": "leads to another kind of page",
    "next-nothing-new": "leads to no new rows",
    "next-leads-back": "leads back",
    "next-ends-early": "would not lead on from later pages",
}


def next_page(edit: Edit, node: int | None) -> None:
    page_type = edit.page_type
    edit.drop((*edit.at, "next"))
    if node is not None:
        link = pointing.link_at(edit.tab.elements[node], edit.tab.outline)
        selection = _next_selection(edit, page_type, link)
        edit.put((*edit.at, "next"), shortest(keys_of(selection)))


def detail(edit: Edit, node: int | None) -> None:
    """Go on at each row's link, and open the page of this one. Without a `node`, remove the item pages."""
    if node is None:
        _remove_details(edit)
        return
    if not edit.page_type.each:
        # Its link finds the list, and gives the rows a first column.
        if edit.page_type.has_items:
            columns.make_list(edit, node)
        else:
            columns.add(edit, node, link=True)
    if not edit.page_type.each or edit.page_type.details:
        raise UsageError("that is in no row of a list; click a row's link, such as its title")
    item, own = edit.place(edit.tab.elements[node])
    link = pointing.link_at(own, item)
    field = columns.field_at(edit, edit.page_type.each, item, link, as_link=True)
    name, is_rendered = unused("detail", edit.definition.pages), edit.page_type.render
    edit.put((*edit.at, "detail"), keys_of(field.selection) | {"to": name})
    edit.put(("pages", name), {})
    if is_rendered:
        edit.put(("pages", name, "render"), True)
    edit.session.use(edit.definition)
    edit.tab = edit.session.open_details(edit.tab, item.page.links(field.selection, item.node))
    edit.column = ""


def render(edit: Edit, on: bool) -> None:
    """Steps are set aside while it is off."""
    at, aside = (*edit.at, "render"), (_SWITCHED_OFF, edit.tab.type)
    before = edit.text
    edit.claim = None
    if not on:
        rule = edit.written(edit.at).get("render")
        edit.drop(at, keep_comments=isinstance(rule, dict))
        if isinstance(rule, dict):
            edit.put(aside, rule)
        edit.session.before_switch = (edit.text, edit.tab.type, before)
    elif edit.session.before_switch[:2] == (before, edit.tab.type):
        edit.text = edit.session.before_switch[2]
    elif editing.has(before, aside):
        rules = yaml.safe_load(before)[_SWITCHED_OFF]
        edit.drop(aside if len(rules) > 1 else aside[:1])
        edit.put(at, rules[edit.tab.type])
    else:
        edit.put(at, True)


def loss_of_details(edit: Edit) -> str:
    count = sum(len(edit.definition.pages[name].fields) for name in _own_details(edit))
    return "removes the item pages" + (f", with their {counted(count, 'column')}" if count else "")


def _remove_details(edit: Edit) -> None:
    names = _own_details(edit)
    edit.drop((*edit.at, "detail"))
    for name in names:
        edit.drop(("pages", name))


def _own_details(edit: Edit) -> list[str]:
    """The page types that only this one's item pages lead to."""
    pages = edit.definition.pages
    found = [edit.tab.type]
    for name in found:
        for rule in pages[name].details:
            others = [page for page in pages.values() if page.name not in (*found, rule.to)]
            if rule.to not in found and not any(way.to == rule.to for way in walk(tuple(others), LinkRule)):
                found.append(rule.to)
    return found[1:]


def _next_selection(edit: Edit, page_type: PageType, link: Element) -> Selection:
    """Give a rule for the link that passes `init`'s check, which follows it for two more pages."""
    page = edit.tab.outline
    target = set(page.page.links(Selection(), link))
    found = (selection for selection, _ in next_candidates(page, link))
    selections = [selection for selection in found if target and set(page.page.links(selection)) == target]
    if not selections:
        raise UsageError(f"that link would not lead on from later pages{_CLICK_NEXT}")
    followed = [Each(selection=rule.selection) for rule in page_type.follow if rule.selection]
    each = page_type.each or next(iter(followed), None) or lists.main_list(edit.tab)
    if each is None:
        return selections[0]
    check = NextCheck(edit.session.client, page, replace(page_type, each=each))
    trail = check.best(Next(rule=LinkRule(selection=selection)) for selection in selections[:_MOST_RULES])
    assert trail
    if trail.fault:
        fault = _FAULTS.get(trail.fault.id, "does not lead on through the list")
        raise UsageError(f"that link {fault}{_CLICK_NEXT}")
    assert trail.rule.rule.selection
    return trail.rule.rule.selection
