"""Whether a field's dates have the day or the month first, as far as one page shows it."""

import re
from collections import defaultdict

from declarative.extract.document import Document

_IN_FIGURES = re.compile(r"(?<!\d)(?<!\d[/.])(\d\d?)([-/.]) ?(\d\d?)\2 ?\d{4}(?!\d)")


class DayOrders:
    """What the dates read so far show. `25.03.2026` settles `04.03.2026` in the same field."""

    def __init__(self) -> None:
        self._shown: dict[object, set[tuple[str, str]]] = defaultdict(set)  # by field: each separator and order
        self._unclear: set[tuple[object, str]] = set()  # each field and separator
        self._settled: dict[tuple[object, str], str] = {}

    @classmethod
    def of(cls, document: Document) -> "DayOrders":
        if cls not in document.memo:
            document.memo[cls] = cls()
        orders: DayOrders = document.memo[cls]
        return orders

    def order_for(self, field: object, text: str) -> str:
        """Take note of a field's text. Gives the order that is settled for it, or an empty one."""
        if not (date := _IN_FIGURES.search(text)):
            return ""
        first = int(date[1])
        second = int(date[3])
        if first <= 12 and second <= 12:
            self._unclear.add((field, date[2]))
            return self._settled.get((field, date[2]), "")
        if 0 < min(first, second) <= 12 and max(first, second) <= 31:
            self._shown[field].add((date[2], "DMY" if first > 12 else "MDY"))
        return ""

    def settle(self) -> bool:
        """Settle what can be, once the whole page is read. Gives whether another reading would make more of it."""
        for field, separator in self._unclear:
            shown = self._shown[field]
            orders = {order for _, order in shown}
            if len(orders) == 1 and (separator, *orders) in shown:
                self._settled[field, separator] = orders.pop()
        return bool(self._settled)
