"""A row whose tag is never closed has its own values, and no later row's."""

import pytest

from declarative.definition.model import Selection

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
        ["<font class=row>{}"],
        ["<STRONG class=row>{}"],
    ],
    ids=["div", "an inner div", "every other", "table", "inline", "font", "strong"],
)
def test_a_row_ends_where_the_next_begins(read, rows, count):
    body = "".join(rows[number % len(rows)].format(cells(number)) for number in range(count))
    assert read(f"<div id=all>{body}</div>\n<p><b>end</b>", RULES).items == [
        {"name": f"n{number}", "price": str(number) if number % 3 else None, "tags": [f"t{number}"], "list": "all"}
        for number in range(count)
    ]


@pytest.mark.parametrize("row", ["<div class=row>{}", "<span class=row>{}", "<table><tr><td class=row>{}"])
def test_rows_end_there_however_they_are_read(read, value, row):
    body = "".join(row.format(f"<a href=/{number}></a>{cells(number)}") for number in range(4))
    prices = [{"name": f"n{number}", "price": str(number) if number % 3 else None} for number in range(4)]
    assert value(body, "{css: .row, many: true, fields: {name: b, price: .price}}") == prices
    assert value(body, "{css: .row, many: true, remove: span}") == [f"n{number}t{number}" for number in range(4)]
    result = read(body, "each: {css: .row, siblings: true}\nfields: {name: b, price: .price}")
    assert result.items == prices
    assert result.page.links(Selection(css=(".row",))) == [f"http://shop.test/{number}" for number in range(4)]


@pytest.mark.parametrize(
    "page",
    [
        "<div>{}{}{}</div>\n<div>{}{}</div>\n<b>end</b>",
        "<p>{}</p><p>{}</p><p>{}</p><p>{}</p><p>{}</p><!-- <font class=row> -->",
        "<noscript>{}{}{}{}{}</noscript>",
    ],
    ids=["two lists", "a paragraph each", "in noscript"],
)
@pytest.mark.parametrize("tag", ["font", "span"])
@pytest.mark.parametrize(
    "rules", ["each: .row\nfields: FIELDS", "fields: {rows: {css: .row, many: true, fields: FIELDS}}\nexpand: [rows]"]
)
def test_each_row_is_read_once_wherever_it_stands(read, rules, tag, page):
    body = "<body>" + page.format(*(f"<{tag} class=row>{cells(number)}" for number in range(5)))
    assert read(body, rules.replace("FIELDS", "{name: b, price: .price}")).items == [
        {"name": f"n{number}", "price": str(number) if number % 3 else None} for number in range(5)
    ]


def test_a_row_that_the_parser_has_moved_into_a_paragraph_stays(value):
    body = "<font class=row><p>one</font></p><font class=row>two<font class=row>three"
    assert value(body, "{css: .row, many: true}") == ["one", "two", "three"]


def test_a_table_that_is_never_closed_ends_where_the_next_begins(read):
    body = "".join(f"<table><tr><th>Tea<tr><td>{name}" for name in ("Sencha", "Assam", "Oolong"))
    assert read(body, "each: {table: table}").items == [{"Tea": "Sencha"}, {"Tea": "Assam"}, {"Tea": "Oolong"}]


def test_a_labels_value_ends_before_the_next_row(value):
    body = "<span><b>Colour:</b> red <span><b>Colour:</b> deep <i>green</i> <span><b>Colour:</b> blue"
    assert value(body, "{label: Colour, many: true}") == ["red", "deep green", "blue"]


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


@pytest.mark.parametrize(
    ("field", "first"),
    [
        ("{}", "one"),
        ("{many: true}", ["one"]),
        ("{type: markdown}", "**one**"),
        ("{type: html}", '<div class="row"><b>one</b></div>'),
        ("{transform: [upper]}", "ONE"),
        ("{lines: true, many: true}", ["one"]),
        ("{first: [{visible: true}]}", "one"),
    ],
)
def test_a_field_that_reads_the_row_itself_gets_no_later_row(read, field, first):
    body = "<div class=row><b>one</b><div class=row><b>two</b>"
    assert read(body, f"each: .row\nfields: {{it: {field}}}").items[0] == {"it": first}


def tags_of(number):
    return [f"t{number}.{tag}" for tag in range((number + 2) % 4)]


