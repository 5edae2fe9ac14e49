"""Every result names its run."""

import csv
import re
import threading
from pathlib import Path

import openpyxl
import pytest

from declarative import compile_site
from declarative.practice.books import BOOKS, books_on
from tests.studio import pages
from tests.studio.pages import CARD_RULES, NAMES, TEAS
from tests.support.server import Reply, Web, wait_until

RULES = """\
start_urls: [{url}/]
pages:
  books:
    each: article.product_pod  # a card
    fields:
      title: h3 a
      price: {{css: p.price_color, type: price}}
    next: li.next a
output: shop.csv
settings: {{rate: unlimited}}
"""
TEA_RULES = f"""\
start_urls: [SITE/]
pages:
  main:{CARD_RULES}
MORE
output: out.csv
settings: {{rate: unlimited, retries: 0}}
"""
MANY = [(f"T{number}", f"{number}.00") for number in range(1, 31)]


@pytest.fixture
def teas(cli, web):
    """Writes a definition for these teas. What it gives runs it in this process."""

    def written(teas=TEAS, more="", name="site.yaml"):
        web["/"] = pages.cards(teas)
        cli.write(TEA_RULES.replace("MORE", more), name)
        return lambda vars=None, **options: compile_site(Path(name).name, vars=vars).run(**options)

    return written


def run(person, mode):
    person.press("Run")
    person.choose(mode)


def downloaded(person, label, card=".rows"):
    with person.tab.expect_download() as download:
        person.tab.locator(card).get_by_role("button", name=label).click()
    download.value.save_as(download.value.suggested_filename)
    return Path(download.value.suggested_filename)


def titles_in(path):
    with Path(path).open(encoding="utf-8-sig") as file:
        return [row["title"] for row in csv.DictReader(file)]


def shows(person, titles):
    wait_until(lambda: person.columns("Rows") and person.values("title", "Rows") == titles, 30)


def verdict(person):
    return person.tab.locator(".notice:has(details)").inner_text()


def choose_run(person, number):
    person.tab.get_by_role("navigation", name="Runs").get_by_text(f"Run {number}", exact=True).click()


def test_a_sample_and_a_full_run_give_the_previews_rows_to_browse_and_download(person, shop, cli):
    cli.write(RULES.format(url=shop.url))
    Path("shop.csv").write_text("title\n" + "From before the rename\n" * 50, encoding="utf-8")
    person.open("site.yaml")
    previewed = person.rows()
    run(person, "Try a sample of 20 rows")
    person.see("The sample looks healthy")
    wait_until(lambda: person.rows("Rows") == previewed)
    assert len(titles_in("shop.csv")) == 50
    person.press("Run in full")
    person.see("Run 2: 120 rows from 6 pages, just now. Every page was read. Wrote shop.csv.")
    shows(person, [book.title for book in BOOKS[:100]])
    assert downloaded(person, "Download CSV").read_bytes() == Path("shop.csv").read_bytes()
    sheet = openpyxl.load_workbook(downloaded(person, "Download Excel")).active
    assert list(sheet.values)[1:] == [(book.title, book.price) for book in BOOKS]


def test_an_incremental_run_shows_and_downloads_every_known_row(person, teas, web):
    teas(TEAS[:2], "incremental: {key: [title]}")()
    web["/"] = pages.cards(TEAS[1:3])
    person.go("results/site.yaml")
    person.press("Run in full")
    person.see("1 new and 0 changed, among 3 known rows. Wrote out.csv.")
    known = [*NAMES[1:3], NAMES[0]]
    shows(person, known)
    assert titles_in(downloaded(person, "Download CSV")) == titles_in("out.csv") == known


def test_the_good_rows_stay_in_reach_of_every_other_run_a_typo_and_a_damaged_store(person, teas, web):
    crawl = teas(MANY, "vars: {shelf: a}")
    crawl()
    crawl(limit=3)
    crawl(vars={"shelf": "b"}, output="b.csv")
    web["/"] = pages.cards(TEAS[:2])
    crawl()
    person.go("results/site.yaml")
    shows(person, NAMES[:2])
    assert [re.sub(r"\s+", " ", label) for label in person.tab.locator(".runs button").all_inner_texts()] == [
        "Run 1 · last good healthy, 30 rows",
        "Run 4 · newest unhealthy, 2 rows",
        "Run 3 healthy, other vars, 30 rows",
        "Run 2 sample, 3 rows",
    ]
    crawl(limit=1)
    assert titles_in(downloaded(person, "Download CSV")) == NAMES[:2]

    Path(".rubberneck/site/run-0005.db").write_bytes(b"damaged" * 1000)
    Path("site.yaml").write_text(Path("site.yaml").read_text("utf-8").replace("start_urls", "start_ulrs"), "utf-8")
    person.go()
    person.see("Has a mistake")
    person.tab.get_by_role("link", name="Results: site.yaml").click()
    person.see("Run 5 cannot be read")
    choose_run(person, 1)
    shows(person, [name for name, _ in MANY])
    assert downloaded(person, "Download CSV").read_bytes() == Path("out.csv").read_bytes()


