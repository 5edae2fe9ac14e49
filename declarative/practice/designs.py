"""The catalogue's markup, before and after the shop's redesign. Both show the same data at the same addresses."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from declarative.practice.books import CATEGORIES, Book, slug
from declarative.practice.layout import Answer, link, money, page

_STARS = ("One", "Two", "Three", "Four", "Five")


@dataclass(frozen=True)
class Listing:
    """One page of a list of books. `previous` and `next` are paths."""

    heading: str
    books: Sequence[Book]
    position: str
    previous: str | None
    next: str | None


class Design(ABC):
    @abstractmethod
    def listing(self, listing: Listing) -> Answer: ...

    @abstractmethod
    def book(self, book: Book) -> Answer: ...


class Classic(Design):
    """Has the class names that sites/books.yaml selects."""

    def listing(self, listing: Listing) -> Answer:
        previous = f'<li class="previous">{link(listing.previous, "Previous")}</li>' if listing.previous else ""
        following = f'<li class="next">{link(listing.next, "Next")}</li>' if listing.next else ""
        content = f"""<h1>{listing.heading}</h1>
<p class="subjects">{_subjects()}</p>
<section class="shelf">
{"".join(map(self._card, listing.books))}</section>
<ul class="turn">{previous}<li>{listing.position}</li>{following}</ul>"""
        return page(listing.heading, content)

    def book(self, book: Book) -> Answer:
        content = f"""<ul class="breadcrumb">
  <li>{link("/index.html", "Home")}</li>
  <li>Subjects</li>
  <li>{_category_link(book.category)}</li>
</ul>
<div class="spread">
  <div id="product_gallery">{_picture(book)}</div>
  <div class="product_main">
    <h1>{escape(book.title)}</h1>
    <p class="price_color">{money(book.price)}</p>
    <p class="availability">{book.stock} on the shelf</p>
    <p class="star-rating {_STARS[book.rating - 1]}"></p>
    <h2 id="product_description">About this book</h2>
    <p>{escape(book.description)}</p>
    <table>
      <tr><th>UPC</th><td>{book.upc}</td></tr>
      <tr><th>Publisher</th><td>{escape(book.publisher)}</td></tr>
    </table>
  </div>
</div>"""
        return page(book.title, content)

    def _card(self, book: Book) -> str:
        return f"""  <article class="product_pod">
    {_picture(book)}
    <h3>{link(book.path, book.title)}</h3>
    <p class="star-rating {_STARS[book.rating - 1]}"></p>
    <p class="price_color">{money(book.price)}</p>
  </article>
"""


class Redesign(Design):
    def listing(self, listing: Listing) -> Answer:
        previous = f'<a class="back" href="{listing.previous}">Back</a>' if listing.previous else ""
        following = f'<a class="forward" href="{listing.next}">More books</a>' if listing.next else ""
        content = f"""<h1>{listing.heading}</h1>
<p class="filters">{_subjects()}</p>
<div class="tiles">
{"".join(map(self._card, listing.books))}</div>
<nav class="paging">{previous}<span>{listing.position}</span>{following}</nav>"""
        return page(listing.heading, content, look="fresh")

    def book(self, book: Book) -> Answer:
        content = f"""<nav class="trail">
  {link("/index.html", "Home")}
  <span class="genre">{_category_link(book.category)}</span>
</nav>
<section class="sheet">
  <figure class="jacket">{_picture(book)}</figure>
  <div class="facts">
    <h2 class="name">{escape(book.title)}</h2>
    <span class="score {_STARS[book.rating - 1]}"></span>
    <div class="blurb">{escape(book.description)}</div>
    <p><span class="amount">{money(book.price)}</span> · <span class="copies">{book.stock} on the shelf</span></p>
    <dl>
      <dt>Publisher</dt><dd>{escape(book.publisher)}</dd>
      <dt>Product code</dt><dd>{book.upc}</dd>
    </dl>
  </div>
</section>"""
        return page(book.title, content, look="fresh")

    def _card(self, book: Book) -> str:
        return f"""  <div class="tile">
    {_picture(book)}
    <h2 class="name">{link(book.path, book.title)}</h2>
    <span class="amount">{money(book.price)}</span> <span class="score {_STARS[book.rating - 1]}"></span>
  </div>
"""


def category_folder(category: str) -> str:
    return f"/subjects/{slug(category)}/"


def _category_link(category: str) -> str:
    return link(category_folder(category) + "index.html", category)


def _subjects() -> str:
    return " · ".join(map(_category_link, CATEGORIES))


def _picture(book: Book) -> str:
    return f'<img src="{book.cover_path}" alt="Cover">'
