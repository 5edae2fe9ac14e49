"""The build screen shows the definition as a whole, on today's page."""

import json
from pathlib import Path

from declarative.practice.books import BOOKS
from rubberneck.errors import RubberneckError
from tests.studio import pages
from tests.studio.pages import CARD_RULES, NAMES, QUOTE_RULES, TEAS
from tests.support.server import redirect, wait_until

BOOKS_RULES = (Path(__file__).parents[2] / "sites/books.yaml").read_text(encoding="utf-8")
DETAIL = CARD_RULES + "\n    detail: {css: a, to: tea}"
TEA = "  tea:\n    fields:\n      origin: .origin\n"
FORM = "<form method=post action=/login><input name=user><input type=password name=word><button>Log in</button></form>"


def test_it_opens_on_the_page_type_with_the_columns_and_asks_before_a_second_kind_of_row(person, shop, cli):
    cli.write(BOOKS_RULES.replace("https://books.toscrape.com", shop.url) + "settings: {rate: unlimited}\n")
    person.open("site.yaml")
    assert person.values("title") == [BOOKS[0].title]
    person.do("Check another page")
    assert person.values("title") == [BOOKS[1].title]
    person.do("listing")
    before = person.text
    person.point("p.price_color")
    assert "second kind of row" in person.answer("Cancel")
    person.wait()
    assert person.text == before


def test_item_pages_that_redirect_repeat_or_are_dead_are_opened_and_show_in_the_list(person, build, web):
    web["*"], web["/author/Cy"] = pages.author_page, None
    build(pages.quotes(), QUOTE_RULES)
    person.press("Item pages")
    person.pick("text=(about)", 1)
    assert person.address == f"{web.url}/author/Ada/"
    person.pick(".born")
    assert person.values("born") == ["Born in Adaville"]
    assert "1 row on this page, and 2 other pages to check" in person.tab.locator(".preview h2").inner_text()
    person.do("main")
    assert person.values("born") == ["Born in Adaville"] * 2 + ["Born in Boville", None, "Born in Diville"]


def test_checking_goes_past_a_dead_link_and_past_twelve_pages(person, build, web):
    web["*"], web["/tea/T0"], web["/tea/T5"] = pages.tea_page, None, None
    build(pages.cards([(f"T{number}", "1.00") for number in range(18)]), CARD_RULES)
    person.press("Item pages")
    person.pick("h2 a")
    person.see("Passed over")
    seen = {person.address}
    for _ in range(13):
        person.do("Check another page")
        seen.add(person.address)
    assert len(seen) == 14 and person.address.endswith("/T17")


def test_a_typed_address_is_read_as_its_own_kind_of_page_and_is_only_a_check(person, build, web):
    web["*"] = pages.tea_page
    build(pages.cards(), DETAIL, TEA)
    person.visit(f"{web.url}/tea/Unlisted")
    assert person.columns() == ["origin"] and person.rows() == []
    assert person.tab.locator("tr.check td").first.inner_text() == "Hills of Unlisted"
    person.see("open only to check the rules")
    person.visit(f"{web.url}/")
    assert person.values("title") == NAMES


def test_the_page_is_fetched_again_on_coming_back_and_by_its_button(person, build, web):
    build(pages.cards(), CARD_RULES)
    web["/"] = pages.cards(TEAS[:4])
    person.do("Load the page again")
    assert person.values("title") == NAMES[:4]
    person.tab.get_by_role("link", name="Results").click()
    person.see("has not run yet")
    web["/"] = pages.cards(TEAS[:2])
    person.tab.get_by_role("link", name="Build").click()
    person.wait()
    assert person.values("title") == NAMES[:2] and person.page.locator("li").count() == 2


def test_it_says_when_rows_come_from_a_script_and_when_a_browser_is_missing(person, build, monkeypatch):
    def none(name):
        raise RubberneckError("no browser")

    data = json.dumps([{"name": name} for name in NAMES])
    build(f"<script type=application/json>{data}</script>", "{each: {css: script, json: '@'}, fields: {name: name}}")
    assert person.values("name") == NAMES
    person.see("come from data in one of the page's scripts")
    monkeypatch.setattr("rubberneck.downloader.find_chromium", none)
    build("<ul></ul><script src=/app.js></script>", CARD_RULES)
    person.see("no browser for that was found")


def test_comments_that_a_click_makes_untrue_go_and_columns_are_named_as_init_names_them(person, cli, web):
    web["/"], web["*"] = f"<h1>Teas</h1>{pages.cards()}", pages.tea_page
    cli.write(
        "# Doubt: only 1 of 6 items has 'gone'.\n# Mine\nstart_urls: [SITE/]\npages:\n"
        "  page:  # each page is one item\n    fields:\n      shop: h1  # such as Teas\n      gone: b\n"
        "settings: {rate: unlimited}\n"
    )
    person.open("site.yaml")
    person.change("gone", "Remove")
    person.change("shop", "All values, as a list")
    for css in ("h2 a", "p.cost"):
        person.pick(css)
    assert [line for line in person.text.splitlines() if "#" in line] == ["# Mine"]
    assert person.columns() == ["shop", "title", "price"]
    person.press("Item pages")
    person.pick("h2 a")
    for css in ("h1", "text=A fine"):
        person.pick(css)
    assert person.columns() == ["detail_title", "text"]


def serve_behind_a_login(web):
    def log_in(hit):
        return redirect("/", cookie="seat=7") if hit.form == {"user": "ann", "word": "s3cret-word"} else FORM

    web["/login"] = log_in
    web["/"] = lambda hit: pages.cards() if hit.headers["Cookie"] else redirect("/login")


def test_a_login_form_asks_for_the_user_and_the_password_which_stays_in_memory(person, studio, web):
    serve_behind_a_login(web)
    person.go()
    person.type_in(person.tab.get_by_label("Address of a page"), web.url, "Enter")
    person.type_in(person.tab.get_by_label("User"), "ann", "Tab")
    person.tab.keyboard.type("mistyped\n")
    person.see("Logging in did not work. Check the user")
    person.type_in(person.tab.get_by_label("User"), "ann", "Tab")
    person.tab.keyboard.type("s3cret-word\n")
    person.wait()
    assert person.values("title") == NAMES and "${env.RUBBERNECK_PASSWORD}" in person.text
    person.press("Run")
    person.choose("Run in full")
    person.see("Run 1: 6 rows")
    assert [path for path in Path().rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()] == []
    studio.restart()
    person.go("build/site.yaml")
    person.type_in(person.tab.get_by_label("Password"), "s3cret-word", "Enter")
    person.wait()
    assert person.values("title") == NAMES


def test_a_definition_that_meets_a_login_form_can_be_given_a_login(person, cli, web):
    serve_behind_a_login(web)
    cli.write(f"start_urls: [SITE/]\npages:\n  main: {CARD_RULES}\nsettings: {{rate: unlimited}}\n")
    person.open("site.yaml")
    person.press("Log in…")
    person.type_in(person.tab.get_by_label("User"), "ann", "Tab")
    person.tab.keyboard.type("s3cret-word\n")
    wait_until(lambda: person.values("title") == NAMES, 30)
