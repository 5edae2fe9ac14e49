"""What a format's limits did to the data."""

from collections import Counter
from collections.abc import Iterator


class Notes:
    """The notes of one write: a sentence for each cause, however many values it touched.

    `repeated` and `keyless` count the rows that a merge left out.
    """

    def __init__(self) -> None:
        self.repeated = 0
        self.keyless = 0
        self._sentences: dict[str, None] = {}
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, sentence: str) -> None:
        self._sentences[sentence] = None

    def count(self, column: str, change: str) -> None:
        """Count one changed value."""
        self._counts[column, change] += 1

    def __iter__(self) -> Iterator[str]:
        yield from self._sentences
        for (column, change), count in self._counts.items():
            yield f"{change} ({count:,} {'value' if count == 1 else 'values'} of {column!r})"
