import codecs
import gzip

import pytest

from declarative.client.client import Client
from declarative.definition import load
from rubberneck.errors import RequestError, RubberneckError, UsageError
from tests.support.server import Reply, Web, links, redirect

SIMPLE = "start_urls: [SITE/shop/]\npages: {main: {fields: {title: h1}, follow: [a]}}\n"
LOGIN = "login: {url: SITE/login, form: {password: '${env.SHOP_PASSWORD}'}, success: b}\n"


@pytest.fixture
def client(cli):
    made = []

    def make(text=SIMPLE):
        cli.write(text)
        made.append(Client(load("site.yaml")))
        return made[-1]

    yield make
    for one in made:
        one.close()


def test_answers_come_in_order_and_a_request_can_be_repeated(client, web):
    web["/shop/"], web["/a"], web["/pdf"] = links("/gone", "/a", "/no", "/pdf", "/a"), "<h1>A</h1>", b"%PDF-1"
    web["/robots.txt"] = "User-agent: *\nDisallow: /no"
    site = client()
    answers = site.fetch([link.request for link in site.parse(site.get(f"{web.url}/shop/")).links])
    assert [one.reason if isinstance(one, RequestError) else one.text for one in answers] == [
        "HTTP 404",
        "<h1>A</h1>",
        "forbidden by robots.txt",
        "not a page",
        "<h1>A</h1>",
    ]


def test_login_cookies_robots_and_pace_last_between_calls(client, web, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "opensesame")
    web["/login"] = Reply("<b>in</b>", headers={"Set-Cookie": "sid=1"})
    web["*"] = lambda hit: hit.headers["Cookie"]
    site = client(SIMPLE + LOGIN + "settings: {rate: 10}")
    assert [site.get(f"{web.url}/{n}").text for n in range(3)] == ["sid=1"] * 3
    assert sorted(hit.path for hit in web.hits) == ["/0", "/1", "/2", "/login", "/robots.txt"]
    assert web.hits[-1].at - web.hits[0].at > 0.2


def test_a_refused_login_and_an_unset_variable_are_named(client, web, monkeypatch):
    with pytest.raises(UsageError, match="SHOP_PASSWORD"):
        client(SIMPLE + LOGIN).get(web.url)
    assert web.hits == []
    monkeypatch.setenv("SHOP_PASSWORD", "opensesame")
    web["/login"] = "no"
    with pytest.raises(RubberneckError, match="login failed"):
        client(SIMPLE + LOGIN).get(web.url)


def test_nothing_is_left_on_disk(client, web, tmp_path):
    web["/shop/"] = "<h1>A</h1>"
    extras = "settings: {cache: 1h}\ncomponents: {downloader_middlewares: [archive], pipeline: sqlite}"
    with client(SIMPLE + extras) as site:
        assert site.get(f"{web.url}/shop/").ok
    assert [path.name for path in tmp_path.iterdir()] == ["site.yaml"]


def test_the_definitions_headers_do_not_go_to_another_site(client, web):
    site = client(SIMPLE + "settings: {headers: {X-Key: k}}")
    with Web() as other:
        web["/x"] = other["/x"] = lambda hit: hit.headers.get("X-Key", "none")
        assert [site.get(f"{server.url}/x").text for server in (web, other)] == ["k", "none"]


def test_a_start_url_is_sent_as_written_and_redirects_are_followed(client, web):
    web["/api"], web["/end"] = lambda hit: redirect(f"/end?q={hit.form['q']}"), "done"
    site = client("start_urls: [{url: SITE/api, form: {q: mug}}]\npages: {main: {fields: {title: h1}}}")
    assert site.get(f"{web.url}/api").url == f"{web.url}/end?q=mug"


def test_starts_go_through_sitemaps(client, web):
    web["/index.xml"] = f"<sitemapindex><sitemap><loc>{web.url}/1.gz</loc></sitemap></sitemapindex>"
    listed = "".join(f"<url><loc>{web.url}/{path}</loc></url>" for path in ("about", "p/1", "p/2", "p/3"))
    web["/1.gz"] = Reply(gzip.compress(f"<urlset>{listed}</urlset>".encode()), type="application/gzip")
    site = client("start_urls: [{sitemap: SITE/index.xml, match: /p/}]\npages: {main: {fields: {title: h1}}}")
    assert [request.url for request in site.starts(2)] == [f"{web.url}/p/1", f"{web.url}/p/2"]


def test_without_a_definition(web):
    web["/"] = "<h1>A</h1>"
    with Client() as site:
        assert site.get(web.url).css("h1::text").get() == "A"
        with pytest.raises(RubberneckError, match="/gone: HTTP 404"):
            site.get(f"{web.url}/gone")


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("", "SITE/shop/next"),
        ('<base href="https://example.org/base/">', "https://example.org/base/next"),
        ('<link rel="canonical" href="/other/page">', "SITE/other/next"),
        ("<!-- saved from url=(0024)https://example.org/a/b -->", "https://example.org/a/next"),
    ],
)
def test_a_file_makes_no_request_and_its_links_resolve(client, web, tmp_path, head, expected):
    (tmp_path / "page.html").write_text(f"{head}<a href=next>x</a>")
    site = client(SIMPLE + LOGIN + "settings: {allowed_domains: any}")
    (link,) = site.parse(site.get("page.html")).links
    assert link.request.url == expected.replace("SITE", web.url) and web.hits == []


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        *((encoding, "") for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("utf-16", "<meta charset=utf-8>"),
        ("utf-8-sig", "<meta charset=iso-8859-1>"),
        ("cp1252", "<meta charset=iso-8859-1>"),
    ],
)
def test_a_file_in_any_encoding(tmp_path, declared, encoding):
    (tmp_path / "page.html").write_bytes(codecs.encode(f"<html>{declared}<h1>Café at £5</h1>", encoding))
    assert Client().get("page.html").css("h1::text").get() == "Café at £5"


def test_a_browsers_single_file(tmp_path):
    (tmp_path / "page.mhtml").write_bytes(
        b'From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n'
        b"--B\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        b'Content-Location: https://example.org/a\r\n\r\n<h1 class=3D"t">Caf=C3=\r\n=A9</h1>\r\n--B--\r\n'
    )
    response = Client().get("page.mhtml")
    assert (response.url, response.css("h1.t::text").get()) == ("https://example.org/a", "Café")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("none.html", "cannot read"),
        (".", "cannot read"),
        ("example.org/a", "https://example.org/a"),
        ("a.png", "not a page"),
    ],
)
def test_what_is_no_page_is_named(tmp_path, name, said):
    (tmp_path / "a.png").write_bytes(b"\x89PNG")
    with pytest.raises(UsageError, match=said):
        Client().get(name)
