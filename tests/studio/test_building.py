"""What a person does on the build screen, in Chromium."""

from pathlib import Path

import pytest
import yaml

from declarative.practice.books import BOOKS
from tests.support.server import wait_until

TEAS = [("Assam", "£4.50", "<i class=origin>India</i>"), ("Sencha", "£6.00", "<i class=origin>Japan</i>")]
TEAS += [("Keemun", "£5.25", "<i class=origin>China</i>"), ("Rooibos", "ask", "<u class=farm>Cederberg</u>")]
TEAS += [("Ceylon", "£3.75", "<i class=origin>Sri Lanka</i>")]
CARDS = "".join(
    f'<li class=tea><h2><a href="/{name}">{name}</a></h2><p class=cost>{price}</p>{origin}</li>'
    for name, price, origin in TEAS
)
ADVERT = '<li class="tea sponsored"><h2><a href=/ad>Buy a kettle</a></h2><p class=cost>£30.00</p></li>'
FEATURED = "<div class=star><h2><a href=/Oolong>Oolong</a></h2><p class=cost>£9.00</p></div>"
NAMES = [name for name, _, _ in TEAS]
RULES = """\
# My teas
start_urls: [SITE/]
pages:
  teas:
    each: li.tea  # one card
    fields:
      name: h2  # as printed
settings: {retries: 1}
"""


def open_teas(person, cli, page=f"<ul>{CARDS}</ul>", rules=RULES):
    cli.web["/"] = page
    cli.write(rules)
    person.open("site.yaml")


def test_an_address_gives_the_page_with_its_list_proposed_and_lit(person, shop):
    person.begin(shop.url)
    assert person.columns() == ["title", "url", "image", "price"]
    assert [(row["title"], float(row["price"])) for row in person.rows()] == [(b.title, b.price) for b in BOOKS[:20]]
    wait_until(lambda: person.page.locator("p.price_color[data-rn-lit]").count() == 20)
    # The shop's own styles and pictures, through the studio.
    assert person.page.locator(".shelf").evaluate("one => getComputedStyle(one).display") == "grid"
    wait_until(lambda: person.page.locator("img").first.evaluate("one => one.naturalWidth"))
    assert not person.tab.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_a_new_definition_does_not_take_the_name_of_an_unsaved_one(person, web):
    web["/"] = f"<ul>{CARDS}</ul>"
    for name in ("site.yaml", "site_2.yaml"):
        person.begin(web.url)
        assert person.tab.locator("h1").inner_text() == name
        person.tab.get_by_title("All definitions").click()


def test_a_page_that_cannot_be_opened_says_what_to_do(person, web):
    person.tab.get_by_label("Address of a page").fill(f"{web.url}/nothing")
    person.press("Open page")
    said = person.tab.get_by_role("alert").inner_text()
    assert "404" in said and "Check the address" in said


def test_clicks_make_columns_and_take_in_what_was_missed(person, cli):
    open_teas(person, cli, f"<main>{FEATURED}<ul>{CARDS}</ul></main>")
    person.pick("i.origin", 1)
    assert person.values("origin") == ["India", "Japan", "China", "", "Sri Lanka"]
    assert "4 of 5" in person.heading("origin")
    wait_until(lambda: person.page.locator("i[data-rn-lit=selected]").count() == 4)
    person.pick("u.farm", choice="Include it in “origin”")
    assert person.values("origin")[3] == "Cederberg"
    person.pick(".star a", choice="Include this missed row")
    assert person.values("name") == ["Oolong", *NAMES] and person.values("origin")[0] == ""


def test_a_wrong_row_is_left_out_and_can_come_back(person, cli):
    open_teas(person, cli, f"<ul>{CARDS}{ADVERT}</ul>")
    person.pick(".sponsored a", choice="Leave out this row…")
    person.choose("Leave out the rows marked “sponsored” (1 here)")
    person.wait()
    assert person.values("name") == NAMES
    person.pick(".sponsored a", choice="Include this missed row")
    assert person.values("name") == [*NAMES, "Buy a kettle"]


def test_a_wrong_value_is_left_out_of_its_column(person, cli):
    open_teas(person, cli, rules=RULES.replace("settings", "      cost: p.cost\nsettings"))
    person.pick("p.cost", 3, choice="Leave this value out of “cost”…")
    person.choose("Leave out the values that say “ask” (1 here)")
    person.wait()
    assert person.values("cost") == ["£4.50", "£6.00", "£5.25", "", "£3.75"]


