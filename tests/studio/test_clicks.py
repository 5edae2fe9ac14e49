"""A click is a statement about values, and the result honours it."""

import pytest

from tests.studio import pages
from tests.studio.pages import CARD_RULES, JOBS, NAMES, QUOTE_RULES, TAGS, TEAS

JOB_RULES = "\n    each: .job\n    fields:\n      title: h3\n      place: .place"
PRICES = [f"£{price}" for _, price, _ in TEAS]


def test_all_values_gives_every_tag_as_a_list_or_joined(person, build):
    build(pages.quotes(), QUOTE_RULES)
    person.pick("a.tag")
    column = person.columns()[-1]
    person.change(column, "All values, joined by commas")
    assert person.values(column) == [", ".join(tags) for tags in TAGS]
    person.pick("text=time", choice=f"Leave this value out of “{column}”")
    assert person.values(column)[3] == "life, work, hope"
    person.do("Undo")
    person.change(column, "All values, as a list")
    assert person.rules["main"]["fields"][column]["many"] is True
    assert all(tag in cell for tags, cell in zip(TAGS, person.values(column), strict=True) for tag in tags)


@pytest.mark.parametrize(
    "row",
    ["<tr><td>{}</td><td>£{}</td><td>{}</td></tr>", "<tr><td><b>{}</b> <p><span>£{}</span> <span>{}</span></p></tr>"],
)
def test_the_stock_beside_a_price_is_the_stock(person, build, row):
    build("<table>" + "".join(row.format(*tea) for tea in TEAS) + "</table>")
    person.pick("text=40")
    assert [list(row.values()) for row in person.rows()] == [[str(stock)] for _, _, stock in TEAS]


def test_a_value_that_is_left_out_leaves_an_empty_cell_and_can_come_back(person, build):
    page = pages.cards().replace("<p class=cost>£6.00</p>", "<p class=cost>£6.00</p><p class='cost was'>£8.00</p>")
    build(page.replace("</li>", "<h2 class=site>Tea Shop</h2></li>"), CARD_RULES)
    before = person.text
    person.pick("text=£6.00", choice="Leave this value out of “price”")
    person.pick("text=Keemun", choice="Leave this value out of “title”")
    assert person.values("price") == [PRICES[0], "", *PRICES[2:]]
    assert person.values("title") == [*NAMES[:2], "", *NAMES[3:]]
    person.pick("text=£6.00", choice="Include it in “price” again")
    person.pick("text=Keemun", choice="Include it in “title” again")
    assert (person.values("title"), person.values("price")) == (NAMES, PRICES)
    assert "_" not in person.text.replace(before.partition("\n")[0], "")


def test_a_price_a_plain_cell_and_a_picture_can_each_be_left_out(person, build):
    row = "<tr><td>{0}</td><td>£{1}</td><td>Loose</td><td><img src=/{0}.png width=30 height=20></td></tr>"
    fields = "{name: td, price: {css: td + td, type: price}, kind: 'td:nth-child(3)', image: {css: img, type: url}}"
    build("<table>" + "".join(row.format(*tea) for tea in TEAS) + "</table>", f"{{each: tr, fields: {fields}}}")
    wanted = person.rows()
    for place, (column, css) in enumerate(
        (("price", "td:nth-child(2)"), ("kind", "td:nth-child(3)"), ("image", "img"))
    ):
        person.pick(css, place, choice=f"Leave this value out of “{column}”")
        wanted[place][column] = ""
    assert person.rows() == wanted


def test_one_row_is_left_out_and_stays_so_through_a_rename_a_removal_until_it_is_clicked_again(person, build):
    build(pages.jobs(), JOB_RULES)
    person.pick("h3", 1, choice="Leave out this row")
    others = [job for job in JOBS if job != "Engineer"]
    assert person.values("title") == others
    person.rename("title", "role")
    assert person.values("role") == others
    person.change("role", "Remove")
    assert person.rows() == [{"place": "Oslo"}] * 5
    person.pick(".place", 1, choice="Include this row again")
    assert len(person.rows()) == 6 and person.rules["main"] == {"each": ".job", "fields": {"place": ".place"}}


def test_one_row_of_two_elements_is_left_out(person, build):
    build(pages.papers(), "{each: {css: dt, siblings: true}, fields: {subject: .subject, name: .name}}")
    names = person.values("name")
    person.pick(".subject", 4, choice="Leave out this row")
    assert person.values("name") == names[:4] + names[5:]


def test_a_way_that_takes_more_than_was_clicked_says_so_and_never_takes_what_was_included(person, build):
    page = (
        pages.cards()
        .replace("<li class=tea>", "<li class='tea sale'>", 2)
        .replace("</li>", "<i class=kind>Leaf</i></li>")
    )
    build(page, CARD_RULES)
    person.pick("h2 a")
    assert "Leave out the rows marked “sale” (removes 2 rows)" in person.choices()
    person.tab.keyboard.press("Escape")
    person.pick("i", 1)
    person.pick("h2 a")
    assert "Leave out this row" in person.choices() and not any("sale" in choice for choice in person.choices())


def test_a_column_that_a_typed_rule_needs_can_be_renamed_and_removed(person, build):
    build(pages.jobs(), JOB_RULES + "\n    where: {title: {exclude: Engineer}}\n    unique: [title]")
    person.rename("title", "role")
    person.change("role", "Remove")
    assert person.rows() == [{"place": "Oslo"}] * 3


def test_the_heading_first_and_then_a_title_give_the_list_with_the_heading_in_each_row(person, build):
    build(f"<h1>Black teas</h1>{pages.cards()}")
    person.pick("h1")
    person.pick("h2 a", 2)
    assert person.rows() == [{"heading": "Black teas", "title": name} for name in NAMES]


