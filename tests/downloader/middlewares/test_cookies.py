import pytest

from declarative.client.state import MemoryState
from rubberneck import ComponentSpec, Request
from rubberneck.downloader.middlewares.cookies import CookiesDownloaderMiddleware
from rubberneck.engine.chain import Chain
from rubberneck.model import Context, Response
from tests.support.server import Reply, in_turn, links, redirect


def setting(*cookies, then=()):
    return Reply(links(*then), headers={"Set-Cookie": list(cookies)})


def show(hit):
    return hit.headers["Cookie"] or ""


def test_cookies_are_set_replaced_and_removed(visit, web):
    web["/"], web["*"] = setting("a=1", "b=1", "c=1; Path=/in", "d=1; Secure; Domain=far.test", then=["/2"]), show
    web["/2"] = setting("a=2", "b=; Max-Age=0", then=["/out", "/in/x"])
    pages = visit("/").pages
    assert (pages["/out"], pages["/in/x"]) == ("a=2", "c=1; a=2")


def test_a_redirect_and_a_refusal_set_cookies_too(visit, web):
    web["/"] = redirect("/to", cookie="a=1")
    refusal = Reply(status=503, headers={"Set-Cookie": "b=2"})
    web["/to"] = lambda hit: show(hit) if "b=" in show(hit) else refusal
    assert visit("/").pages == {"/": "a=1; b=2"}


def test_cookies_keep_to_their_domain(visit, web, dns):
    names = ["a.shop.test", "b.shop.test", "far.test"]
    dns.update({name: ["127.0.0.1"] for name in names})
    first, *shown = [
        f"http://{name}:{web.server_port}/{path}" for name, path in zip([names[0], *names], " xxx", strict=True)
    ]
    web["/"], web["*"] = setting("own=1", "wide=1; Domain=shop.test", "all=1; Domain=test", then=shown), show
    pages = visit(first.strip()).pages
    assert [set(pages[url].split("; ")) for url in shown] == [{"own=1", "wide=1"}, {"wide=1"}, {""}]


def test_a_jar_is_passed_down_and_keeps_its_cookies_apart(visit, web):
    web["/set"], web["*"] = lambda hit: setting(f"who={hit.query['as']}", then=[f"/{hit.query['as']}"]), show
    pages = visit(Request("/set?as=a", jar="a"), Request("/set?as=b", jar="b"), "/none").pages
    assert [pages[path] for path in ("/a", "/b", "/none")] == ["who=a", "who=b", ""]


def test_a_requests_own_cookie_wins(visit, web):
    web["/"], web["/to"] = Reply(status=302, headers={"Location": "/to", "Set-Cookie": ["a=site", "b=site"]}), show
    assert visit(Request("/", headers={"Cookie": "a=own"})).pages == {"/": "a=own; b=site"}


def test_cookies_survive_a_restart(visit, web):
    web["/"], web["/later"] = setting("a=1", then=["/later"]), in_turn(Reply(status=500))
    scheduler = ComponentSpec("sqlite", {"path": "queue.db"})
    assert visit("/", scheduler=scheduler).failures == {"/later": "HTTP 500"}
    web["/later"] = show
    assert visit("/", scheduler=scheduler).pages == {"/later": "a=1"}


def test_the_oldest_of_too_many_go(visit, web):
    web["*"] = lambda hit: setting(*(f"c{hit.path[1:]}_{n}=1" for n in range(50)), then=[f"/{int(hit.path[1:]) + 1}"])
    web["/4"] = show
    names = visit("/0").pages["/4"].split("; ")
    assert len(names) == 180 and "c3_49=1" in names and "c0_0=1" not in names


@pytest.fixture
def jar():
    """Asks for a URL, whose answer sets these cookies. Gives the Cookie header that was sent."""
    middleware = CookiesDownloaderMiddleware()

    def ask(url, *lines):
        def fetch(request):
            return Response(url, body=request.headers.get("cookie", ""), headers=[("Set-Cookie", one) for one in lines])

        (response,) = Chain("downloader", [middleware]).run(Request(url), fetch)
        return response.text

    ask.state = MemoryState({})
    middleware.bind(Context("shop", ask.state))
    return ask


def test_a_hosts_cookie_and_its_domains_are_two(jar):
    jar("http://shop.test/", "id=host", "id=wide; Domain=shop.test")
    assert (jar("http://shop.test/", "id=; Max-Age=0"), jar("http://a.shop.test/")) == ("id=host; id=wide", "id=wide")
    assert jar("http://shop.test/") == "id=wide"


@pytest.mark.parametrize("rest", ["", "; Max-Age=0", "; Secure", "; Path=/in", "; Domain=shop.test"])
@pytest.mark.parametrize("scope", ["", "; Domain=shop.test"])
def test_plain_http_leaves_a_secure_cookie_alone(jar, scope, rest):
    jar("https://www.shop.test/", f"sid=real; Secure{scope}")
    jar("http://www.shop.test/", f"sid=other{rest}", "theme=dark")
    assert sorted(jar("https://www.shop.test/in").split("; ")) == ["sid=real", "theme=dark"]


def test_https_may_replace_a_secure_cookie(jar):
    jar("https://shop.test/", "sid=1; Secure")
    jar("https://shop.test/", "sid=2")
    assert jar("http://shop.test/") == "sid=2"
