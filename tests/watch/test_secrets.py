import pytest

from declarative.spider import items
from declarative.spider.masking import AddressMask
from declarative.watch.secrets import KeptSecrets

KEY = "s3cret-value"
DEFINITION = """
start_urls: ['SITE/?key=${env.KEY}']
pages:
  listing: {each: li, fields: {price: i, url: {css: a, type: url}, _url: {css: a, type: url}}, unique: [%s]}
"""


class NoMask(AddressMask):
    """As links were before they were masked."""

    def __init__(self, definition):
        super().__init__(definition)
        self._values = ()


def stock(shop, price):
    shop.web["/"] = f"<li><i>{price}</i><a href='#tea'></a></li><li><i>9</i><a href='#pot'></a></li>"


@pytest.mark.parametrize("key", ["url", "_url"])
def test_what_was_kept_unmasked_is_masked_with_no_false_change(shop, monkeypatch, key):
    monkeypatch.setenv("KEY", KEY)
    stock(shop, 1)
    with monkeypatch.context() as earlier:
        earlier.setattr(items, "AddressMask", NoMask)
        earlier.setattr(KeptSecrets, "remove_from", lambda *_: None)
        shop.begin("output: changes.jsonl", DEFINITION % key, key="")
        stock(shop, 2)
        assert shop.run() == [("changed", f"{shop.web.url}/?key=***#tea", {"price": "1"})]
    files = [shop.cli.folder / name for name in (".rubberneck/site/watch.db", "changes.jsonl")]
    assert all(KEY.encode() in path.read_bytes() for path in files)
    assert shop.run() == []
    assert not any(KEY.encode() in path.read_bytes() for path in files)
    monkeypatch.setenv("KEY", "another-value")
    assert shop.run() == []


def test_items_whose_keys_differ_only_in_their_secret_are_both_kept(shop, monkeypatch):
    monkeypatch.setenv("KEY", KEY)
    monkeypatch.setenv("OTHER", "another-value")
    shop.web["/"] = lambda hit: f"<li><i>{hit.query['key'][0]}</i><a href='#tea'></a></li>"
    assert len(shop.cli.crawl((DEFINITION % "url").replace("}']", "}', 'SITE/?key=${env.OTHER}']"))) == 2
