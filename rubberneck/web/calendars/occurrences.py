"""From a feed's events to each time that they take place. dateutil works out the rules."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice
from typing import Any, NamedTuple

from dateutil.rrule import rrulestr

from rubberneck.errors import RequestError
from rubberneck.web.calendars.feed import Calendar, Event, Fault
from rubberneck.web.deadline import OutOfTime, time_limit

MAX_OCCURRENCES = 100_000
MAX_SECONDS = 10
_A_DAY = timedelta(days=1)


class Window(NamedTuple):
    """The first and last day on which an event may start, and the last day on which a rule repeats one."""

    first: date
    last: date
    last_repeat: date


class _Occurrence(NamedTuple):
    event: Event
    start: date
    end: date | timedelta | None


def within(calendar: Calendar, window: Window) -> list[dict[str, Any]]:
    """The occurrences as JSON objects, in the order of their starts. Bad rules are added to the calendar's faults."""
    try:
        with time_limit(MAX_SECONDS):
            wanted = (found for found in _all(calendar, window) if window.first <= _day(found.start) <= window.last)
            kept = list(islice(wanted, MAX_OCCURRENCES + 1))
    except OutOfTime:
        reason = f"a calendar's rules took more than the limit of {MAX_SECONDS} s"
        raise RequestError(reason, id="calendar-too-large", hint="between") from None
    if len(kept) > MAX_OCCURRENCES:
        reason = f"a calendar has more than the limit of {MAX_OCCURRENCES:,} occurrences"
        raise RequestError(reason, id="calendar-too-large", hint="between")
    return [_as_json(found) for found in sorted(kept, key=lambda found: _wall(found.start, None))]


def _all(calendar: Calendar, window: Window) -> Iterator[_Occurrence]:
    by_uid: dict[object, list[Event]] = {}
    for event in calendar.events:
        by_uid.setdefault(event.texts["uid"] or id(event), []).append(event)
    for events in by_uid.values():
        current = _latest(events)
        changes = [event for event in current if event.replaces]
        yield from (_Occurrence(change, change.start, change.end) for change in changes)
        for event in current:
            if not event.replaces:
                yield from _series(event, changes, window, calendar.faults)


def _latest(events: list[Event]) -> list[Event]:
    """Leave out earlier revisions. Some feeds give all their events one UID, so that alone does not make a revision."""
    revisions: dict[object, list[Event]] = {}
    for event in events:
        key = ("change", event.replaces) if event.replaces else "series" if event.rules else event.start
        revisions.setdefault(key, []).append(event)
    latest: list[Event] = []
    for same in revisions.values():
        newest = max(event.sequence for event in same)
        latest += {repr(event): event for event in same if event.sequence == newest}.values()
    return latest


def _series(event: Event, changes: list[Event], window: Window, faults: list[Fault]) -> Iterator[_Occurrence]:
    """The occurrences of an event that are neither excluded nor replaced. They are compared by its own clock."""
    zone = _zone(event.start)
    is_timed = isinstance(event.start, datetime)
    gone = [*event.excluded, *(change.replaces for change in changes if change.replaces)]
    gone_times = {_wall(moment, zone) for moment in gone if isinstance(moment, datetime)}
    gone_days = {_day(moment) for moment in gone if not (is_timed and isinstance(moment, datetime))}
    shifts = {
        _wall(change.replaces, zone): change for change in changes if change.replaces and change.replaces_later_ones
    }
    earliest = date.min if shifts else window.first
    for start, end in _starts(event, earliest, window.last_repeat, faults):
        if start in gone_times or start.date() in gone_days:
            continue
        gone_times.add(start)
        model = event
        if since := max((moment for moment in shifts if moment < start), default=None):
            model = shifts[since]
            start += _wall(model.start, zone) - since
        moment = start.replace(tzinfo=zone) if is_timed else start.date()
        yield _Occurrence(model, moment, end or _end_from(moment, model))


