"""What a person does on the build screen, in Chromium."""

from pathlib import Path

import pytest
import yaml

from declarative.practice.books import BOOKS
from tests.support.server import Reply, wait_until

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
    web["/picture"] = Reply(b"\x89PNG\r\n\x1a\n\0\0", type="image/png")
    web["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", type="text/plain")
    person.go()
    for path, advice in (
        ("nothing", "to see what the site says"),
        ("picture", "This is a file"),
        ("private", "asks programs"),
    ):
        person.type_in(person.tab.get_by_label("Address of a page"), f"{web.url}/{path}", "Enter")
        person.see(advice)
        assert "connection" not in person.tab.get_by_role("alert").inner_text()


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
    person.pick(".sponsored a", choice="Leave out the rows marked “sponsored”")
    assert person.values("name") == NAMES
    person.pick(".sponsored a", choice="Include this missed row")
    assert person.values("name") == [*NAMES, "Buy a kettle"]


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
    person.rename("name", "page: of it")
    assert person.columns() == ["cost", "page: of it"]
    person.save()
    saved = Path("site.yaml").read_text(encoding="utf-8")
    assert saved.startswith(RULES.partition("      name")[0].replace("SITE", cli.web.url))
    assert "# as printed\nsettings: {retries: 1}\n" in saved


def test_the_next_link_and_an_items_page_are_pointed_at_and_the_run_gives_what_was_previewed(person, shop, cli):
    cli.write(f"start_urls: [{shop.url}/]\npages:\n  books: {{}}\nsettings: {{rate: unlimited}}\n")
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
    assert person.values("upc") == [BOOKS[20].upc]
    person.visit(shop.url + BOOKS[99].path)
    assert person.tab.locator("tr.check td").first.inner_text() == BOOKS[99].upc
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
    good = person.text
    person.add_line("outptu: a.csv")
    problem = person.tab.get_by_role("list", name="Problems").get_by_role("button").first.inner_text()
    assert "Line 9" in problem and "output" in problem
    assert "outptu" in person.tab.locator(".lines .error").inner_text()
    while person.text != good:
        person.do("Undo")
    person.add_line("")
    for key in ("ArrowUp", "ArrowUp", "End", "Enter"):
        person.tab.keyboard.press(key)
    person.tab.keyboard.type("cost: p")
    wait_until(lambda: person.columns() == ["name", "cost"])
    person.do("Undo")
    assert person.columns() == ["name"]
    person.do("Redo")
    assert person.columns() == ["name", "cost"]


def test_the_keyboard_alone_reaches_the_page_makes_a_column_renames_it_and_leaves_the_editor(person, cli):
    def tab_to(css):
        for _ in range(30):
            person.tab.keyboard.press("Tab")
            if person.tab.evaluate("css => document.activeElement.matches(css)", css):
                return
        pytest.fail(f"Tab never reaches {css}")

    open_teas(person, cli)
    tab_to("iframe")
    with person.tab.expect_response("**/api/view"):
        for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
            person.tab.keyboard.press(key)
    person.wait()
    tab_to('[aria-label="Column origin"]')
    person.tab.keyboard.press("Enter")
    person.tab.keyboard.press("Enter")
    person.tab.keyboard.type("land\n")
    wait_until(lambda: person.columns() == ["name", "land"])
    assert person.tab.evaluate("document.activeElement.ariaLabel") == "Column land"
    tab_to("textarea")
    tab_to(":not(textarea)")
    person.tab.keyboard.press("Control+s")
    person.see("Saved site.yaml")
    assert yaml.safe_load(Path("site.yaml").read_bytes())["pages"]["teas"]["fields"] == {
        "name": "h2",
        "land": "i.origin",
    }


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_it_follows_the_systems_colours(person, scheme, is_light):
    person.go()
    person.tab.emulate_media(color_scheme=scheme)
    red = person.tab.evaluate("getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) > 128) == is_light


def test_a_new_line_after_a_long_one_is_in_view(person, cli):
    open_teas(person, cli)
    person.add_line(f"# {'wide ' * 14}\n")
    assert person.tab.locator(".code").evaluate("code => code.scrollLeft") == 0
