"""Steps, pagers, capture and logins, from a definition and on the real Chromium."""

import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest

from declarative import Client
from declarative.practice import PracticeSite
from tests.downloader.browser.test_browser import watched  # noqa: F401
from tests.support.command import PROJECT
from tests.support.server import Reply, in_turn, redirect

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

HEAD = """<!doctype html><script>
    const $ = css => document.querySelector(css), get = async url => (await fetch(url)).json();
    const show = names => $("ul").innerHTML = names.map(name => `<li><b>${name}</b></li>`).join("");</script>"""
TEAS = "each: li\nfields: {name: b}\n"
PAGER = f"""{HEAD}<ul></ul><button>Next</button><p></p><script>
    let page = 0;
    ($("button").onclick = async () => {{
      $("ul").innerHTML = "";
      const {{names, last}} = await get(`/api?page=${{++page}}`);
      show(names);
      $("button").disabled = last;
    }})();</script>"""
PAGING = f"render: true\n{TEAS}next: {{click: button}}"
PASSWORD = "oolong 7Hq2"


def names(items):
    return [item["name"] for item in items]


def api(last):
    return lambda hit: {"names": [f"{hit.query['page']}a", f"{hit.query['page']}b"], "last": hit.query["page"] == last}


def files_with(text):
    spellings = (text.encode(), text.replace(" ", "+").encode())
    written = [path for path in Path().rglob("*") if path.is_file() and path.name != "site.yaml"]
    return [path for path in written if any(one in path.read_bytes() for one in spellings)]


BOOKS = PracticeSite.books
CHEAP = [book for subject in ("Children", "Cookery") for book in BOOKS if book.category == subject and book.price <= 30]
MANUAL = {
    section.partition("\n")[0]: example[1]
    for section in (PROJECT / "docs/browser.md").read_text(encoding="utf-8").split("\n## ")
    if (example := re.search(r"```yaml\n(.*?)```", section, re.DOTALL))
}
EXPECTED = {
    "Steps": CHEAP,
    "Pagers": BOOKS[:60],
    "Long lists": BOOKS,
    "Routes and web components": BOOKS[:40],
    "The page's own API": BOOKS[:40],
    "Logins": BOOKS[:5],
}


@pytest.mark.parametrize("title", MANUAL)
def test_an_example_of_the_manual(site, monkeypatch, title):
    monkeypatch.setenv("SHOP_PASSWORD", "bookworm")
    with PracticeSite() as shop:
        items = site.crawl(MANUAL[title].replace("http://127.0.0.1:8000", shop.url))
    assert [item["title"] for item in items] == [book.title for book in EXPECTED[title]] and site.summary.healthy


def test_steps_post_a_form_for_each_row_and_later_pages_skip_them(site, web):
    web["/"] = """<form method=post action=/find target=_blank><input name=q value=old><input type=checkbox name=all>
        <button onclick="sessionStorage.kept = 'kept'">Go</button></form>"""
    web["/find"] = lambda hit: redirect(f"/found?q={hit.form['q']}-{hit.form['all']}", 303, "seat=1")
    web["/found"] = lambda hit: (
        f"""{HEAD}<ul></ul>{"" if "p" in hit.query else f"<a href=?q={hit.query['q']}&p=2>2</a>"}
        <script>show(["{hit.query["q"]} {hit.headers["Cookie"]} " + sessionStorage.kept])</script>"""
    )
    Path("rows.csv").write_text("code\n01\n02\n")
    rules = "render: {steps: [{fill: {'[name=q]': '${code}'}}, {click: '[name=all]'}, {click: button}]}\nnext: a\n"
    items = site.page(rules + TEAS, "{url: SITE/, from_file: rows.csv}", cache="1h")
    assert names(items) == [f"{code}-on seat=1 {kept}" for code in ("01", "02") for kept in ("kept", "undefined")]
    assert site.run(offline=True) == items


def test_where_a_step_may_lead(site, web, other):
    web["/robots.txt"] = other["/robots.txt"] = Reply("User-agent: *\nDisallow: /private", type="text/plain")
    web["/hop"], web["/gone"], web["/data"] = redirect("/private"), Reply(status=403), {"name": "json"}
    targets = ["/hop", "/gone", "/data", f"{other.url}/private", f"{other.url}/open", other.url.replace(".2:", ".3:")]
    web["/"] = lambda hit: f"<a href='{targets[int(hit.query['n'])]}'>go</a>"
    rules = "render: {steps: [{click: a}]}\nfields: {name: {first: [h1, {json: name}]}}"
    items = site.page(rules, "{url: 'SITE/?n=${n}', for: {n: 0..5}}", allowed_domains="127.0.0.2", retries=0)
    assert names(items) == ["json", "other/open"] and "/private" not in web.targets() + other.targets()
    assert {reason: len(urls) for reason, urls in site.failures.items()} == {
        "a step or click led to a page forbidden by robots.txt": 2,
        "a step or click led to a page on another site": 1,
        "HTTP 403": 1,
    }


