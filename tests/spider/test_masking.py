import pytest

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
