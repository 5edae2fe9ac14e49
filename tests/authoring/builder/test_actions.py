"""What a click writes, on pages and in definitions of several shapes."""

from contextlib import ExitStack

import pytest
import yaml

from declarative.definition.model import Selection
from declarative.studio.api import Api
from rubberneck.errors import UsageError

NAMES = ["Assam", "Sencha", "Keemun", "Rooibos", "Ceylon", "Oolong"]
TEAS = "".join(f"<li><h2><a href=/{name}>{name}</a></h2><p>£{n}.50</p></li>" for n, name in enumerate(NAMES, 1))
EMPTY = "start_urls: [SITE/]\npages:\n  main: {}\n"


class Draft:
    """A definition's text, and the page that it is being built on."""

    def __init__(self, api, text):
        self.api, self.view = api, api.view("site.yaml", text, {"id": ""})

    def act(self, name, css=None, column=None, **arguments):
        page = self.view["page"]
        if css:
            tab = self.api.session.tabs[page["id"]]
            arguments["node"] = tab.numbers[tab.outline.select(Selection(css=(css,)))[0]]
        place = {"id": page["id"], "column": column or page["column"]}
        self.view = self.api.view("site.yaml", self.view["text"], place, {"name": name, **arguments})
        return self.view["page"]["rows"]


@pytest.fixture
def draft(web):
    def opened(page, text=EMPTY):
        web["/"] = page
        return Draft(Api(stack), text.replace("SITE", web.url))

    with ExitStack() as stack:
        yield opened


def test_a_price_is_todays_in_every_row(draft):
    sale = TEAS.replace("<p>£3.50</p>", "<p class=was>£9.00</p><p>£3.50</p>")
    assert draft(f"<ul>{sale}</ul>").act("click", "p") == [[f"{n}.5"] for n in range(1, 7)]


def test_a_word_beside_a_price_is_no_price_but_its_cents_are(draft):
    cards = "".join(f"<li><b>{name}</b> <p>£{n}<sup>50</sup></p></li>" for n, name in enumerate(NAMES, 1))
    page = draft(f"<ul>{cards}</ul>")
    page.act("click", "b")
    assert page.act("click", "sup")[1] == ["Sencha", "2.5"]


def test_a_row_may_be_two_elements(draft):
    pairs = (f"<dt><a href=/{name}>{name}</a></dt><dd><p>All about {name} and its garden</p></dd>" for name in NAMES)
    page = draft(f"<dl>{''.join(pairs)}</dl>")
    page.act("click", "a")
    assert page.act("click", "p")[-1] == ["Oolong", "All about Oolong and its garden"]


def test_a_value_outside_the_list_is_added_to_every_row_if_the_user_says_so(draft):
    page = draft(f"<h1>Teas</h1><ul>{TEAS}</ul>")
    page.act("click", "a")
    assert page.act("click", "h1")[0] == ["Assam"] and page.view["choices"]
    assert page.act("add", "h1")[:2] == [["Teas", "Assam"], ["Teas", "Sencha"]]


@pytest.mark.parametrize(
    "text",
    [
        "{start_urls: [SITE/], pages: {main: {each: li, fields: {name: h2}}}, description: mine}  # flow",
        "start_urls: [SITE/]\npages:\n    main:\n      each: li\n      fields: {name: h2}  # flow\ndescription: mine",
        "start_urls: [SITE/]\npages:\n main:\n  fields:\n   # flow\n   a:\n    css: h2\n  each: li\ndescription: mine",
    ],
)
def test_edits_keep_the_layout_of_any_definition(draft, text):
    page = draft(f"<ul>{TEAS}</ul>", text)
    before = page.view["text"]
    assert page.act("click", "p")[0] == ["Assam", "1.5"]
    assert page.act("move", by=-1)[0] == ["1.5", "Assam"]
    assert yaml.safe_load(page.view["text"])["description"] == "mine" and "# flow" in page.view["text"]
    page.act("remove")
    assert page.view["text"] == before


def test_a_part_that_is_shared_through_an_anchor_is_left_alone(draft):
    text = "start_urls: [SITE/]\npages:\n  main: {each: li, fields: &all {name: h2}, follow: [{css: a, to: other}]}\n"
    page = draft(f"<ul>{TEAS}</ul>", text + "  other: {fields: *all}\n")
    with pytest.raises(UsageError, match="anchor"):
        page.act("click", "p")


def test_what_was_said_of_a_removed_column_does_not_bind_a_new_one_of_its_name(draft):
    page = draft(f"<ul>{TEAS}</ul>")
    page.act("click", "p")
    page.act("click", "a")
    assert page.act("exclude", "a")[0] == ["1.5", ""]
    page.act("remove")
    assert page.act("click", "li + li a")[0] == ["1.5", "Assam"]


def test_the_last_pages_link_is_not_taken_for_the_next(draft):
    page = draft(f"<ul>{TEAS}</ul><nav><b>1</b> <a href=?p=2>2</a> <a id=last href=?p=9>9</a></nav>")
    page.act("click", "h2 a")
    with pytest.raises(UsageError, match="click one such as"):
        page.act("next", "#last")
