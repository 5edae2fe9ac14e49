"""The pages that docs/recipes.md scrapes, each with a difficulty of its own."""

import json
from base64 import b64encode
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from html import escape

from declarative.practice.books import BOOKS, CATEGORIES, Book
from declarative.practice.catalogue import in_pages
from declarative.practice.layout import SHOP, Answer, Visit, link, money, not_found, page

_USER, _PASSWORD = "reader", "bookworm"
_TOKEN, _SESSION = "b7c1e0", "session=4f2a9d"
_PAGES = {str(number): books for number, books in enumerate(in_pages(BOOKS), 1)}
_EVENTS = {f"/events/{book.number}.html": book for book in BOOKS[:8]}


def _api(visit: Visit) -> Answer:
    books = [
        {"title": b.title, "price": {"amount": b.price, "currency": "GBP"}, "stock": b.stock, "path": b.path}
        | {"subject": list(CATEGORIES).index(b.category), "editions": _editions(b)}
        for b in _PAGES.get(visit.query.get("page", "1"), ())
    ]
    return Answer(json.dumps({"total": len(BOOKS), "books": books}, indent=2), "application/json")


def _editions(book: Book) -> list[dict[str, object]]:
    return [{"binding": "paperback", "extra": 0}, {"binding": "hardback", "extra": 8}][: 1 + book.number % 2]


def _subjects(visit: Visit) -> Answer:
    return Answer(json.dumps([{"id": id, "name": name} for id, name in enumerate(CATEGORIES)]), "application/json")


def _calendar(visit: Visit) -> Answer:
    days = [(_day(book), link(path, book.title)) for path, book in _EVENTS.items()]
    month = visit.query.get("month")
    entries = "".join(f"<li><time>{day}</time> {title}</li>\n" for day, title in days if f"{day:%m.%Y}" == month)
    return page("Calendar", f'<ul id="days">\n{entries}</ul>' if entries else '<p class="none">No events</p>')


def _day(book: Book) -> date:
    return date(2030, 3, 1) + timedelta(weeks=book.number)


def _review(book: Book, visit: Visit) -> Answer:
    content = f"""<article><h1>On reading {escape(book.title)}</h1><p><time>{_day(book)}</time></p>
<p>We read {link(book.path, "this book")} in <em>one sitting</em>, and talked about it until the shop closed.</p>
<p>{escape(book.description)}</p></article>"""
    return page("Review", content)


def _robots(visit: Visit) -> Answer:
    return Answer(f"User-agent: *\nDisallow: /logout\n\nSitemap: {visit.origin}/sitemap.xml\n", "text/plain")


def _sitemap(visit: Visit) -> Answer:
    paths = ["/index.html", *(book.path for book in BOOKS), *_EVENTS]
    entries = "".join(f"  <url><loc>{visit.origin}{path}</loc></url>\n" for path in paths)
    body = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n'
    return Answer('<?xml version="1.0" encoding="UTF-8"?>\n' + body, "application/xml")


def _events(visit: Visit) -> Answer:
    entries = "".join(f"<li>{link(path, book.title)}</li>\n" for path, book in _EVENTS.items())
    return page("Events", f"<h1>Reading circles</h1>\n<ul>\n{entries}</ul>")


def _event(book: Book, visit: Visit) -> Answer:
    name, day = f"Reading circle: {book.title}", _day(book)
    data = {
        "@context": "https://schema.org",
        "@type": "Event",
        "name": name,
        "startDate": f"{day}T19:00:00+00:00",
        "location": {"@type": "Place", "name": SHOP},
        "offers": {"@type": "Offer", "price": f"{book.rating + 2}.50", "priceCurrency": "GBP"},
    }
    content = f"""<script type="application/ld+json">{json.dumps(data, indent=2)}</script>
<h1>{escape(name)}</h1>
<p>We meet on {day} at seven, to talk about {link(book.path, book.title)}.</p>"""
    return page(name, content)


def _bestsellers(visit: Visit) -> Answer:
    rows = ""
    for category in CATEGORIES:
        best = [book for book in BOOKS if book.category == category][:3]
        for rank, book in enumerate(best, 1):
            subject = f'<td rowspan="{len(best)}">{category}</td>' if rank == 1 else ""
            cells = _cells(str(rank), link(book.path, book.title), f"{5000 - 1200 * rank + book.number:,}")
            rows += f"<tr>{subject}{cells}</tr>\n"
    table = _table("bestsellers", rows, "Subject", "Rank", "Title", "Copies sold")
    return page("Bestsellers", f"<h1>Bestsellers</h1>\n{table}")


