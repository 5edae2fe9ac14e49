"""`format: ical`. Pages are fetched on 15 June 2026."""

import pytest

from declarative.definition import DefinitionError
from rubberneck.errors import RequestError
from rubberneck.web.calendars import occurrences

OSLO = "DTSTART;TZID=Europe/Oslo:20260322T090000"


def calendar(*events, head=""):
    """In an event and in the head, | ends a line."""
    body = "".join(f"BEGIN:VEVENT|{event}|END:VEVENT|" for event in events)
    return f"BEGIN:VCALENDAR|{head}{body}END:VCALENDAR|".replace("|", "\r\n").encode()


def zone(name, offset):
    part = f"BEGIN:STANDARD|DTSTART:16010101T000000|TZOFFSETFROM:{offset}|TZOFFSETTO:{offset}|END:STANDARD"
    return f"BEGIN:VTIMEZONE|TZID:{name}|X-ODD:1|{part}|END:VTIMEZONE|"


@pytest.fixture
def starts(read):
    def starts(*events, head="", rules="", **options):
        return [item["start"] for item in read(calendar(*events, head=head), f"format: ical\n{rules}", **options).items]

    return starts


def test_an_events_texts_are_unescaped_and_its_alarm_is_not_its_own(read):
    alarm = "BEGIN:VALARM|DESCRIPTION:Ring|DURATION:PT5M|END:VALARM"
    body = calendar(rf"SUMMARY:Café\, <tea>|{alarm}|DESCRIPTION:a\nb|CATEGORIES:x\,y,z|CATEGORIES:w|{OSLO}")
    (item,) = read(body.replace(b"\xc3\xa9", b"\xc3\r\n \xa9"), "format: ical", type="text/calendar").items
    assert (item["summary"], item["description"], item["categories"]) == ("Café, <tea>", "a\nb", ["x,y", "z", "w"])
    assert item["end"] == item["start"] == "2026-03-22T09:00:00+01:00"


@pytest.mark.parametrize(
    "end, last",
    [("DTEND;VALUE=DATE:20260305", "04"), ("DTEND:20260302", "02"), ("DURATION:P2D", "03"), ("X:1", "02")],
)
def test_an_all_day_event_ends_on_its_last_day(read, end, last):
    (item,) = read(calendar(f"DTSTART;VALUE=DATE:20260302|{end}"), "format: ical").items
    assert (item["start"], item["end"]) == ("2026-03-02", f"2026-03-{last}")


@pytest.mark.parametrize(
    "rest, days",
    [
        ("RRULE:FREQ=WEEKLY;COUNT=2", ["22", "29"]),
        ("RRULE:FREQ=DAILY;UNTIL=20260323", ["22", "23"]),
        ("RRULE:FREQ=DAILY;UNTIL=20260324T075959Z", ["22", "23"]),
        ("RRULE:freq=weekly; COUNT=3;BYDAY=SU, MO;", ["22", "23", "29"]),
        ("RRULE:FREQ=DAILY;COUNT=4|EXDATE:20260323T080000Z|EXDATE;VALUE=DATE:20260324", ["22", "25"]),
        ("RDATE;VALUE=PERIOD:20260324T080000Z/PT1H|RDATE;VALUE=DATE:20260325,20260322", ["22", "24", "25"]),
        ("RRULE:", ["22"]),
    ],
)
def test_occurrences_keep_the_time_on_the_clock(starts, rest, days):
    assert [start[:16] for start in starts(f"{OSLO}|{rest}")] == [f"2026-03-{day}T09:00" for day in days]


def test_a_moved_occurrence_is_where_it_went_and_only_its_last_revision_counts(starts):
    moved = "UID:a|RECURRENCE-ID:20260323T080000Z|DTSTART;VALUE=DATE:202603"
    events = f"UID:a|{OSLO}|RRULE:FREQ=DAILY;COUNT=2", f"{moved}10|SEQUENCE:2", f"{moved}11|SEQUENCE:1"
    assert [start[:10] for start in starts(*events)] == ["2026-03-10", "2026-03-22"]
    assert starts(*events, rules="between: 2026-03-23") == []


def test_a_change_may_move_all_later_occurrences(starts):
    moved = "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20260323T080000Z|DTSTART;TZID=Europe/Oslo:20260323T110000"
    assert [start[8:13] for start in starts(f"UID:a|{OSLO}|RRULE:FREQ=DAILY;COUNT=3", moved)] == [
        "22T09",
        "23T11",
        "24T11",
    ]