def test_columns_are_renamed_moved_typed_and_removed_and_the_rest_of_the_file_stays(person, cli):
    open_teas(person, cli, rules=RULES.replace("settings", "      cost: p.cost\n      gone: i\nsettings"))
    person.change("cost", "Price")
    assert person.values("cost") == ["4.5", "6.0", "5.25", "", "3.75"]
    person.press("1 unreadable")
    assert person.tab.get_by_role("dialog").get_by_role("listitem").all_inner_texts() == ["ask"]
    person.press("Close")
    person.change("cost", "Move left")
    person.change("gone", "Remove")
    person.change("name", "Link")
    assert person.values("name") == [f"{cli.web.url}/{name}" for name in NAMES]
    person.change("name", "Rename…")
    person.tab.keyboard.type("page: of it")
    person.tab.keyboard.press("Enter")
    wait_until(lambda: person.columns() == ["cost", "page: of it"])
    person.save()
    saved = Path("site.yaml").read_text(encoding="utf-8")
    assert saved.startswith(RULES.partition("      name")[0].replace("SITE", cli.web.url))
    assert "# as printed\nsettings: {retries: 1}\n" in saved


def test_the_next_link_and_an_items_page_are_pointed_at_and_the_run_gives_what_was_previewed(person, shop, cli):
    cli.write(f"start_urls: [{shop.url}/]\npages:\n  books: {{}}\n")
    person.open("site.yaml")
    person.pick("h3 a", 2)
    person.pick("p.price_color", 5)
    previewed = person.rows()
    person.press("Next-page link")
    person.pick("li.next a")
    person.press("Check another page")
    person.wait()
    previewed += person.rows()
    assert [row["title"] for row in previewed] == [book.title for book in BOOKS[:40]]
    person.press("Item pages")
    person.pick("h3 a")
    person.pick("td")
    assert person.values("upc") == [book.upc for book in BOOKS[20:23]]
    person.tab.get_by_role("textbox", name="Address").fill(shop.url + BOOKS[99].path)
    person.tab.keyboard.press("Enter")
    person.wait()
    assert person.values("upc")[0] == BOOKS[99].upc
    person.save()
    items = cli.run()
    assert [{name: str(item[name]) for name in ("title", "price")} for item in items[:40]] == previewed
    assert [item["upc"] for item in items] == [book.upc for book in BOOKS]


def test_scripts_are_switched_on_for_a_page_that_needs_them(person, cli):
    open_teas(person, cli, f"<ul></ul><script>document.querySelector('ul').innerHTML = `{CARDS}`</script>")
    assert person.rows() == [] and "switch on “Run scripts”" in person.tab.locator(".empty").inner_text()
    person.tab.get_by_role("switch", name="Run scripts").click()
    person.wait()
    assert person.values("name") == NAMES
    assert yaml.safe_load(person.definition.input_value())["pages"]["teas"]["render"] is True


def test_typed_text_is_checked_at_its_line_and_can_be_undone(person, cli):
    open_teas(person, cli)
    good = person.definition.input_value()
    person.definition.fill(good.replace("fields", "feilds"))
    problem = person.tab.get_by_role("list", name="Problems").get_by_role("button").first.inner_text()
    assert "Line 6" in problem and "fields" in problem
    assert "feilds" in person.tab.locator(".lines .error").inner_text()
    person.press("Undo")
    person.wait()
    assert person.definition.input_value() == good
    person.definition.fill(good.replace("name: h2", "cost: p"))
    wait_until(lambda: person.columns() == ["cost"])
    for button, columns in (("Undo", ["name"]), ("Redo", ["cost"])):
        person.press(button)
        person.wait()
        assert person.columns() == columns


def test_unsaved_work_survives_a_reload_and_saving_asks_about_a_changed_file(person, cli):
    open_teas(person, cli)
    person.pick("i.origin")
    cli.write(RULES + "# from an editor\n")
    person.tab.reload()
    person.wait()
    assert person.columns() == ["name", "origin"]
    person.press("Save")
    person.press("Cancel")
    person.tab.get_by_text("Nothing was saved").wait_for()
    assert "from an editor" in Path("site.yaml").read_text(encoding="utf-8")
    person.press("Save")
    person.press("Replace it")
    person.tab.get_by_text("Saved site.yaml").wait_for()
    assert Path("site.yaml").read_text(encoding="utf-8") == person.definition.input_value()


def test_the_keyboard_alone_makes_a_column_and_saves(person, cli):
    open_teas(person, cli)
    person.tab.locator("iframe").focus()
    with person.tab.expect_response("**/api/view"):
        for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
            person.tab.keyboard.press(key)
    person.wait()
    person.tab.keyboard.press("Control+s")
    person.tab.get_by_text("Saved site.yaml").wait_for()
    assert cli.run()[0] == {"name": "Assam", "origin": "India"}


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_follows_the_systems_colours(person, scheme, is_light):
    person.tab.emulate_media(color_scheme=scheme)
    red = person.tab.evaluate("getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) > 128) == is_light
