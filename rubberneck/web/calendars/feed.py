"""A feed's events, as they are written.

icalendar splits the lines and reads their values. Its `Calendar` is not used, since one malformed block makes it refuse
the whole feed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

from icalendar import vDDDTypes
from icalendar.parser import Contentline, unescape_backslash

from rubberneck.errors import RequestError
from rubberneck.web import encoding
from rubberneck.web.calendars.zones import Zones

_FOLD = re.compile(rb"(?:\r{0,2}\n|\r)[ \t]")
_CATEGORY = re.compile(r"(?:\\.|[^,\\])+")
_TEXTS = ("summary", "location", "description", "url", "uid", "status")
_BLOCKS = ("VEVENT", "VTIMEZONE")


class Fault(NamedTuple):
    """Something wrong in one event, with the text that shows which."""

    id: str
    example: str


@dataclass(slots=True)
class Event:
    """One VEVENT. Its moments are dates or datetimes. `replaces` is the occurrence of a series that it stands for."""

    texts: dict[str, Any]
    start: date
    end: date | timedelta | None = None
    rules: list[str] = field(default_factory=list)
    added: list[tuple[date, date | timedelta | None]] = field(default_factory=list)
    excluded: list[date] = field(default_factory=list)
    replaces: date | None = None
    replaces_later_ones: bool = False
    sequence: int = 0


class Calendar(NamedTuple):
    events: list[Event]
    faults: list[Fault]


class _Line(NamedTuple):
    name: str
    parameters: Any
    value: str  # still escaped


def read(body: bytes, content_type: str, forced_encoding: str | None, zone: tzinfo | None) -> Calendar:
    """A time with no zone takes `zone`, or else the calendar's own, if it names one."""
    # A long line may be folded in the middle of a character.
    text = encoding.decode(_FOLD.sub(b"", body), content_type, forced_encoding).text
    lines = list(_lines(re.sub(_FOLD.pattern.decode(), "", text)))  # again, for UTF-16
    if not any(line.name == "BEGIN" and line.value.upper() in ("VCALENDAR", "VEVENT") for line in lines):
        raise RequestError("the page is not a calendar", f"it begins with {text.strip()[:60]!r}", id="bad-calendar")
    blocks = list(_blocks(lines))
    zones = Zones(
        {
            unescape_backslash(line.value): [(inner.name, inner.value) for inner in block]
            for kind, block in blocks
            for line in block
            if kind == "VTIMEZONE" and line.name == "TZID"
        }
    )
    own = next((zones.named(line.value) for line in lines if line.name == "X-WR-TIMEZONE"), None)
    reader = _EventReader(zones, zone or own)
    events = [reader.event(block) for kind, block in blocks if kind == "VEVENT"]
    return Calendar([event for event in events if event], reader.faults)


def _lines(text: str) -> Iterator[_Line]:
    for line in filter(None, re.split(r"[\r\n]+", text)):
        try:
            name, parameters, value = Contentline(line).raw_parts()
        except ValueError:
            continue  # such as the rest of a description that was not folded
        yield _Line(name.upper(), parameters, value.strip())


def _blocks(lines: list[_Line]) -> Iterator[tuple[str, list[_Line]]]:
    """Each event and zone with its lines. An event's alarms are left out, and a block need not be closed."""
    kind = ""
    block: list[_Line] = []
    is_inside = False
    for line in lines:
        edge = line.value.upper() if line.name in ("BEGIN", "END") else ""
        if edge in _BLOCKS or edge in ("VCALENDAR", "VTODO", "VJOURNAL", "VFREEBUSY"):
            if kind:
                yield kind, block
            kind = edge if line.name == "BEGIN" and edge in _BLOCKS else ""
            block = []
            is_inside = False
        elif edge and kind == "VEVENT":
            is_inside = line.name == "BEGIN"
        elif not is_inside:
            block.append(line)
    if kind:
        yield kind, block


class _EventReader:
    def __init__(self, zones: Zones, default_zone: tzinfo | None) -> None:
        self.faults: list[Fault] = []
        self._zones = zones
        self._default_zone = default_zone
        self._unknown_zones: set[str] = set()

    def event(self, block: list[_Line]) -> Event | None:
        lines = [line for line in block if line.value]
        first = {line.name: line for line in reversed(lines)}
        texts: dict[str, Any] = dict.fromkeys(_TEXTS)
        for name in _TEXTS:
            if line := first.get(name.upper()):
                texts[name] = unescape_backslash(line.value).strip() or None
        listed = [part for line in lines if line.name == "CATEGORIES" for part in _CATEGORY.findall(line.value)]
        texts["categories"] = [unescape_backslash(part).strip() for part in listed if part.strip()]
        title = texts["summary"] or texts["uid"] or ""
        self._unknown_zones.clear()
        try:
            start = first.get("DTSTART") or first["RECURRENCE-ID"]
            event = Event(texts, self._moment(start, start.value, self._default_zone))
        except (KeyError, ValueError):
            self.faults.append(Fault("event-unreadable", title))
            return None
        for line in lines:
            try:
                self._add(event, line)
            except ValueError:
                self.faults.append(Fault("event-part-unreadable", f"{title}: {line.name}:{line.value}"))
        self.faults += [Fault("event-zone-unknown", f"{title}: {name}") for name in self._unknown_zones]
        return event

    def _add(self, event: Event, line: _Line) -> None:
        zone = event.start.tzinfo if isinstance(event.start, datetime) else None
        match line.name:
            case "DTEND":
                event.end = self._moment(line, line.value, zone)
            case "DURATION":
                event.end = event.end or self._end(line, line.value, zone)
            case "RRULE":
                event.rules.append("".join(line.value.split()).upper())
            case "EXDATE":
                event.excluded += [self._moment(line, text, zone) for text in line.value.split(",") if text.strip()]
            case "RDATE":
                for text in filter(str.strip, line.value.split(",")):
                    start, _, end = text.partition("/")
                    event.added.append((self._moment(line, start, zone), self._end(line, end, zone) if end else None))
            case "RECURRENCE-ID":
                event.replaces = self._moment(line, line.value, zone)
                event.replaces_later_ones = str(line.parameters.get("RANGE")).upper() == "THISANDFUTURE"
            case "SEQUENCE" if line.value.isdecimal():
                event.sequence = int(line.value)

    def _end(self, line: _Line, text: str, zone: tzinfo | None) -> date | timedelta:
        length = vDDDTypes.from_ical(text.strip())
        return length if isinstance(length, timedelta) else self._moment(line, text, zone)

    def _moment(self, line: _Line, text: str, zone: tzinfo | None) -> date:
        """Read a date or a time, also where it is written with dashes and colons, or without seconds."""
        text = "".join(text.split()).upper()
        day, _, time = text.removesuffix("Z").partition("T")
        if not time or (line.parameters.get("VALUE") == "DATE" and not time.strip("0:")):
            return date.fromisoformat(day)
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            return moment
        if name := line.parameters.get("TZID"):
            name = ",".join(name) if isinstance(name, list) else name
            if named := self._zones.named(name):
                return moment.replace(tzinfo=named)
            self._unknown_zones.add(name)
        return moment.replace(tzinfo=zone)