def _starts(
    event: Event, first: date, last: date, faults: list[Fault]
) -> Iterator[tuple[datetime, date | timedelta | None]]:
    """Each start by the event's own clock, with its end if it has one of its own."""
    zone = _zone(event.start)
    begin = _wall(event.start, zone)
    yield begin, None
    for moment, end in event.added:
        is_a_day = not isinstance(moment, datetime)
        yield datetime.combine(moment, begin.time()) if is_a_day else _wall(moment, zone), end
    for rule in event.rules:
        try:
            for start in _repeats(rule, begin, zone):
                if start.date() > last:
                    break
                if start.date() >= first:
                    yield start, None
        except (ValueError, TypeError, LookupError, OverflowError):
            faults.append(Fault("event-part-unreadable", f"{event.texts['summary']}: RRULE:{rule}"))


def _repeats(rule: str, begin: datetime, zone: tzinfo | None) -> Iterator[datetime]:
    """dateutil refuses an UNTIL that is not of the same kind as the start, as is common, so that is applied here."""
    parts = dict(part.split("=") for part in rule.split(";") if part and not part.startswith("X-"))
    until = datetime.max
    if text := parts.pop("UNTIL", None):
        until = _wall(datetime.fromisoformat(text), zone)
        if "T" not in text:
            until = datetime.combine(until, time.max)
    if int(parts.get("COUNT") or 0) < 1:
        parts.pop("COUNT", None)
    if int(parts.get("INTERVAL") or 1) < 1:
        raise ValueError(rule)
    for start in rrulestr(";".join(f"{name}={value}" for name, value in parts.items() if value), dtstart=begin):
        if start > until:
            return
        yield start


def _end_from(start: date, model: Event) -> date | timedelta | None:
    """The end of an occurrence that lasts, by the clock, as long as the event that it repeats."""
    if not isinstance(model.end, date) or start == model.start:
        return model.end
    zone = _zone(model.start)
    if isinstance(start, datetime):
        start = _plus(start, timedelta())  # the clocks may skip it
    return start + (_wall(model.end, zone) - _wall(model.start, zone))


def _as_json(found: _Occurrence) -> dict[str, Any]:
    texts = found.event.texts
    start = found.start
    if isinstance(start, datetime):
        # A time that the clocks skip is given as the one that they then show.
        start = _plus(start, timedelta())
    end = _last_moment(start, found.end)
    when = {"summary": texts["summary"], "start": start.isoformat(), "end": end and end.isoformat()}
    return when | texts | {"categories": list(texts["categories"])}


def _last_moment(start: date, end: date | timedelta | None) -> date | None:
    """An all-day event's end is written as the day after it, and is given as its last day."""
    if end is None:
        return start
    try:
        if isinstance(start, datetime):
            if isinstance(end, timedelta):
                return _plus(start + timedelta(days=end.days), timedelta(seconds=end.seconds))
            return end if isinstance(end, datetime) else datetime.combine(end, time(), start.tzinfo)
        after = _wall(start, None) + end if isinstance(end, timedelta) else _wall(end, None)
        return max(start, after.date() if after.time() > time() else after.date() - _A_DAY)
    except OverflowError:
        return None


def _plus(moment: datetime, length: timedelta) -> datetime:
    """Add time as it passes, and not as the clock shows it."""
    if moment.tzinfo is None or not date.min.year < moment.year < date.max.year:
        return moment + length
    return (moment.astimezone(UTC) + length).astimezone(moment.tzinfo)


def _wall(moment: date, zone: tzinfo | None) -> datetime:
    """What a clock in this zone shows at that moment. With no zone, it is the moment's own clock."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time())
    if zone and moment.tzinfo and date.min.year < moment.year < date.max.year:
        moment = moment.astimezone(zone)
    return moment.replace(tzinfo=None)


def _zone(moment: date) -> tzinfo | None:
    return moment.tzinfo if isinstance(moment, datetime) else None


def _day(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