def _login(visit: Visit) -> Answer:
    if [visit.form.get(name) for name in ("token", "user", "password")] == [_TOKEN, _USER, _PASSWORD]:
        return _redirect("/account", f"{_SESSION}; Path=/; HttpOnly")
    content = f"""<h1>Sign in</h1>
<p>{"That did not work. " if visit.form else ""}The user is <b>{_USER}</b> and the password is <b>{_PASSWORD}</b>.</p>
<form id="login" method="post" action="/login">
  <input type="hidden" name="token" value="{_TOKEN}">
  <label>User <input name="user"></label>
  <label>Password <input name="password" type="password"></label>
  <button>Sign in</button>
</form>"""
    return page("Sign in", content)


def _logout(visit: Visit) -> Answer:
    return _redirect("/login", "session=; Path=/; Max-Age=0")


def _account(visit: Visit) -> Answer:
    if _SESSION not in visit.cookie:
        return _redirect("/login")
    orders = "".join(
        f'<li class="order">{link(book.path, book.title)}, <span class="paid">{money(book.price)}</span></li>\n'
        for book in BOOKS[:5]
    )
    content = f'<h1>Your orders</h1>\n<ul>\n{orders}</ul>\n<a class="logout" href="/logout">Sign out</a>'
    return page("Your orders", content)


def _stockroom(visit: Visit) -> Answer:
    """Every page has this one address. A hidden input says where the visitor is, as on an ASP.NET site."""
    number = 1
    if visit.form:
        came_from = {_view_state(n): int(n) for n in _PAGES}.get(visit.form.get("__VIEWSTATE", ""))
        if came_from is None or visit.form.get("__EVENTTARGET") != "next":
            return page("Stockroom", "<p>The form was not sent whole.</p>", status=400)
        number = came_from + 1
    if str(number) not in _PAGES:
        return not_found()
    rows = "".join(f"<tr>{_cells(escape(book.title), str(book.stock))}</tr>\n" for book in _PAGES[str(number)])
    script = "const form = document.forms.stock; form.__EVENTTARGET.value = 'next'; form.submit()"
    following = f'<a id="next" href="javascript:{{{script}}}">Next</a>' if number < len(_PAGES) else ""
    content = f"""<h1>Stockroom</h1>
<form id="stock" method="post" action="/stockroom">
<input type="hidden" name="__VIEWSTATE" value="{_view_state(str(number))}">
<input type="hidden" name="__EVENTTARGET" value="">
{_table("copies", rows, "Title", "Copies")}
<p>{following}</p>
</form>"""
    return page("Stockroom", content)


def _offers(visit: Visit) -> Answer:
    """Each voucher is in Base64, which no transform reads."""
    offers = "".join(
        f'<li class="offer">{link(book.path, book.title)}, <span class="price">{money(book.price)}</span>, '
        f'<span class="discount">{5 * book.rating}% off</span> '
        f'<button data-voucher="{_base64(f"HERON-{book.upc[:4].upper()}")}" '
        'onclick="this.textContent = atob(this.dataset.voucher)">Show voucher</button></li>\n'
        for book in BOOKS[:10]
    )
    return page("Offers", f"<h1>Offers</h1>\n<ul>\n{offers}</ul>")


def _view_state(number: str) -> str:
    return _base64(f"stockroom page {number}")


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()


def _cells(*cells: str) -> str:
    return "".join(f"<td>{cell}</td>" for cell in cells)


def _table(name: str, rows: str, *headings: str) -> str:
    header = "".join(f"<th>{heading}</th>" for heading in headings)
    return f'<table id="{name}">\n<tr>{header}</tr>\n{rows}</table>'


def _redirect(path: str, cookie: str = "") -> Answer:
    return Answer("", status=303, headers={"Location": path} | ({"Set-Cookie": cookie} if cookie else {}))


ROUTES: dict[str, Callable[[Visit], Answer]] = {
    "/api/books": _api,
    "/api/subjects": _subjects,
    "/calendar": _calendar,
    **{f"/reviews/{number}.html": partial(_review, book) for number, book in enumerate(BOOKS[:3], 1)},
    "/robots.txt": _robots,
    "/sitemap.xml": _sitemap,
    "/events.html": _events,
    **{path: partial(_event, book) for path, book in _EVENTS.items()},
    "/bestsellers.html": _bestsellers,
    "/login": _login,
    "/logout": _logout,
    "/account": _account,
    "/stockroom": _stockroom,
    "/offers.html": _offers,
}
