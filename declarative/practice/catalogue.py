"""The lists of books, each book's page and its cover."""

from collections.abc import Iterator, Sequence
from functools import cache

from declarative.practice.books import CATEGORIES, Book, books_on
from declarative.practice.designs import Design, Listing, category_folder
from declarative.practice.layout import Answer, cover

PER_PAGE = 20


def in_pages(books: Sequence[Book]) -> list[Sequence[Book]]:
    return [books[start : start + PER_PAGE] for start in range(0, len(books), PER_PAGE)]


@cache
def pages(design: type[Design], day: int) -> dict[str, Answer]:
    """By path."""
    markup, books = design(), books_on(day)
    listings = dict(_listings("All books", "/", books))
    for category in CATEGORIES:
        listings.update(_listings(category, category_folder(category), [b for b in books if b.category == category]))
    return (
        {path: markup.listing(listing) for path, listing in listings.items()}
        | {book.path: markup.book(book) for book in books}
        | {book.cover_path: cover(book) for book in books}
    )


def _listings(heading: str, folder: str, books: Sequence[Book]) -> Iterator[tuple[str, Listing]]:
    groups = in_pages(books)
    paths = {n: folder + ("index.html" if n == 1 else f"page-{n}.html") for n in range(1, len(groups) + 1)}
    for n, group in enumerate(groups, 1):
        yield paths[n], Listing(heading, group, f"Page {n} of {len(groups)}", paths.get(n - 1), paths.get(n + 1))