def test_a_step_that_fails_says_why(site, web):
    web["/"] = "<select><option>Green<option>Black</select><p>text</p><button hidden></button>"
    steps = ["{select: {select: Oolong}}", "{fill: {p: a}}", "{press: Entre}", "{click: button}"]
    pages = ", ".join(f"p{n}: {{render: {{steps: [{step}]}}, fields: {{a: p}}}}" for n, step in enumerate(steps))
    starts = ", ".join(f"{{url: SITE/, to: p{n}}}" for n in range(len(steps)))
    assert site.crawl(f"start_urls: [{starts}]\npages: {{{pages}}}", timeout=8, retries=0) == []
    said = (
        "step 1 (select) found nothing",
        "only: Green, Black",
        "step 1 (fill) failed",
        "Entre",
        "hidden or disabled",
    )
    assert [words for words in said if words not in site.said] == []


def test_a_typed_password_is_kept_nowhere(site, web):
    web["/"] = "<form action=/in><input id=b name=b type=password></form>"
    web["/in"] = f"{HEAD}<li><b>in</b></li><script>fetch('/missing' + location.search)</script>"
    rules = f"render: {{steps: [{{fill: {{'#b': {PASSWORD}}}}}, {{press: Enter}}]}}\n"
    (item,) = site.page(rules + "each: li\nfields: {name: b, at: {value: '${page.url}'}}", cache="1h")
    assert item["at"] == f"{web.url}/in?b=***" and site.note("HTTP 404") and files_with(PASSWORD) == []


def test_a_pager_keeps_its_tab_and_its_pages_are_cached(site, web):
    web["/"], web["/api"] = redirect("/list"), api("3")
    web["/list"] = PAGER
    items = site.page(PAGING, top="components: {downloader_middlewares: [archive]}", cache="1h")
    assert names(items) == ["1a", "1b", "2a", "2b", "3a", "3b"] and len(list(Path("pages").glob("*/*"))) == 3
    assert web.targets() == ["/", "/list", "/api?page=1", "/api?page=2", "/api?page=3"]
    assert site.run(offline=True) == items


def test_a_pager_that_posts_back_and_ends_by_doing_nothing(site, web):
    form = (
        "<li><b>{0}</b></li><form method=post onsubmit='return {0} < 2'><button name=n value={0}>Next</button></form>"
    )
    web["/"] = lambda hit: form.format(int(hit.form.get("n", 0)) + 1)
    assert names(site.page(PAGING)) == ["1", "2"] and site.summary.healthy


@pytest.mark.parametrize("fault", ["crash", "error"])
def test_a_pager_that_breaks_midway_clicks_its_way_back(site, web, watched, fault):  # noqa: F811
    program, starts = watched

    def break_down(hit):
        return os.kill(starts()[-1], signal.SIGKILL) if fault == "crash" else Reply(status=500)

    web["/"], web["/api"] = PAGER.replace("""$("ul").innerHTML = "";""", ""), api("3")
    answers = in_turn(break_down, api("3"))
    web["/api?page=2"] = lambda hit: answers(hit)(hit)
    assert names(site.page(PAGING, chromium=program)) == ["1a", "1b", "2a", "2b", "3a", "3b"]
    assert web.targets().count("/") == 2


def test_a_pager_that_adds_to_the_list_is_refused(site, web):
    web["/"] = f"""{HEAD}<ul><li><b>1</b><li><b>2</b></ul><button onclick="show([1, 2, 3, 4])">More</button>"""
    assert names(site.page(PAGING)) == ["1", "2"] and "adds to the list" in site.said and not site.summary.healthy


def test_capture_keeps_the_order_asked_for_and_fails_with_a_lost_answer(site, web):
    web["/"] = f"{HEAD}<script>for (const n of [1, 2, 2, 'old']) get(`/api?${{n}}`); get('/other')</script>"
    web["/api?1"] = lambda hit: time.sleep(0.5) or [{"name": 1}]
    web["/api?2"], web["/api?old"], web["/moved"] = [{"name": 2}], redirect("/moved"), [{"name": 3}]
    rules = "render: {capture: /api}\neach: '@'\nfields: {name: name}"
    assert names(site.page(rules)) == [1, 2, 3] and web.targets().count("/") == 1
    web["/api?2"] = Reply(status=500)
    assert site.run(retries=0) == [] and "own request failed: HTTP 500" in site.failures.popitem()[0]


