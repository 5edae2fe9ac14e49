"""What grows by the day: the shop's journal, newest first, and an API of its orders that takes `since`."""

import json
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from html import escape

from declarative.practice.books import BOOKS
from declarative.practice.layout import Answer, Visit, link, not_found, page

_POSTS = 30
_PER_PAGE = 5
_ORDERS = 25
_FIRST_DAY = date(2020, 1, 1)


def _journal(visit: Visit, day: int) -> Answer:
    """`?page=N` lists five posts, and `?post=N` is one."""
    numbers = range(_POSTS + day, 0, -1)
    wanted = visit.query.get("post") or visit.query.get("page", "1")
    if wanted not in map(str, numbers):
        return not_found()
    if "post" in visit.query:
        book = BOOKS[int(wanted) % len(BOOKS)]
        return page("Journal", f'<h1>Post {wanted}</h1>\n<p class="text">We liked {escape(book.title)}.</p>')
    end = int(wanted) * _PER_PAGE
    posts = "".join(
        f"<article><h2>{link(f'/journal?post={number}', f'Post {number}')}</h2></article>\n"
        for number in numbers[end - _PER_PAGE : end]
    )
    older = f'<a class="older" href="/journal?page={int(wanted) + 1}">Older</a>' if end < len(numbers) else ""
    return page("Journal", f"<h1>Journal</h1>\n{posts}{older}")


def _orders(visit: Visit, day: int) -> Answer:
    """Each day after day 0 has one more order, which was placed just now."""
    placed = [f"{_FIRST_DAY + timedelta(days=number)}T12:00:00+00:00" for number in range(_ORDERS)]
    placed += [datetime.now(UTC).isoformat(timespec="seconds")] * day
    orders = [
        {"id": number, "book": book.title, "placed": at}
        for number, (book, at) in enumerate(zip(BOOKS, placed, strict=False), 1)
        if at >= visit.query.get("since", "")
    ]
    return Answer(json.dumps({"orders": orders}, indent=2), "application/json")


ROUTES: dict[str, Callable[[Visit, int], Answer]] = {"/journal": _journal, "/api/orders": _orders}
