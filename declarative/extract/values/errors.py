"""How a converter gives up."""


class BadValue(Exception):
    """A value cannot be converted. The message, if any, says what would help, and holds no scraped text."""
