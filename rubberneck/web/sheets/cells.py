"""What every reader of sheets gives and raises."""


class BadSheet(ValueError):
    """The sheet cannot be read as rows without a guess; the message says why."""


class NumberCell(str):
    """A number's text. Its point is a decimal point, whatever the sheet's language."""

    __slots__ = ()