def test_the_run_on_the_screen_is_accepted_after_saying_what_it_replaces_and_a_sample_never(person, teas, web):
    crawl = teas(MANY)
    crawl()
    web["/"] = pages.cards(TEAS[:2])
    crawl()
    web["/"] = "<p>Closed</p>" + pages.cards(TEAS[:1])
    Path("site.yaml").write_text(Path("site.yaml").read_text("utf-8") + "expect: {min_items: 2}\n", "utf-8")
    crawl(limit=20)
    person.go("results/site.yaml")
    assert "wrong with this sample" in verdict(person) and "Accept" not in verdict(person)
    assert "only a sample" in person.studio.post("accept_run", file="site.yaml", number=3, accept=True).json()["error"]
    choose_run(person, 2)
    person.press("Accept run 2…")
    asked = len(web.hits)
    assert "Run 2 has 2 rows. Accepting it writes out.csv. That replaces the 30 rows of run 1" in person.answer(
        "Accept it"
    )
    person.see("Run 2 · last good")
    assert titles_in("out.csv") == NAMES[:2] and len(web.hits) == asked


def test_a_stop_is_quick_and_the_stopped_sample_goes_on(person, cli, web):
    release = threading.Event()

    def page(hit):
        number = int(hit.path[1:])
        if number == 4:
            release.wait(60)
        return f"<h1>{number}</h1><a href=/{number + 1}>next</a>"

    web["*"] = page
    cli.write("start_urls: [SITE/1]\npages: {main: {fields: {title: h1}, next: a}}\nsettings: {rate: unlimited}")
    person.go("results/site.yaml")
    person.press("Try a sample")
    person.see(re.compile(r"3 rows from 3 pages so far"))
    with person.tab.expect_response("**/api/stop"):
        person.press("Stop")
    # The site has not answered yet.
    assert not person.studio.call("status", file="site.yaml")["isGoing"]
    release.set()
    person.see("The sample stopped before the end")
    shows(person, ["1", "2", "3"])
    assert "Start over" in verdict(person)
    person.press("Go on")
    person.see("Run 1: 20 rows")
    assert web.targets().count("/1") == 1


def test_retry_goes_on_with_the_sample_that_is_shown_and_start_over_makes_a_new_one(person, teas, web):
    web["*"], web["/tea/Assam"] = pages.tea_page, Reply(status=500)
    crawl = teas(more="    detail: {css: a, to: tea}\n  tea: {fields: {origin: .origin}}")
    crawl(limit=20)
    person.go("results/site.yaml")
    assert "repair" not in verdict(person)
    person.press("Start over")
    person.see("Run 2: ")
    person.see("Retry what failed")
    web["/tea/Assam"] = pages.tea_page
    person.press("Retry what failed")
    person.see("The sample looks healthy")
    assert "Run 2: 6 rows" in verdict(person) and web.targets().count("/") == 2


def test_the_verdict_tells_of_dead_pages_robots_txt_the_starting_point_and_a_lost_alert(person, teas, web):
    web["/robots.txt"] = Reply("User-agent: *\nDisallow: /tea/Assam", type="text/plain")
    web["/tea/Sencha"], web["/hook"] = pages.tea_page, Reply(status=400)
    more = (
        "    detail: {css: a, to: tea}\n  tea: {fields: {origin: .origin}}\nwatch: {key: [title], notify: [SITE/hook]}"
    )
    crawl = teas(more=more + "\nexpect: {max_failed: 100%}")
    crawl()
    person.go("results/site.yaml")
    said = verdict(person)
    assert "4 links led to a page that does not exist" in said and "robots.txt forbids 1 page" in said
    assert "starting point" in said and "Every page was read" not in said
    web["/"] = pages.cards().replace("£6.00", "£7.00")
    crawl()
    person.go("results/site.yaml")
    assert "an alert was not delivered" in verdict(person) and "HTTP 400" in verdict(person)


