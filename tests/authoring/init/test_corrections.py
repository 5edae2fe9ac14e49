"""Lists whose items differ from the examples' own, and what `init` doubts."""

import pytest

from declarative.authoring.init import Example
from declarative.authoring.init.wording import doubt_text
from rubberneck.errors import RubberneckError
from tests.authoring.init.pages import CARD, NAMES, ROWS, drafted, each, page, rows

PRICE = Example("price", ("10.50",))
FEATURED = (
    '<li class="star"><div><em>New</em><h3><a href="/p/{n}">{name}</a></h3></div><p class="price">£{price}</p></li>'
)
ROW = "<tr><td>{name}<td>£{price}"


def mixed(usual, other):
    return each(usual, range(3)) + each(other, [3, 4]) + each(usual, range(5, 8))


FAULTS = {
    "a price in del": mixed(CARD, CARD.replace("<p", "<del><p class=price>£99.00</p></del><p")),
    "a price in a class": mixed(CARD, CARD.replace("£{price}", "<i class=was>£99.00</i> <i>£{price}</i>")),
    "alt": mixed(*(CARD.replace("<h3>", f'<img alt="{alt}"><h3>') for alt in ("{name}", "A photo"))),
    "aria-label": mixed(*(CARD.replace("<a ", f'<a aria-label="{label}" ') for label in ("{name}", "New: {name}"))),
    "an excerpt": mixed(
        *(CARD.replace("</h3>", f"</h3><p class=excerpt>{text}</p>") for text in ("{name}", "Made by hand"))
    ),
    "featured items": mixed(CARD, FEATURED),
    "several containers": f"<ul id=top>{each(CARD, range(3))}</ul><hr><div><ul>{each(CARD, range(3, 8))}</ul></div>",
    "header rows": "<table>" + "".join(f"<tr><th>Pot<th>Cost{each(ROW, range(n, n + 4))}" for n in (0, 4)) + "</table>",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_is_not_misled_by(fault):
    found = drafted(page(FAULTS[fault]), title="Blue Mug", price="10.50")
    assert rows(found) == ROWS, found.text


def test_generated_names_are_the_last_resort():
    card = '<div class="css-1x9k2ab"><h3 class="kXhTqP">{name}</h3><p class="sc-bdVaJa">£{price}</p></div>'
    found = drafted(page(f"<section id=results>{each(card)}</section>"), title="Blue Mug", price="10.50")
    assert rows(found) == ROWS and not any(name in found.text for name in ("1x9k2ab", "kXhTqP", "bdVaJa"))


def test_also_takes_in_an_item_and_its_like():
    others = each("<div class=lot><h4>{name}</h4><b>£{price}</b></div>", range(5, 8))
    html = page(f"<ul>{each(CARD, range(5))}</ul><aside>{others}</aside>")
    assert rows(drafted(html, PRICE, title="Blue Mug")) == ROWS[:5]
    found = drafted(html, Example("title", ("Blue Mug",), also=("Tin Whistle",)), PRICE)
    assert rows(found) == ROWS, found.text
    with pytest.raises(RubberneckError, match="'Steel Pan' is not on the page"):
        drafted(html, Example("title", ("Blue Mug",), also=("Steel Pan",)), PRICE)


@pytest.mark.parametrize(
    ("advert", "left_out"),
    [
        (CARD.replace('"card"', '"card paid"'), [3, 4]),
        (CARD.replace("<h3>", "<small>Sponsored</small><h3>"), [3, 4]),
        (CARD, [3]),
    ],
    ids=["a class", "a badge", "no mark"],
)
def test_not_leaves_out_an_item_and_its_like(advert, left_out):
    found = drafted(page(mixed(CARD, advert)), Example("title", ("Blue Mug",), unwanted=(NAMES[3],)), PRICE)
    assert rows(found) == [row for n, row in enumerate(ROWS) if n not in left_out], found.text


@pytest.mark.parametrize(
    ("html", "values", "doubt"),
    [
        (each(CARD.replace("<p", "<i>Rare</i><p"), [0]) + each(CARD, range(1, 8)), {"mark": "Rare"}, "only 1 of 8"),
        (f"<ul>{each(CARD, range(6))}</ul><aside><ul>{each(CARD, [6, 7])}</ul></aside>", {}, "leaves out 2 elements"),
        (each("<li><p>{name}<p>{maker}<p>£{price}<p>{day} left"), {}, "'title' is found by its position"),
    ],
)
def test_doubts_are_in_the_file_too(html, values, doubt):
    found = drafted(page(html), title="Blue Mug", price="10.50", **values)
    assert any(doubt in text and f"# Doubt: {text}." in found.text for text in map(doubt_text, found.doubts)), (
        found.text
    )


def test_a_plain_list_leaves_no_doubt():
    assert drafted(page(each(CARD)), title="Blue Mug", price="10.50").doubts == []
