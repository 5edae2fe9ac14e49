"""The pages that a list's items link to."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from declarative.authoring.infer.examples.listing import sample
from declarative.authoring.infer.fit import fitted, value_at
from declarative.authoring.infer.lists.columns import links_of
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.locations import fold, whole_locations
from declarative.authoring.infer.naming import unused
from declarative.authoring.infer.region import Region
from declarative.authoring.infer.suggest import thing_type
from declarative.definition.model import Field, LinkRule, PageType, Selection
from declarative.definition.template import as_text

# Fetches the page at an address, and gives None if it cannot be had. Inference itself makes no request.
Opener = Callable[[str], Outline | None]

_OPENED = 3
_LINK = Field(name="url", selection=Selection(), type="url")


def detail_rules(items: Sequence[Region], fields: Sequence[Field]) -> list[LinkRule]:
    """One for each link that the items have, with the likeliest to be their own first."""
    items = [items[0], *sample(items[1:])]
    found = [field.selection for field in fields if field.type == "url" and "image" not in field.name]
    if items[0].is_markup:
        texts = ((item, as_text(item.read(fields[0]) or "")) for item in items)
        title = {item: at for item, text in texts if text for at in whole_locations(item, text)[:1]}
        for cells in links_of(items, title)[:_OPENED]:
            wanted = {item: value_at(item, cell, _LINK) for item, cell in cells.items()}
            found += [one.selection for one in [fitted(_LINK, cells, wanted, is_new=True)] if one]
    else:
        found += [one.selection for one in fields if one.name in ("url", "link", "href")]
    by_link = {tuple(items[0].page.links(one, items[0].node)[:1]): one for one in reversed(found)}
    return [LinkRule(selection=one, to="detail") for one in found if one in by_link.values()]


def opened(rule: LinkRule, items: Sequence[Region], open_link: Opener, most: int = _OPENED) -> list[Outline]:
    return [page for link in _links(rule, items)[:most] if (page := open_link(link))]


def with_detail(page_type: PageType, rule: LinkRule, fields: Sequence[Field]) -> list[PageType]:
    return [replace(page_type, detail=rule), PageType(name=rule.to, fields=tuple(fields), render=page_type.render)]


def with_details(page_type: PageType, page: Outline, open_link: Opener) -> list[PageType] | None:
    """The list's type and its items', with what their pages add. None if they have no link, or add nothing."""
    items = page.items(page_type.each) if page_type.each else []
    for rule in detail_rules(items, page_type.fields)[:1] if items else ():
        owners = {link: item for item in reversed(items) for link in _links(rule, [item])}
        details = {found: owners[link] for link in _links(rule, items)[:_OPENED] if (found := open_link(link))}
        names = [field.name for field in (*page_type.page_fields, *page_type.fields)]
        fields = []
        for field in thing.fields if details and (thing := thing_type(list(details))) else ():
            if not _is_known(field, details, page_type.fields):
                names.append(name := unused(field.name, names))
                fields.append(replace(field, name=name))
        if fields and thing:
            listing, detail = with_detail(page_type, rule, fields)
            return [listing, replace(detail, format=thing.format)]
    return None


def _links(rule: LinkRule, items: Sequence[Region]) -> list[str]:
    assert rule.selection
    return list(dict.fromkeys(link for item in items for link in item.page.links(rule.selection, item.node)[:1]))


def _is_known(field: Field, details: dict[Outline, Region], listed: Sequence[Field]) -> bool:
    """Whether the list says the same of each item, or it is only the site's description or picture."""
    values = [fold(as_text(page.read(field))) for page in details]
    if field.name in ("description", "image") and len(values) > 1 and len(set(values)) == 1:
        return True
    return any(values == [fold(as_text(item.read(one))) for item in details.values()] for one in listed)
