import pytest

from declarative import compile_site
from rubberneck import Engine, Request
from rubberneck.errors import UsageError
from tests.support.command import read_items
from tests.support.server import links

PYTHON = "python: hooks.py"


def hooks(site, text):
    site.write(text, "hooks.py")


def test_process_changes_and_drops_items_and_keeps_their_parts(site, web):
    web["/"], web["*"] = "<p>a</p><p>b</p>", lambda hit: f"<h1>{hit.path}</h1>"
    hooks(site, """
        def tidy(item, response):
            if item["name"] != "b":
                return {"status": response.status, **item, "_id": item["name"] * 2}
    """)  # fmt: skip
    (item,) = site.crawl("""
        python: hooks.py
        start_urls: [SITE/]
        pages:
          list:
            each: p
            fields: {name: p, _id: p, doc: {value: /doc, type: file}}
            process: tidy
            detail: {url: '/${_id}', to: one}
          one: {fields: {title: h1}}
    """)
    assert item.pop("doc").startswith("files/") and item == {"status": 200, "name": "a", "title": "/aa"}
    assert site.note("by tidy")["count"] == 1


def test_what_process_does_to_a_hidden_page_field_reaches_no_other_item(site, web):
    web["/"] = "<i>x</i><i>y</i><p>a</p><p>b</p>"
    hooks(site, "def take(item, response): return {'last': item['_all'].pop()}")
    rules = "page_fields: {_all: {css: i, many: true}}\neach: p\nfields: {name: p}\nprocess: take"
    assert site.page(rules, top=PYTHON) == [{"last": "y"}, {"last": "y"}]


def test_where_sees_what_process_adds(site, web):
    web["/"] = "<p>a</p><p>bbb</p>"
    hooks(site, "def size(item, response): return item | {'size': len(item['name'])}")
    rules = "each: p\nfields: {name: p}\nprocess: size\nwhere: {size: {min: 2}}"
    assert site.page(rules, top=PYTHON) == [{"name": "bbb", "size": 3}]


def test_a_parse_hook_gives_items_and_requests(site, web, other):
    web["*"] = lambda hit: f"<h1>{hit.path}</h1>"
    hooks(site, f"""
        from rubberneck import Item, Request

        def read(response):
            row = {{}}
            for row["_n"] in (1, 2):
                yield row
            if response.url.endswith("/"):
                yield Item({{"x": 1}}, type="extra")
                yield from (Request(url) for url in ("again", "mailto:a", "http://[x", "{other.url}/"))
                yield response.follow("/tea", meta={{"page": "tea"}})
    """)  # fmt: skip
    items = site.crawl("""
        python: hooks.py
        start_urls: [SITE/]
        pages: {list: {parse: read, item_type: row}, tea: {fields: {title: h1}, item_type: tea}}
    """)
    rows = [["row", 1], ["row", 2]]
    assert [list(item.values()) for item in items] == [*rows, ["extra", 1], *rows, ["tea", "/tea"]]
    assert site.note("a link is malformed") and site.note("on another site") and not site.failures


def test_a_parse_hooks_items_get_the_page_types_rules(site, web):
    web["/"], web["/list"] = "<b>shop</b>" + links("/list"), "3 1 3 4"
    hooks(site, """
        def read(response): return [{"n": int(word)} for word in response.text.split()]
        def mark(item, response): return item | {"seen": True}
    """)  # fmt: skip
    assert site.crawl("""
        python: hooks.py
        start_urls: [SITE/]
        pages:
          home: {follow: [{css: a, to: list, carry: {shop: b}}]}
          list: {parse: read, process: mark, where: {n: {min: 2}}, unique: [n]}
    """) == [{"shop": "shop", "n": n, "seen": True} for n in (3, 4)]


@pytest.mark.parametrize("past_the_end", ["", "3"])
@pytest.mark.parametrize("rules", ["", "follow: [{css: a, to: about}], "])
def test_counting_pages_goes_by_what_the_hook_finds(site, web, past_the_end, rules):
    def page(hit):
        number = int(hit.query.get("page", 1))
        return f"<i>{number if number < 4 else past_the_end}</i><footer>{hit.at}</footer>" + links("/about")

    web["/"], web["/about"] = page, ""
    hooks(site, "def read(r): return [{'n': n, 'url': r.url} for n in r.css('i::text').getall()]")
    pages = f"pages: {{list: {{{rules}parse: read, next: {{param: page}}}}, about: {{follow: [b]}}}}"
    assert [item["n"] for item in site.crawl(f"{PYTHON}\nstart_urls: [SITE/]\n{pages}")] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("target", "items"),
    [
        ("parse: more", [{"name": "a", "more": 1}]),
        ("parse: none", [{"name": "a"}]),
        ("parse: none, fields: {x: u}", [{"name": "a", "x": None}]),
    ],
)
def test_a_parse_hook_on_a_detail_page(site, web, target, items):
    web["/"], web["/a"] = "<a href=/a>a</a>", "<p>"
    hooks(site, "def more(response): yield {'more': 1}\ndef none(response): pass")
    pages = f"pages: {{list: {{fields: {{name: a}}, detail: {{css: a, to: one}}}}, one: {{{target}}}}}"
    assert site.crawl(f"{PYTHON}\nstart_urls: [SITE/]\n{pages}") == items


