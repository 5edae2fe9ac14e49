"""Many threads at once give the right values. `make test-threads` runs this without the GIL."""

import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import brotlicffi
import pytest

from declarative.definition import load
from declarative.inputs.hooks import load_hooks
from declarative.spider.reader import Reader
from rubberneck import Request, Response
from rubberneck.engine import engine
from tests.support.crawling import crawl
from tests.support.server import Reply

IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
DEFINITION = r"""
start_urls: [http://shop.test/]
vars: {kinds: {k0: tea, k1: coffee}}
settings: {locale: de}
pages:
  page:
    fields:
      name: h1
      price: {label: Preis, type: price}
      day: {css: time, type: date}
      code: {xpath: '//a[re:test(@href, "\d")]/@href', regex: '/(\d+)'}
      link: {css: a, type: url}
      stock: {css: script, json: stock}
      kind: {css: h1, attr: class, transform: [{lookup: {in: kinds}}]}
      markup: {css: h1, type: html}
      story: {article: text, regex: 'Kapitel (\d+)'}
  feed:
    format: xml
    each: item
    fields: {name: title, author: 'dc:creator'}
"""


@pytest.fixture(autouse=True)
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def page(number):
    story = f"<p>Im Kapitel {number} geht es um Tee, und wie man ihn am Morgen mit viel Geduld bereitet.</p>" * 5
    body = (
        f"<h1 class=k{number % 2}>Tee {number}</h1><dl><dt>Preis<dd>{number},50 €</dl>"
        f"<time>{number % 28 + 1}. März 2026</time><a href=/{number}>mehr</a>"
        f"<script>var x = {{stock: {number}}}</script><article>{story}</article>"
    )
    item = {
        "name": f"Tee {number}",
        "price": number + 0.5,
        "day": f"2026-03-{number % 28 + 1:02}",
        "code": str(number),
        "link": f"http://shop.test/{number}",
        "stock": number,
        "kind": ("tea", "coffee")[number % 2],
        "markup": f'<h1 class="k{number % 2}">Tee {number}</h1>',
        "story": str(number),
    }
    return "page", body, [item]


def feed(number):
    items = [{"name": f"{number}.{place}", "author": f"a{number}"} for place in range(5)]
    entries = "".join("<item><title>{name}</title><dc:creator>{author}</dc:creator></item>".format(**i) for i in items)
    return "feed", f'<rss xmlns:dc="urn:dc"><channel>{entries}</channel></rss>', items


def test_threads_share_one_reader():
    definition = load(Path("site.yaml"), text=DEFINITION)
    reader = Reader(definition, load_hooks(definition))
    cases = [make(number) for number in range(150) for make in (page, feed)]

    def read(case):
        request = Request("http://shop.test/", meta={"page": case[0]})
        return [dict(item) for item in reader.read(Response(request.url, body=case[1], request=request), {}).items]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, cases)) == [items for _, _, items in cases]


def test_no_cookie_or_page_is_lost_between_threads(web):
    def answer(hit):
        number = hit.query["n"]
        body = brotlicffi.compress(f"<h1>{number}</h1>".encode() * 50, quality=1)
        return Reply(body, headers={"Set-Cookie": f"c{number}={number}", "Content-Encoding": "br"})

    def parse(response):
        yield {"text": response.css("h1")[-1].root.text}

    web["/set"], web["/sent"] = answer, lambda hit: f"<h1>{hit.headers['Cookie']}</h1>"
    numbers = [str(number) for number in range(150)]
    options = {"scheduler": "sqlite", "spider_workers": 8, "per_host": 16}
    assert crawl([f"{web.url}/set?n={number}" for number in numbers], parse, **options).texts == sorted(numbers)
    [sent] = crawl([f"{web.url}/sent"], parse, **options).texts
    assert sorted(sent.split("; ")) == sorted(f"c{number}={number}" for number in numbers)


@pytest.mark.parametrize(("cores", "threads"), [(1, 2), (6, 6), (64, 16)])
def test_the_threads_that_parse_follow_the_cores(monkeypatch, web, cores, threads):
    # Other tests leave threads that hang on purpose.
    earlier = set(threading.enumerate())

    def parse(response):
        yield {"text": sum(thread.name.startswith("spider-") for thread in set(threading.enumerate()) - earlier)}

    monkeypatch.setattr(engine, "parallel_cores", lambda: cores)
    web["/"] = "a page"
    assert crawl([web.url], parse).texts == [threads]


def test_doctor_says_whether_the_gil_is_off_and_what_switched_it_on(cli, monkeypatch):
    def gil():
        cli("doctor")
        return next(line[16:] for line in cli.out.splitlines() if line.startswith("GIL"))

    monkeypatch.delenv("PYTHON_GIL", raising=False)
    assert gil().startswith("off" if IS_FREE_THREADED else "on, as in any Python")
    monkeypatch.setenv("PYTHON_GIL", "1")
    assert (gil() == "on, switched on by PYTHON_GIL") == IS_FREE_THREADED