def test_events_that_share_a_uid_are_all_kept(starts):
    assert starts("UID:a|DTSTART:20260302", "UID:a|DTSTART:20260309|SEQUENCE:1") == ["2026-03-02", "2026-03-09"]


def test_recurrences_end_a_year_after_the_run(starts):
    events = "DTSTART:20250601|RRULE:FREQ=YEARLY", "DTSTART:20990101"
    assert starts(*events) == ["2025-06-01", "2026-06-01", "2027-06-01", "2099-01-01"]
    assert starts(*events, values={"run.date": "2024-07-01"}) == ["2025-06-01", "2099-01-01"]


@pytest.mark.parametrize(
    "name, head, offset",
    [
        ("W. Europe Standard Time", "", "+01:00"),
        ("/mozilla.org/20050126_1/America/Lima", "", "-05:00"),
        ("Custom", zone("Custom", "+0300"), "+03:00"),
        ("Custom", zone("Custom", "+0400"), "+04:00"),
        ("Europe/Oslo", zone("Europe/Oslo", "nonsense"), "+01:00"),
        ("Custom", zone("Custom", "nonsense"), "+09:00"),
    ],
)
def test_zones(starts, name, head, offset):
    found = starts(f"DTSTART;TZID={name}:20260302T090000", head=head, timezone="Asia/Tokyo")
    assert found == [f"2026-03-02T09:00:00{offset}"]


def test_a_time_with_no_zone_takes_the_setting_or_else_the_feeds(starts):
    event, head = "DTSTART:20260302T090000", "X-WR-TIMEZONE:America/Lima|"
    assert starts(event) == ["2026-03-02T09:00:00"]
    assert starts(event, head=head) == ["2026-03-02T09:00:00-05:00"]
    assert starts(event, head=head, timezone="Asia/Tokyo") == ["2026-03-02T09:00:00+09:00"]


def test_faults_are_counted_and_cost_no_other_event(read):
    rules = [f"{OSLO}|RRULE:{rule}" for rule in ("FREQ=OFTEN", "FREQ=DAILY;INTERVAL=0", "COUNT=2")]
    page = read(calendar("DTSTART:soon", "SUMMARY:x", f"{OSLO}|DTEND:late|stray line", *rules), "format: ical")
    assert len(page.items) == 4
    assert [note.id for note in page.notes("unreadable")] == ["event-unreadable"] * 2 + ["event-part-unreadable"] * 4


@pytest.mark.parametrize("rule", ["FREQ=SECONDLY", "FREQ=SECONDLY;BYSETPOS=2"], ids=["endless", "never"])
def test_a_rule_past_the_limits_fails_the_page(starts, monkeypatch, rule):
    monkeypatch.setattr(occurrences, "MAX_OCCURRENCES", 100)
    monkeypatch.setattr(occurrences, "MAX_SECONDS", 0.2)
    with pytest.raises(RequestError) as caught:
        starts(f"{OSLO}|RRULE:{rule}")
    assert caught.value.id == "calendar-too-large"


def test_a_web_page_is_no_calendar(read):
    with pytest.raises(RequestError, match="not a calendar"):
        read("<h1>Sign in</h1>", "format: ical")


@pytest.mark.parametrize(
    "rules, words",
    [
        ("format: ical\nbetween: 2026-03-02..2026-03-01", "not a range of days"),
        ("format: pdf\nbetween: 2026-03-02", "only for format: ical"),
        ("format: pdf\npage_range: 1-3", "not a range of pages"),
        ("format: csv\nsheet: 2", "only for format: xlsx"),
    ],
)
def test_mistakes_in_a_formats_keys(read, rules, words):
    with pytest.raises(DefinitionError, match=words):
        read("", rules)


def test_an_occurrence_at_a_time_that_the_clocks_skip_keeps_its_length(read):
    times = "DTSTART;TZID=Europe/Oslo:20260328T023000|DTEND;TZID=Europe/Oslo:20260328T031500"
    _, item = read(calendar(f"{times}|RRULE:FREQ=DAILY;COUNT=2"), "format: ical").items
    assert (item["start"], item["end"]) == ("2026-03-29T03:30:00+02:00", "2026-03-29T04:15:00+02:00")
