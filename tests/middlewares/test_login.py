import threading
from pathlib import Path

import pytest

from tests.support.server import Reply, in_turn, links, redirect, wait_until

FORM = (
    "<form id=login method=post><input type=hidden name=csrf value=t0k><input name=user><input type=password name=pw>"
)
BY_FORM = "url: SITE/login, submit: form, form: {user: ada, pw: right}"
LOGIN = f"login: {{{BY_FORM}, success: a.out, expired: form#login}}"
REFUSALS = {"401": Reply(status=401), "page": FORM, "403": Reply(FORM, 403), "redirect": redirect("/login?next=x")}


class Club:
    """Only the latest login holds, and for `uses` requests. It sends members on from its login page."""

    def __init__(self, web):
        self.logins, self.left, self.uses, self.refusal = 0, 0, 999, FORM
        self.lock = threading.Lock()
        web["/login"], web["/home"], web["*"] = self.log_in, "<h1>home</h1><a class=out>out</a>", self.private

    def is_member(self, hit):
        return f"sid={self.logins}" in (hit.headers["Cookie"] or "") and self.left > 0

    def log_in(self, hit):
        if hit.form != {"csrf": "t0k", "user": "ada", "pw": "right"}:
            return redirect("/home") if self.is_member(hit) else FORM
        self.logins, self.left = self.logins + 1, self.uses
        return redirect("/home", cookie=f"sid={self.logins}; Path=/")

    def private(self, hit):
        with self.lock:
            if not self.is_member(hit):
                return self.refusal
            self.left -= 1
        return f"<h1>{hit.path}</h1>"


@pytest.fixture
def club(web):
    return Club(web)


def titles(site, count, login=LOGIN, **settings):
    return site.headings(f"{{url: 'SITE/${{n}}', for: {{n: 1..{count}}}}}", login, **settings)


def paths(count):
    return [f"/{n}" for n in range(1, count + 1)]


def test_the_login_comes_first_and_once_even_if_robots_txt_forbids_it(site, web, club):
    web["/robots.txt"] = "User-agent: *\nDisallow: /login\nDisallow: /home"
    assert titles(site, 20) == paths(20)
    assert web.targets()[:3] == ["/login", "/login", "/home"] and club.logins == 1 and site.summary.pages == 20


@pytest.mark.parametrize("refusal", REFUSALS)
@pytest.mark.parametrize("uses", [5, 10])
def test_logins_that_last_a_few_requests(site, club, refusal, uses):
    club.refusal, club.uses = REFUSALS[refusal], uses
    assert titles(site, 30) == paths(30) and club.logins == 30 // uses


@pytest.mark.parametrize("refusal", REFUSALS)
def test_simultaneous_expiries_cause_one_login(site, web, club, refusal):
    together = threading.Barrier(8)

    def private(hit):
        if club.logins > 1:
            return club.private(hit)
        club.left = 0
        together.wait(20)
        return REFUSALS[refusal]

    web["*"] = private
    assert titles(site, 8, per_host=8) == paths(8) and club.logins == 2


def test_a_redirect_that_a_new_login_overtakes_does_not_become_the_home_page(site, web, club):
    def late(hit):
        wait_until(lambda: "/1" in web.targets())
        club.left = 0
        return redirect("/login?next=2")

    web["/1"] = lambda hit: (
        club.private(hit) if club.logins > 1 else wait_until(lambda: not club.left) or Reply(status=401)
    )
    web["/2"] = lambda hit: club.private(hit) if club.logins > 1 else late(hit)
    assert titles(site, 2, rate=20) == paths(2) and club.logins == 2


def test_without_expired_a_redirect_to_the_login_form_is_an_expiry(site, club):
    club.refusal, club.uses = REFUSALS["redirect"], 2
    assert titles(site, 5, f"login: {{{BY_FORM}}}", per_host=1) == paths(5)


@pytest.mark.parametrize("refusal", ["401", "page"])
def test_a_page_that_is_always_refused_gets_one_more_login(site, web, club, refusal):
    web["/2"] = REFUSALS[refusal]
    assert titles(site, 2, per_host=1) == ["/1"] and club.logins == 2
    assert site.failures == {"still refused after logging in again": [f"{web.url}/2"]}


def test_such_a_page_fails_alone_in_a_busy_crawl(site, web, club):
    web["/1"] = REFUSALS["401"]
    assert titles(site, 60) == paths(60)[1:] and club.logins <= 4


def test_a_link_to_the_login_page_is_no_expiry(site, web, club):
    web["/1"], web["/login"] = "<h1>/1</h1>" + links("/login"), lambda hit: club.log_in(hit) if hit.body else FORM
    assert titles(site, 1) == ["/1"] and club.logins == 1


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_login_page_is_not_saved_as_the_file(site, web, club, refusal):
    club.refusal, club.uses = REFUSALS[refusal], 1
    (item,) = site.page("fields: {title: h1, doc: {value: /doc.txt, type: file}}", top=LOGIN)
    assert Path(item["doc"]).read_text() == "<h1>/doc.txt</h1>" and club.logins == 2