def test_a_click_in_the_second_of_two_lists_gives_that_list(person, build):
    build(f"<h1>Bestsellers</h1>{pages.cards(TEAS[:3])}<h1>New</h1>{pages.cards(TEAS[3:])}")
    person.pick("h2 a", 4)
    assert person.values("title") == NAMES[3:]
    person.pick("h2 a", 0, choice="Include this missed row (adds 3 rows)")
    person.pick("h2 a", 1, choice="Keep only this list (removes 3 rows)")
    assert person.values("title") == NAMES[:3]


def test_starting_again_drops_the_next_link_and_says_that_it_removes_the_item_pages(person, build, web):
    web["*"] = pages.tea_page
    rules = CARD_RULES + "\n    next: a.on\n    detail: {css: a, to: tea}"
    build(lambda hit: pages.paged(hit) + pages.jobs(), rules, "  tea: {fields: {origin: .origin}}\n")
    person.press("More")
    person.choose("Remove all columns")
    assert "removes the item pages, with their 1 column" in person.answer("Cancel")
    person.wait()
    person.pick("h3", 2, choice="Start again from this value (removes the item pages, with their 1 column)")
    assert person.values("title") == JOBS and list(person.rules) == ["main"] and "next" not in person.rules["main"]


def test_previous_and_a_product_are_refused_as_the_next_link(person, build, web):
    web["*"] = pages.tea_page
    build(pages.paged, CARD_RULES)
    person.visit(f"{web.url}/?page=3")
    before = person.text
    for css in ("a.back", "h2 a"):
        person.press("Next-page link")
        person.pick(css)
        person.tab.locator(".toast.bad", has_text="click one such as “Next”").click()
        assert person.text == before
    person.press("Next-page link")
    person.pick("a.on")
    assert "next" in person.rules["main"]


def test_a_title_that_was_read_as_a_link_is_the_title_again(person, build, web):
    card = "<a class=card href=/tea/{0}><h3>{0}</h3><p>£{1}</p></a>"
    page = "".join(f"<div class=tea>{card.format(*tea)}</div>" for tea in TEAS)
    build(page, "{each: .tea, fields: {title: h3, url: {css: a, type: url}}}")
    person.change("title", "Link")
    assert person.values("title") == [f"{web.url}/tea/{name}" for name in NAMES]
    for column in ("title", "url"):
        person.change(column, "Text")
        assert person.values(column) == NAMES


def test_a_card_that_an_empty_link_covers_gives_its_title_its_link_and_its_page(person, build, web):
    web["*"] = pages.tea_page
    build(pages.covered())
    person.pick("h3", 1)
    person.pick("h3", 1, choice="Make a column of its link")
    assert person.rows() == [{"title": name, "url": f"{web.url}/tea/{name}"} for name in NAMES]
    person.press("Item pages")
    person.pick("h3", 2)
    assert person.address == f"{web.url}/tea/Keemun"


def test_item_pages_on_a_list_without_columns_go_to_every_rows_page_and_keep_their_names_apart(person, build, web, cli):
    web["*"] = pages.tea_page
    build(pages.cards())
    person.press("Item pages")
    person.pick("h2 a", 3)
    person.pick(".origin")
    person.rename("origin", "url")
    person.see("The rows have a column “url” already")
    person.save()
    assert cli.run() == [{"url": f"{web.url}/tea/{name}", "origin": f"Hills of {name}"} for name in NAMES]


def test_switching_scripts_off_and_on_keeps_the_steps(person, build):
    render = "\n    render:\n      steps:\n        - click: h2  # wakes it\n      wait_for: li"
    build(pages.cards().replace(" href=", " title="), CARD_RULES + render)
    before, rules = person.text, person.rules["main"]["render"]
    switch = person.tab.get_by_role("switch", name="Run scripts")
    for _ in range(2):
        switch.click()
        person.wait()
    assert person.text == before
    switch.click()
    person.wait()
    assert "render" not in person.rules["main"]
    person.rename("title", "name")
    switch.click()
    person.wait()
    assert person.rules["main"]["render"] == rules and "x-render" not in person.text


def open_second_item(person, build):
    build(pages.cards(), CARD_RULES)
    person.press("Item pages")
    person.pick("h2 a", 1)


def test_a_box_is_not_mistaken_for_an_empty_one_before_it_and_a_tick_box_gives_yes_or_no(person, build, web, cli):
    web["*"] = pages.member_form
    open_second_item(person, build)
    for place in (2, 3, 4, 5):
        person.pick("input", place)
    columns = person.columns()
    assert columns[2:] == ["active", "staff"]
    person.save()
    wanted = [["2020-01-02", f"09:0{place}", True, name == "Keemun"] for place, name in enumerate(NAMES)]
    assert [[row[column] for column in columns] for row in cli.run()] == wanted


def test_a_label_without_a_value_gives_nothing_and_one_tag_stands_for_all(person, build, web, cli):
    web["*"] = pages.post
    open_second_item(person, build)
    person.pick("text=soil")
    (column,) = person.columns()
    assert "Comments" not in person.tab.get_by_role("table", name="Preview").inner_text()
    person.change(column, "All values, as a list")
    person.save()
    assert {row["title"]: row[column] for row in cli.run()} == pages.POST_TAGS


def test_a_refusal_is_not_shown_beyond_the_next_click(person, build):
    build(pages.cards().replace("</li>", "<hr style='height: 30px'></li>"), CARD_RULES)
    person.pick("hr")
    person.see("There is nothing to read there")
    person.pick("h2 a")
    assert person.tab.locator(".toast").count() == 0
