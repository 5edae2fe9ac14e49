"""The practice site, as a plain HTTP client sees it."""

from urllib.parse import urljoin, urlsplit

import pytest
import requests
from lxml import etree, html

from declarative.practice import PracticeSite, books_definition
from declarative.practice.books import books_on
from rubberneck.errors import RubberneckError
from tests.support.command import PROJECT


def text(url):
    return html.fromstring(requests.get(url).text).text_content()


def test_the_books_are_many_and_distinct():
    books = PracticeSite.books
    assert len({b.title for b in books}) == len({b.upc for b in books}) == len({b.path for b in books}) == len(books)
    assert len(books) >= 100 and {book.rating for book in books} == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("redesigned", [False, True])
def test_every_link_works_and_stays_on_the_site(redesigned):
    with PracticeSite(redesigned=redesigned) as shop, requests.Session() as session:
        seen, left = set(), {f"{shop.url}/"}
        while left:
            seen.add(url := left.pop())
            assert url.startswith(f"{shop.url}/")
            answer = session.get(url)
            assert answer.status_code == 200, url
            if url.endswith(".svg"):
                etree.fromstring(answer.content)
            elif "html" in answer.headers["Content-Type"]:
                links = html.fromstring(answer.text).xpath("//@href[not(starts-with(., 'javascript:'))] | //@src")
                left |= {urljoin(url, link) for link in links} - seen
    assert {path for book in shop.books for path in (book.path, book.cover_path)} <= {urlsplit(u).path for u in seen}


def test_the_redesign_shows_the_same_facts_in_other_markup(shop):
    book = shop.books[0]
    facts = [book.title, f"£{book.price:.2f}", f"{book.stock} on", book.category, book.upc, book.description]
    for redesigned in (False, True, False):
        shop.redesigned = redesigned
        assert all(fact in text(shop.url + book.path) for fact in facts)
        assert ("product_pod" in requests.get(shop.url).text) != redesigned


def test_the_account_needs_the_whole_login_form(shop):
    form = {"user": "reader", "password": "bookworm"}
    assert requests.get(f"{shop.url}/account").url == f"{shop.url}/login"
    assert "did not work" in requests.post(f"{shop.url}/login", form).text


def test_mistaken_requests_get_an_error_status(shop):
    assert requests.get(f"{shop.url}/absent").status_code == 404
    assert requests.post(f"{shop.url}/stockroom", {"__EVENTTARGET": "next"}).status_code == 400


def test_a_port_that_cannot_be_used_is_named(shop):
    for port in (urlsplit(shop.url).port, 70000):
        with pytest.raises(RubberneckError, match=f"port {port}.*choose another"), PracticeSite(port):
            pass


def test_the_books_definition_is_the_shipped_one():
    assert books_definition() == (PROJECT / "sites/books.yaml").read_text(encoding="utf-8")


def test_each_day_has_its_own_almanac_and_a_few_other_prices():
    with PracticeSite(day=3) as shop:
        assert "The Almanac, Number 3" in text(f"{shop.url}/") + text(f"{shop.url}/books/almanac-3.html")
    assert books_on(0) == PracticeSite.books and books_on(3) == books_on(3)
    assert all(0 < len({*books_on(day)} ^ {*books_on(day + 1)}) < 25 for day in range(20))