@pytest.mark.parametrize("each", [".row", "{css: .row, siblings: true}"])
@pytest.mark.parametrize("row", ["<li class=row>{}</li>", "<div class=row>{}</div>", "<div class=row>{}"])
@pytest.mark.parametrize("tag", ["span", "div", "i"])
def test_a_list_inside_each_item_is_closed_too(read, each, row, tag):
    inner = ("".join(f"<{tag} class=tag>{text}" for text in tags_of(number)) for number in range(9))
    body = "".join(row.format(f"<h3>n{number}</h3>{tags}") for number, tags in enumerate(inner))
    assert read(f"<body>{body}", f"each: {each}\nfields: {{name: h3, tags: {{css: .tag, many: true}}}}").items == [
        {"name": f"n{number}", "tags": tags_of(number)} for number in range(9)
    ]


def test_an_inner_row_takes_no_value_of_the_next_and_sees_the_page(read):
    reviews = "<div class=review><b>Ann</b><div class=review><b>Bo</b><i>5</i>"
    fields = "{by: b, stars: i, of: {xpath: 'ancestor::li/@id'}}"
    rules = f"each: li\nfields: {{reviews: {{css: .review, many: true, fields: {fields}}}}}"
    assert read(f"<ul><li id=a>{reviews}</li><li id=b>{reviews}</li></ul>", rules).items == [
        {"reviews": [{"by": "Ann", "stars": None, "of": name}, {"by": "Bo", "stars": "5", "of": name}]} for name in "ab"
    ]


def test_one_stray_tag_does_not_part_what_every_item_nests(read):
    body = "<div id=stray>" + "<li><div class=post>a <div class=post>b</div></div></li>" * 6
    assert read(body, "each: li\nfields: {posts: {css: .post, many: true}}").items == [{"posts": ["a b", "b"]}] * 6


@pytest.mark.parametrize(("end", "tags"), [("", ["a", "b"]), ("<\\/span><\\/span>", ["a b", "b"])])
def test_markup_inside_json_is_judged_by_its_own_text(value, end, tags):
    body = f'<script>{{"html": "<span>a <span>b{end}"}}</script>'
    assert value(body, "{from: {css: script, json: html}, css: span, many: true}") == tags


FOOTER = "<div id=footer><span class=price>1999</span></div>"


@pytest.mark.parametrize("count", [2, 4, 5, 700])
@pytest.mark.parametrize(
    "rules",
    [
        "each: .row\nfields: FIELDS",
        "each: {css: .row, siblings: true}\nfields: FIELDS",
        "fields: {rows: {css: .row, many: true, fields: FIELDS}}\nexpand: [rows]",
    ],
)
def test_what_comes_after_the_list_is_no_rows(read, rules, count):
    rows = "".join(f"<div class=row><b>n{number}</b>" for number in range(count))
    body = f"<div><div>{rows}</div>{FOOTER}</div>{FOOTER}"
    assert read(body, rules.replace("FIELDS", "{name: b, price: .price}")).items == [
        {"name": f"n{number}", "price": None} for number in range(count)
    ]


@pytest.mark.parametrize("count", [2, 4, 5, 700])
@pytest.mark.parametrize("opened", ["<div>", "<font size=2>", "<div><span>", "<table><tr><td>"])
def test_a_group_of_siblings_keeps_the_one_that_is_never_closed(read, opened, count):
    body = "".join(f"<h2>h{number}</h2><u>u{number}</u>{opened}{cells(number)}" for number in range(count))
    rules = "each: {css: h2, siblings: true}\nfields: {head: h2, line: u, name: b, price: .price}"
    assert read(body, rules).items == [
        {"head": f"h{number}", "line": f"u{number}", "name": f"n{number}", "price": str(number) if number % 3 else None}
        for number in range(count)
    ]


def test_groups_of_siblings_with_unclosed_lists_of_any_length(read):
    inner = ("".join(f"<div class=tag>{text}" for text in tags_of(number)) for number in range(7))
    body = "".join(f"<h2>n{number}</h2><u>u{number}</u>{tags}" for number, tags in enumerate(inner))
    rules = "each: {css: h2, siblings: true}\nfields: {name: h2, line: u, tags: {css: .tag, many: true}}"
    assert read(body, rules).items == [
        {"name": f"n{number}", "line": f"u{number}", "tags": tags_of(number)} for number in range(7)
    ]


def test_the_last_group_of_siblings_ends_with_the_list(read):
    body = f"<div><h2>a</h2><div><b>1</b><h2>b</h2><div><b>2</b></div>{FOOTER}"
    assert read(body, "each: {css: h2, siblings: true}\nfields: {name: b, price: .price}").items == [
        {"name": "1", "price": None},
        {"name": "2", "price": None},
    ]


def test_a_closed_box_with_its_own_head_gives_nothing_to_the_head_before(read):
    body = "<h2>a</h2><div><b>of b</b><h2>b</h2></div>"
    assert read(body, "each: {css: h2, siblings: true}\nfields: {head: h2, name: b}").items[0]["name"] is None
