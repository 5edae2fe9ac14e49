"""What every reader of sheets gives and raises."""


class BadSheet(ValueError):
    """The sheet cannot be read as rows without a guess; the message says why."""


class NoHeader(BadSheet):
    """The row that was named as the header has no text."""


class NumberCell(str):
    """A number's text. Its point is a decimal point, whatever the sheet's language."""

    __slots__ = ()


def has_text(row: list[str]) -> bool:
    return any(map(str.strip, row))