def test_a_spider_class_as_a_hook_is_opened_and_closed(site, web):
    web["/"] = "x"
    hooks(site, """
        from pathlib import Path
        from rubberneck import Spider

        class Own(Spider):
            def open(self): self.word = "opened"
            def close(self): Path("closed").write_text("{}")
            def parse(self, response): yield {"word": self.word}
    """)  # fmt: skip
    assert site.page("parse: Own", top=PYTHON) == [{"word": "opened"}] and read_items("closed") == [{}]


@pytest.mark.parametrize("following", ["next: a", "next: {param: page}", "follow: [a]"])
@pytest.mark.parametrize(
    "rules",
    ["fields: {n: {css: i, transform: [{python: check}]}}", "fields: {n: i}\nprocess: process", "parse: parse"],
)
def test_an_exception_fails_that_page_only_and_names_its_line(site, web, rules, following):
    for n in (1, 2, 3):
        web[f"/?page={n}"] = f"<i>{n}</i>" + links(f"?page={n + 1}")
    hooks(site, """
        def check(value):
            return {"1": "1", "3": "3"}[value]

        def process(item, response): return {"n": check(item["n"])}
        def parse(response): yield {"n": check(response.css("i::text").get())}
    """)  # fmt: skip
    assert site.page(f"{rules}\n{following}", "SITE/?page=1", PYTHON) == [{"n": "1"}, {"n": "3"}]
    assert site.failures == {"KeyError at hooks.py:2": [f"{web.url}/?page=2"]}


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("fields: {n: i}\nprocess: wrong", "wrong must return the item or None"),
        ("parse: lost", "lost gave a request for an unknown page type"),
    ],
)
def test_a_hook_that_gives_the_wrong_thing(site, web, rules, reason):
    web["/"] = "<i>1</i>"
    hooks(site, "def wrong(item, response): return True\ndef lost(r): yield r.follow('/', meta={'page': 'mian'})")
    assert site.page(rules, top=PYTHON) == [] and list(site.failures) == [reason]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def raed(response): pass", "has no function 'read'; did you mean 'raed'"),
        ("x = 1\ndef read(:", "hooks.py:2"),
        ("x = 1\nimport no_such_module", "hooks.py:2"),
        ("from rubberneck import Spider\nclass read(Spider): pass", "cannot make a read.*parse"),
    ],
)
def test_a_bad_file_is_refused_before_any_request(site, web, text, words):
    hooks(site, text)
    with pytest.raises(UsageError, match=words):
        site.page("parse: read", top=PYTHON)
    assert not web.hits


def test_registered_components_can_be_named(site, web):
    hooks(site, """
        import json
        from rubberneck import Downloader, DownloaderMiddleware, Pipeline, Response, register

        @register("test_canned")
        class Canned(Downloader):
            def __init__(self, timeout): self.timeout = timeout
            def fetch(self, request):
                yield Response(request.url, body=f"<h1>{self.timeout:.0f} {request.headers['x']}</h1>")

        @register("test_stamp")
        class Stamp(DownloaderMiddleware):
            def __init__(self, word): self.word = word
            def process_input(self, request): return request.with_headers({"X": self.word})

        @register("test_keep")
        class Keep(Pipeline):
            def process_item(self, item):
                with open("kept", "a") as file: print(json.dumps(item), file=file)
    """)  # fmt: skip
    top = (
        "components: {downloader: test_canned, pipeline: test_keep, downloader_middlewares: [{test_stamp: {word: hi}}]}"
    )
    assert (
        site.page("fields: {title: h1}", top=f"{PYTHON}\n{top}", timeout=7) == read_items("kept") == [{"title": "7 hi"}]
    )


def test_a_generated_spider_can_be_subclassed_and_run_by_the_engine(site, web):
    web["/own"], web["/next"] = "<h1>own</h1>" + links("/next"), "<h1>next</h1>"
    site.write("name: tea shop\nstart_urls: [SITE/]\npages: {main: {fields: {title: h1}, follow: [a]}}")
    compiled = compile_site("site.yaml")

    class Own(compiled.spider_class):
        def start_requests(self):
            yield Request(f"{web.url}/own")

    assert compiled.spider_class.__name__ == "TeaShopSpider"
    assert Engine(Own(), **compiled.components).run().items == 2
    assert compiled.run(Own(), output="out.jsonl").healthy
    assert read_items("out.jsonl") == [{"title": "own"}, {"title": "next"}]