def test_a_login_page_is_not_read_as_the_sitemap(site, web, club):
    web["/map"] = in_turn(FORM, Reply(f"{web.url}/1", type="text/plain"))
    assert site.headings("sitemap: SITE/map", LOGIN) == ["/1"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("submit: form, form: {pw: wr0ng}, success: a.out", "success ('a.out') found nothing"),
        ("submit: form, form: {pw: wr0ng}, expired: form", "asks for a login again"),
        ("submit: form, form: {pw: wr0ng}", "asks for a login again"),
        ("query: {pw: wr0ng}, success: a.out", "check the user name and password"),
        ("submit: form.typo", "'form.typo' matches no form"),
        ("body: {pw: wr0ng}, fields: {token: {css: .token}}, expired: .none", "its fields found nothing"),
    ],
)
def test_a_login_that_fails_stops_the_run(site, web, club, keys, words):
    assert titles(site, 9, f"login: {{url: SITE/login, {keys}}}") == []
    assert words in site.summary.ending and "wr0ng" not in site.said and not site.summary.healthy
    assert {hit.path for hit in web.hits} == {"/robots.txt", "/login"}


@pytest.mark.parametrize(("status", "tries"), [(401, 1), (503, 4)])
def test_only_a_passing_fault_of_the_login_is_retried(site, web, status, tries):
    web["/login"] = Reply(status=status)
    assert titles(site, 1) == [] and f"login failed: HTTP {status}" in site.summary.ending
    assert web.targets() == ["/login"] * tries


def test_a_resumed_run_logs_in_anew_despite_its_stale_cookie(site, web, club):
    club.uses = 2
    web["/login"] = lambda hit: Reply(status=403) if club.logins else club.log_in(hit)
    assert titles(site, 5, per_host=1) == [] and site.summary.state == "unfinished"
    web["/login"] = lambda hit: Reply(status=400) if not hit.body and hit.headers["Cookie"] else club.log_in(hit)
    club.uses = 9
    assert titles(site, 5) == paths(5) and site.summary.run == 1 and web.targets().count("/1") == 1


class Api:
    """Each token serves two requests, wherever in them it is."""

    def __init__(self, web):
        self.number, self.left = 0, 0
        web["/token"], web["*"] = self.log_in, self.private

    def log_in(self, hit):
        assert "t0ken" not in str(hit.headers)
        self.number, self.left = self.number + 1, 2
        return {"token": f"t0ken{self.number}"}

    def private(self, hit):
        if f"t0ken{self.number}" not in f"{hit.target} {hit.body} {hit.headers['Authorization']}" or not self.left:
            return Reply(status=401)
        self.left -= 1
        number = int(hit.query.get("page", 1))
        return {"n": number, "bad": "x", "next": number + 1} if number <= 5 else {}


BY_TOKEN = "login: {url: SITE/token, body: {user: ada}, fields: {token: {json: token}}}\n"
PAGES = "format: json\nfields: {n: n, bad: {json: bad, type: int}}\nnext: "
TOKEN_PLACES = [
    ("SITE/", "settings: {headers: {Authorization: 'Bearer ${login.token}'}}", "{param: page}"),
    ("{url: SITE/, headers: {Authorization: '${login.token}'}}", "", "{param: page}"),
    ("{url: SITE/, body: {key: '${login.token}'}}", "", "{param: page}"),
    ("{url: SITE/, form: {key: '${login.token}'}}", "", "{param: page}"),
    ("SITE/${login.token}/", "", "{json: next, url: '?page=${value}'}"),
    ("SITE/?key=${login.token}", "", "{json: next, query: {page: '${value}'}}"),
]


@pytest.mark.parametrize(("start", "settings", "rule"), TOKEN_PLACES)
def test_a_token_is_always_the_latest_is_never_shown_and_is_not_needed_offline(site, web, start, settings, rule):
    api = Api(web)
    items = site.page(PAGES + rule, start, BY_TOKEN + settings, cache="1h")
    assert [item["n"] for item in items] == [1, 2, 3, 4, 5] and api.number == 3
    assert site.note("'bad' is not readable") and "t0ken" not in site.said
    web.hits.clear()
    assert site.run(offline=True) == items and not web.hits


def test_the_cache_keeps_the_page_and_not_the_refusal(site, web, club):
    club.refusal, club.uses = REFUSALS["redirect"], 2
    assert titles(site, 5, cache="1h") == paths(5)
    web.hits.clear()
    assert site.run(cache="1h") == site.run(offline=True) == [{"title": path} for path in paths(5)]
    assert web.targets() == ["/login", "/login", "/home"]


def test_secrets_from_the_environment_are_never_shown(cli, web, monkeypatch):
    monkeypatch.setenv("CLUB_PASSWORD", "s3cr&t word")
    web["/login"], web["/"] = (
        "<a class=out>",
        lambda hit: f"<h1>{hit.target}</h1>" + links(f"/gone?{hit.target}", "/500"),
    )
    web["/500"] = lambda hit: redirect("ftp://x/s3cr&t word")
    definition = """
        login: {url: SITE/login, query: {pw: '${env.CLUB_PASSWORD}'}, success: a.out}
        start_urls: [{url: SITE/, query: {key: '${env.CLUB_PASSWORD}'}}]
        pages: {main: {fields: {n: {css: h1, type: date}}, follow: [a]}}
    """
    cli.crawl(definition, "-v", "--log", "log.jsonl", "--stats", "stats.json", "--report", "report.html", code=1)
    shown = cli.said + "".join(Path(name).read_text() for name in ("log.jsonl", "stats.json", "report.html"))
    assert "key=***" in shown and "s3cr" not in shown


@pytest.mark.parametrize("uses", [1, 2])
@pytest.mark.parametrize("refusal", ["401", "redirect"])
def test_a_short_session_is_first_used_by_the_request_that_asked_for_it(site, club, uses, refusal):
    club.refusal, club.uses = REFUSALS[refusal], uses
    assert titles(site, 30) == paths(30) and not site.failures
