"""The shop's stock: invented, and the same on every machine."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import product
from typing import TypeVar

Option = TypeVar("Option")

_SUBJECTS = {
    "The Lighthouse": "Mystery",
    "A Winter": "Travel",
    "Salt & Honey": "Cookery",
    "The Clockmaker's Cat": "Children",
    "Night Trains": "Travel",
    "The Last Orchard": "Nature",
    "Small Songs": "Poetry",
    "The Vanishing": "Mystery",
    "A Café": "Fiction",
    "Herons": "Nature",
    "The Mapmakers": "History",
    "Letters Unsent": "Fiction",
}
_PLACES = (
    "of Quillmarsh",
    "at Ottercombe",
    "on Thimble Island",
    "beyond the Fens",
    "under Wren Hill",
    "in Low Tansy",
    "by the Amber Sea",
    "near Fallowmere",
    "at Pennywhistle Bay",
    "of the Far North",
)
_OPENINGS = ("A warm and witty", "A quiet, haunting", "A brisk and curious", "A generous", "A sharp little")
_THEMES = ("tides and tempers", "lost recipes", "the long way home", "weather and luck", "neighbours", "small hours")
_CLOSINGS = ("Best read aloud.", "For a rainy afternoon.", "With a fold-out map.", "Hard to lend, as it never returns.")
_PUBLISHERS = ("Wren Hill Press", "Tansy & Thistle", "Amber Sea Editions", "Fallowmere House")


@dataclass(frozen=True)
class Book:
    """`path` and `cover_path` are where the site serves its page and its picture."""

    number: int
    title: str
    price: float
    stock: int
    rating: int
    category: str
    upc: str
    description: str
    publisher: str
    path: str
    cover_path: str


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z]+", text.lower().replace("é", "e").replace("'", "")))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _book(number: int, title: str, category: str) -> Book:
    # A hash, since `random` does not promise the same choices in every version of Python.
    def pick(what: str, options: Sequence[Option]) -> Option:
        return options[int(_digest(what + title), 16) % len(options)]

    return Book(
        number=number,
        title=title,
        price=pick("price", range(450, 4000)) / 100,
        stock=pick("stock", range(1, 31)),
        rating=pick("rating", range(1, 6)),
        category=category,
        upc=_digest("upc" + title)[:16],
        description=f"{pick('opening', _OPENINGS)} book about {pick('theme', _THEMES)}. {pick('closing', _CLOSINGS)}",
        publisher=pick("publisher", _PUBLISHERS),
        path=f"/books/{slug(title)}.html",
        cover_path=f"/covers/{slug(title)}.svg",
    )


_CATEGORY_OF = {f"{subject} {place}": category for (subject, category), place in product(_SUBJECTS.items(), _PLACES)}
BOOKS = tuple(_book(n, title, _CATEGORY_OF[title]) for n, title in enumerate(sorted(_CATEGORY_OF, key=_digest), 1))
CATEGORIES = sorted(set(_SUBJECTS.values()))


def books_on(day: int) -> Sequence[Book]:
    """After day 0, each day has its own almanac, a few books that are sold out, and a few at a fifth off."""
    if not day:
        return BOOKS
    drawn = sorted(BOOKS, key=lambda book: _digest(f"{day} {book.title}"))
    sold_out, reduced = drawn[:2], drawn[2:6]
    almanac = _book(len(BOOKS) + day, f"The Almanac, Number {day}", "Nature")
    almanac = replace(almanac, path=f"/books/almanac-{day}.html", cover_path=f"/covers/almanac-{day}.svg")
    books = [replace(book, price=round(book.price * 0.8, 2)) if book in reduced else book for book in BOOKS]
    return [almanac, *(book for book in books if book not in sold_out)]
