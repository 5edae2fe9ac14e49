"""The time zone that a calendar means by a name.

icalendar keeps the zones of every feed in one table for the whole process, by name, so one feed's "Custom" would become
another's. dateutil reads a zone's block without that.
"""

import io
from contextlib import suppress
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo

from dateutil.tz import tzical
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

# dateutil refuses a block with any property that it does not know.
_NEEDED = ("BEGIN", "END", "DTSTART", "RRULE", "RDATE", "TZOFFSETFROM", "TZOFFSETTO")


class Zones:
    """The zones of one feed. `blocks` has the inner lines of each VTIMEZONE, as names and values, by its TZID."""

    def __init__(self, blocks: dict[str, list[tuple[str, str]]]) -> None:
        self._blocks = blocks
        self._found: dict[str, tzinfo | None] = {}

    def named(self, name: str) -> tzinfo | None:
        """A well-known name wins over the feed's own block, which is often wrong or covers only one year."""
        if name not in self._found:
            self._found[name] = _well_known(name) or self._defined(name)
        return self._found[name]

    def _defined(self, name: str) -> tzinfo | None:
        lines = [f"{key}:{''.join(value.split())}" for key, value in self._blocks.get(name, ()) if key in _NEEDED]
        # Whatever dateutil raises, the block is malformed.
        with suppress(Exception):
            text = "\n".join(["BEGIN:VTIMEZONE", "TZID:own", *lines, "END:VTIMEZONE"])
            zone: tzinfo | None = tzical(io.StringIO(text)).get()
            if zone and zone.utcoffset(datetime(2000, 1, 1)) is not None:
                return zone
        return None


def _well_known(name: str) -> tzinfo | None:
    """Some programs put their own path in front, as in `/mozilla.org/20050126_1/Europe/Berlin`."""
    steps = WINDOWS_TO_OLSON.get(name, name).strip("/ ").replace(" ", "_").split("/")[-3:]
    for start in range(len(steps)):
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo("/".join(steps[start:]))
    return None
