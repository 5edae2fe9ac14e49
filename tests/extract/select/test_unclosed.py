"""A row whose tag is never closed has its own values, and no later row's."""

import pytest

RULES = "each: .row\nfields: {name: b, price: .price, tags: {css: i, many: true}, list: {xpath: 'ancestor::*/@id'}}"


def cells(number):
    price = f"<span class=price>{number}</span>" if number % 3 else ""
    return f"<b>n{number}</b>{price}<i>t{number}</i>"


@pytest.mark.parametrize("count", [2, 7, 700])
@pytest.mark.parametrize(
    "rows",
    [
        ["<div class=row>{}"],
        ["<div class=row><div>{}</div>"],
        ["<div class=row>{}", "<div class=row>{}</div>"],
        ["<table><tr><td class=row>{}"],
        ["<font><span class=row>{}"],
    ],
    ids=["div", "an inner div", "every other", "table", "inline"],
)
def test_a_row_ends_where_the_next_begins(read, rows, count):
    body = "".join(rows[number % len(rows)].format(cells(number)) for number in range(count))
    assert read(f"<div id=all>{body}</div><p>end", RULES).items == [
        {"name": f"n{number}", "price": str(number) if number % 3 else None, "tags": [f"t{number}"], "list": "all"}
        for number in range(count)
    ]


@pytest.mark.parametrize(
    "body",
    [
        "<div class=row><i>a</i><div class=row><i>b</i></div></div>",
        "<div><div class=row><i>a</i><div class=row><i>b</i></div></div><div class=row><i>c</i></div>",
        "<ul><li class=row><i>a</i><ul><li class=row><i>b</i></ul></ul>",
    ],
    ids=["a reply", "a reply on a page with another tag open", "a list in a list"],
)
def test_items_that_are_meant_to_nest_keep_what_they_hold(read, body):
    assert [item["tags"] for item in read(body, RULES).items][:2] == [["a", "b"], ["b"]]
