import pytest

from tests.support.server import Reply

FIELDS = """
pages:
  main:
    fields:
      url: {value: '${page.url}'}
      label: {value: 'at ${url}'}
      text: h1
      _key: {value: '${page.url}', transform: [{query_param: key}]}
    detail: {url: '/more?key=${_key}', to: more}
  more: {fields: {more: {value: '${page.url}'}, title: h1}}
"""


def test_a_secret_in_an_address_is_used_for_links_and_masked_in_items(cli, web, monkeypatch):
    monkeypatch.setenv("KEY", "a b&c")
    web["*"] = "<h1>a b&amp;c</h1>"
    (item,) = cli.crawl("start_urls: ['SITE/${env.KEY}/x?key=${env.KEY}']" + FIELDS)
    url = f"{web.url}/***/x?key=***"
    assert item == {
        "url": url,
        "label": f"at {url}",
        "text": "a b&c",
        "more": f"{web.url}/more?key=***",
        "title": "a b&c",
    }
    assert web.hits[-1].query == {"key": "a b&c"}


@pytest.mark.parametrize(("written", "value"), [("${env.SHOP}/x", "http://HOST"), ("http://${env.SHOP}/x", "HOST")])
def test_the_sites_own_address_is_no_secret(cli, web, monkeypatch, written, value):
    monkeypatch.setenv("SHOP", value.replace("HOST", web.url.removeprefix("http://")))
    web["/x"] = "<h1>a</h1>"
    definition = f"start_urls: ['{written}']\n" + "pages: {main: {fields: {url: {value: '${page.url}'}}}}"
    assert cli.crawl(definition) == [{"url": f"{web.url}/x"}]


def test_a_short_password_is_not_looked_for_in_addresses(cli, web, monkeypatch):
    monkeypatch.setenv("PIN", "1234")
    web["/12345"] = "<h1>a</h1>"
    definition = "start_urls: [SITE/12345]\npages: {main: {fields: {url: {value: '${page.url}'}}}}\n"
    found = cli.crawl(definition + "settings: {auth: {user: ada, password: '${env.PIN}'}}")
    assert found == [{"url": f"{web.url}/12345"}]


def test_a_link_that_inherits_the_address_is_masked_in_any_value(cli, web, monkeypatch):
    monkeypatch.setenv("KEY", "s3cret_(value)")
    web["/list"] = "<p><a href='#tea'>Tea</a></p><div><a href='#a'></a></div><q><a href=/2></a></q>"
    web["/2"], web["/3"] = "<q><a href=/3></a></q>", "<h1>Three</h1>"
    (item,) = cli.crawl("""
        start_urls: [{url: SITE/list, query: {api_key: '${env.KEY}'}}]
        pages:
          main:
            follow:
              - css: q a
                to: between
                carry:
                  url: {css: p a, type: url}
                  note: {css: p, type: markdown}
                  nested: {css: div, fields: {all: {css: a, type: url, many: true}}}
          between: {follow: [{css: q a, to: last}]}
          last: {fields: {title: h1, key: {value: '${url}', transform: [{query_param: api_key}]}}}
    """)
    url = f"{web.url}/list?api_key=***"
    assert item["url"] == f"{url}#tea" and item["nested"] == {"all": [f"{url}#a"]} and url in item["note"]
    assert "s3cret" not in str(item)


@pytest.mark.parametrize("value", ["1", "Stavanger"])
def test_the_same_word_in_a_pages_own_link_stays(cli, web, monkeypatch, value):
    monkeypatch.setenv("TOWN", value)
    web["/"] = f"<a href='/p/{value}?n={value}'>{value}</a>"
    rules = "pages: {main: {fields: {url: {css: a, type: url}, note: {css: body, type: markdown}}}}"
    (item,) = cli.crawl("start_urls: ['SITE/?town=${env.TOWN}']\n" + rules)
    assert item["url"] == f"{web.url}/p/{value}?n={value}" and "***" not in item["note"]


def test_a_file_is_not_named_after_a_secret(cli, web, monkeypatch):
    monkeypatch.setenv("KEY", "s3cret-value")
    web["/s3cret-value"] = "<a href='?as=text'></a>"
    (item,) = cli.crawl("start_urls: ['SITE/${env.KEY}']\npages: {main: {fields: {copy: {css: a, type: file}}}}")
    assert "s3cret" not in item["copy"] and (cli.folder / item["copy"]).exists()


@pytest.mark.parametrize(
    ("target", "shown"),
    [
        ("/books?api_key=s3cret%2Bvalue&kind=gardening&page=1", "/books?api_key=***&kind=gardening&page=1"),
        ("/books?k=s3cret-value", "/books?k=***"),
        ("/books/s3cret0a1b2c3d/summer-sale-2026", "/books/***/summer-sale-2026"),
    ],
)
def test_a_key_in_a_variable_that_holds_the_whole_address_is_masked(cli, web, monkeypatch, target, shown):
    monkeypatch.setenv("URL", web.url + target)
    web["*"] = f"<a href='#tea'></a><b><a href='/books/1'></a></b><i><a href='/dead{target}'></a></i>"
    web["/dead" + target.partition("?")[0]] = Reply(status=404)
    (item,) = cli.crawl("""
        start_urls: ['${env.URL}']
        pages:
          main:
            fields: {top: {css: a, type: url}, own: {css: b a, type: url}, page: {value: '${page.url}'}}
            follow: [{css: i a, to: main}]
    """)
    assert item == {"top": f"{web.url}{shown}#tea", "own": f"{web.url}/books/1", "page": web.url + shown}
    assert "/dead/books" in cli.said and "s3cret" not in cli.said
