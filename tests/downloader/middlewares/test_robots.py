import pytest

from rubberneck import ComponentSpec
from tests.downloader.peers import closed_port
from tests.support.server import Reply, in_turn, redirect

RULES = "User-agent: *\nDisallow: /no\n"


@pytest.fixture(autouse=True)
def pages(web):
    web["*"] = "page"


@pytest.mark.parametrize(
    "answer",
    [
        *(Reply(RULES, status) for status in (400, 401, 403, 404, 410, 429, 302)),
        Reply(status=204),
        "<html>Welcome</html>",
        redirect("/robots.txt"),
        redirect("ftp://127.0.0.1/robots.txt"),
    ],
)
def test_without_a_file_all_is_allowed(visit, web, answer):
    web["/robots.txt"] = answer
    assert visit("/no", middlewares=[ComponentSpec("retry", {"max_retries": 0})]).pages == {"/no": "page"}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Reply(status=500), "robots.txt answered HTTP 500"),
        (Reply(RULES, length=999), "cut-off body"),
        (RULES + "Crawl-delay: 86400", "Crawl-delay is too long"),
    ],
)
def test_with_a_failing_file_nothing_is(visit, web, other, answer, reason):
    web["/robots.txt"] = answer
    spider = visit("/a", "/b", f"{other.url}/")
    assert spider.failures == {"/a": reason, "/b": reason} and web.targets() == [] and len(spider.pages) == 1


def test_a_host_that_is_down_is_tried_once_for_all_its_requests(visit):
    with closed_port() as port:
        spider = visit(*(f"http://127.0.0.1:{port}/{n}" for n in range(50)))
    assert list(spider.failures.values()) == ["connection refused"] * 50


def test_it_is_read_once_through_faults_and_redirects(visit, web, other):
    web["/robots.txt"], other["/rules"] = in_turn(Reply(status=500), redirect(f"{other.url}/rules")), RULES
    spider = visit("/no", *(f"/{n}" for n in range(9)), f"{other.url}/no")
    assert len(spider.pages) == 10 and spider.stats.skipped == {"forbidden by robots.txt": 1}
    assert [hit.path for hit in web.hits].count("/robots.txt") == 2


def test_each_hop_is_judged_by_its_own_host(visit, web, other):
    web["/no"], other["/robots.txt"] = redirect(f"{other.url}/no"), RULES
    assert visit("/no").stats.skipped == {"forbidden by robots.txt": 1} and other.targets() == []


def test_the_downloaders_user_agent_picks_the_rules(visit, web):
    web["/robots.txt"] = "User-agent: teabot\nDisallow: /a\n\nUser-agent: rubberneck\nDisallow: /b"
    assert list(visit("/a", "/b").pages) == ["/a"]
    assert list(visit("/a", "/b", downloader=ComponentSpec("session_pool", {"user_agent": "TeaBot/1"})).pages) == ["/b"]


def test_crawl_delay_spaces_hops_too(visit, web):
    web["/robots.txt"], web["/a"] = RULES + "Crawl-delay: 0.15", redirect("/b")
    spider = visit("/a", "/c")
    assert len(spider.pages) == 2 and web.hits[-1].at - web.hits[1].at > 0.2


def test_rules_past_the_size_limit_are_left_out(visit, web):
    web["/robots.txt"] = RULES + "# filler\n" * 60_000 + "Disallow: /"
    assert list(visit("/no", "/yes").pages) == ["/yes"]
