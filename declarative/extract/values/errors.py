"""How a converter gives up."""


class BadValue(Exception):
    """A value cannot be converted. The message, if any, says what would help, and holds no scraped text."""


class NoDay(BadValue):
    """The text names no day at all, as opposed to one that is unclear or does not exist."""