def test_try_lists_json_and_saves_a_picture_of_a_failure(cli, web):
    web["/"], web["/basket"] = f"{HEAD}<p>Shop</p><script>get('/basket')</script>", {"a": 1}
    cli.write("start_urls: [SITE/]\npages: {main: {render: {capture: /teas}, fields: {a: a}}}")
    cli("try", "site.yaml", "--screenshot", "page.png", "--set", "timeout=5", code=1)
    assert f"{web.url}/basket" in cli.said and Path("page.png").read_bytes().startswith(b"\x89PNG")
    cli.write("start_urls: [SITE/]\npages: {main: {render: true, fields: {a: p}}}")
    cli("try", "site.yaml")
    assert f"  {web.url}/basket" in cli.out
    cli.write("start_urls: [SITE/]\npages: {main: {fields: {a: p}}}")
    cli("try", "site.yaml", "--screenshot", "page.png", code=2)
    assert "render: true" in cli.said


def test_routes_outlast_a_redirect(site, web):
    web["/"], web["/app"] = redirect("/app"), f"{HEAD}<ul></ul><script>show([location.hash || 'home'])</script>"
    starts = "[SITE/#/a, SITE/#!/a, SITE/app, SITE/app#/, SITE/app#reviews]"
    rules = "{render: true, fields: {name: b, at: {value: '${page.url}'}}}"
    items = site.crawl(f"start_urls: {starts}\npages: {{main: {rules}}}")
    assert [item["at"].removeprefix(web.url) for item in items] == ["/app#/a", "/app#!/a", "/app"]
    with Client("site.yaml") as client:
        assert client.get(f"{web.url}/app#/b").css("b::text").get() == "#/b"


def test_a_login_leaves_its_cookies_for_every_host(site, web, other, monkeypatch):
    monkeypatch.setenv("WORD", PASSWORD)
    web["/in"] = f"<script>document.cookie = 'began=1'; location = '{other.url}/form'</script>"
    other["/form"] = "<form method=post action=/check><input name=p type=password></form>"
    other["/check"] = lambda hit: hit.form["p"] == PASSWORD and redirect(f"{web.url}/back", 303, "id=7; HttpOnly")
    web["/back"] = Reply("<p>Hello</p>", headers={"Set-Cookie": "seat=2"})
    web["/me"] = other["/me"] = lambda hit: f"<b>{sorted(hit.headers['Cookie'].split('; '))}</b>"
    items = site.crawl(f"""
        login: {{url: SITE/in, render: {{steps: [{{fill: {{input: '${{env.WORD}}'}}}}, {{press: Enter}}]}}, success: p}}
        start_urls: [SITE/me, {other.url}/me]
        pages: {{main: {{fields: {{name: b}}}}}}
    """)
    assert names(items) == ["['began=1', 'seat=2']", "['id=7']"] and files_with(PASSWORD) == []


def test_a_page_that_waits_in_vain_behind_an_expired_login_is_read_after_a_new_one(site, web):
    web["/in"] = in_turn(*(Reply("<p>Hello</p>", headers={"Set-Cookie": f"seat={n}"}) for n in (1, 2)))
    web["/"] = lambda hit: "<li><b>order</b></li>" if hit.headers["Cookie"] == "seat=2" else "<form></form>"
    top = "login: {url: SITE/in, expired: form}"
    assert names(site.page(f"render: {{wait_for: li}}\n{TEAS}", top=top, timeout=6)) == ["order"]


@pytest.mark.parametrize(("broken", "is_gap"), [("/more", True), ("/advert", False)])
def test_a_failed_request_is_a_gap_only_if_it_should_have_brought_items(cli, web, broken, is_gap):
    web["/"] = f"""{HEAD}<ul><li><b>green</b></ul><button>More</button><script>
        fetch("/advert");
        $("button").onclick = async () => {{ show(await get("/more")); $("button").remove(); }};</script>"""
    web["/more"], web["/advert"] = Reply('["green", "black"]', type="application/json"), "ok"
    web[broken] = Reply(status=500)
    rules = "{render: {click: button}, each: li, fields: {name: b}}"
    items = cli.crawl(f"start_urls: [SITE/]\npages: {{main: {rules}}}", "--set", "retries=0", code=int(is_gap))
    assert "1 gap" in cli.said if is_gap else items == [{"name": "green"}, {"name": "black"}]
    assert (cli.folder / "out.jsonl").exists() != is_gap
