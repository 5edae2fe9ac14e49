"""A made-up bookshop on loopback, for `demo`, the tutorial and the recipes."""

from pathlib import Path

from declarative.practice.books import Book
from declarative.practice.server import PracticeSite

__all__ = ["Book", "PracticeSite", "books_definition"]


def books_definition() -> str:
    """The text of books.yaml, which a wheel has beside this file and a checkout has in sites/."""
    folder = Path(__file__).parent
    packaged = folder / "books.yaml"
    return (packaged if packaged.exists() else folder.parents[1] / "sites/books.yaml").read_text(encoding="utf-8")