def test_a_site_that_is_down_gets_no_offer_of_repair(person, cli):
    with Web() as gone:
        cli.write(TEA_RULES.replace("SITE", gone.url).replace("MORE", ""))
    compile_site("site.yaml").run()
    person.go()
    assert "Repair" not in person.tab.locator(".sites li").inner_text()
    person.tab.get_by_role("link", name="Results: site.yaml").click()
    assert "the site may be down" in verdict(person) and "repair" not in verdict(person)


def test_rows_and_changes_are_searched_sorted_and_paged_to_their_end(person, cli, web):
    rules = "{format: json, each: '@', fields: {title: title, stock: stock}}"
    cli.write(f"start_urls: [SITE/]\npages: {{main: {rules}}}\nwatch: {{key: [title]}}\n")
    for extra in (0, 1):
        web["/"] = [{"title": f"Thé {number}", "stock": number + extra * (number < 130)} for number in range(1050)]
        compile_site("site.yaml").run()
    person.go("results/site.yaml")
    person.tab.locator(".rows").get_by_role("button", name="Last").click()
    shows(person, [f"Thé {number}" for number in range(1000, 1050)])
    for _ in range(2):
        person.press("Sort by stock")
    shows(person, [f"Thé {number}" for number in range(1049, 949, -1)])
    person.type_in(person.tab.get_by_label("Search rows"), "THÉ 104")
    shows(person, [*(f"Thé {number}" for number in range(1049, 1039, -1)), "Thé 104", "Thé 103"])
    person.see("130 changes")
    person.tab.locator(".changes").get_by_role("button", name="Next").click()
    person.see("101–130 of 130")
    assert len(downloaded(person, "Download CSV", ".changes").read_text("utf-8-sig").splitlines()) == 131


def test_a_definition_that_was_run_from_its_own_folder_is_found_and_run_there(person, teas, monkeypatch):
    Path("teas").mkdir()
    crawl = teas(name="teas/site.yaml")
    with monkeypatch.context() as inside:
        inside.chdir("teas")
        crawl()
    person.go()
    person.see("Run 1: 6 rows")
    person.tab.get_by_role("link", name="Results: teas/site.yaml").click()
    person.press("Run in full")
    person.see("Run 2: 6 rows from 1 page, just now")
    assert not Path("out.csv").exists() and titles_in("teas/out.csv") == NAMES


def test_a_repair_is_accepted_and_build_then_shows_the_new_page(person, shop, cli):
    cli.write(RULES.format(url=shop.url))
    compile_site("site.yaml").run()
    person.open("site.yaml")
    shop.redesigned, before = True, Path("shop.csv").read_bytes()
    run(person, "Run in full")
    person.see("It has not replaced your earlier data")
    assert "Found 0 rows" in verdict(person) and Path("shop.csv").read_bytes() == before
    person.tab.get_by_role("link", name="Look for a repair").click()
    assert "product_pod" in person.tab.locator(".diff del").first.inner_text()
    assert "product_pod" in Path("site.yaml").read_text(encoding="utf-8")
    person.press("Accept and run")
    person.see("The run is healthy")
    assert "# a card" in (repaired := Path("site.yaml").read_text(encoding="utf-8")) and "product_pod" not in repaired
    assert titles_in("shop.csv") == [book.title for book in books_on(0)]
    person.tab.get_by_role("link", name="Build").click()
    person.wait()
    assert person.values("title") == [book.title for book in BOOKS[:20]]


def test_another_definitions_output_is_replaced_only_after_a_question_and_by_a_healthy_run(person, teas):
    teas(name="first.yaml")()
    before = Path("out.csv").read_bytes()
    teas(TEAS[:4], "expect: {min_items: 5}")
    person.go("results/site.yaml")
    person.press("Run in full")
    person.press("Replace it…")
    assert "those that first.yaml wrote to out.csv" in person.answer("Run and replace")
    person.see("Something is wrong with this run")
    assert Path("out.csv").read_bytes() == before
    teas(TEAS[:5], "expect: {min_items: 5}")
    person.press("Run in full")
    person.press("Replace it…")
    person.answer("Run and replace")
    person.see("Wrote out.csv")
    assert [row["title"] for row in csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())] == NAMES[:5]
