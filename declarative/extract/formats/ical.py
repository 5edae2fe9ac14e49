"""`format: ical`: a calendar's events, each a JSON object."""

from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from declarative.definition.formats import read_days
from declarative.extract.formats.body import Body
from rubberneck.errors import RequestError
from rubberneck.web.calendars import feed, occurrences
from rubberneck.web.calendars.occurrences import Window

_A_YEAR = timedelta(days=366)
_FAULTS = {
    "event-unreadable": "an event has no start that can be read, and was left out",
    "event-part-unreadable": "an event's end, rule or other dates cannot be read, and it was read without them",
    "event-zone-unknown": "an event's time zone is unknown, so its times count as having none",
}


class FormatBody(Body):
    def json(self) -> Any:
        return self._events

    def rows(self, wanted: Collection[str]) -> list[Any]:
        return self._events

    @cached_property
    def _events(self) -> list[dict[str, Any]]:
        response = self.response
        zone = ZoneInfo(self.reading.timezone) if self.reading.timezone else None
        calendar = feed.read(response.body, response.content_type, response.forced_encoding, zone)
        events = occurrences.within(calendar, self._window())
        for fault in calendar.faults:
            self.reading.note("unreadable", _FAULTS[fault.id], fault.example, id=fault.id)
        return events

    def _window(self) -> Window:
        values = self.reading.values
        if (between := self.reading.page_type.between) is None:
            today = datetime.fromtimestamp(self.response.fetched_at, UTC).date()
            if "run.date" in values:
                today = date.fromisoformat(str(values["run.date"]))
            return Window(date.min, date.max, today + _A_YEAR)
        text = between.render_text(values)
        if (days := read_days(text or "")) is None:
            detail = f"it is '{text}'" if text else f"a placeholder in '{between.text}' has no value"
            raise RequestError("'between' is not a range of days", detail, id="bad-between")
        return Window(*days, days[1])
