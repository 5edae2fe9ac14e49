"""The fetch is at noon UTC on 15 June 2026."""

import pytest

# fmt: off
CASES = {
    "type: date": {
        "March 14, 1879": "1879-03-14", "3rd Feb 2026": "2026-02-03", "2026-03-04": "2026-03-04",
        "2026/3/4": "2026-03-04", "Posted on the 1st of May, 2020 by Kim": "2020-05-01", "Sept. 5, 2019": "2019-09-05",
        "Tue, 03 Mar 2026 23:00:00 -0500": "2026-03-03", "Tue Mar 3 10:00:00 2020": "2020-03-03",
        "04-Mar-21": "2021-03-04", "2026年3月4日": "2026-03-04", "4. März 2026": "2026-03-04", "20260304": "2026-03-04",
        "13-03-2026": "2026-03-13", "March 3-5, 2020": "2020-03-03", "3–5 March 2020": "2020-03-03",
        "30 Dec - 2 Jan 2020": "2019-12-30", "2020 May 5": "2020-05-05", "1 May 2020, edited 2021-01-01": "2020-05-01",
        "04/03/2026": None, "04.03.2026": None, "04/03/26": None, "04/03": None, "March 2026": None, "2026": None,
        "2026-03": None, "Monday": None, "12:30": None, "30 February 2026": None, "2026-13-01": None, "TBA": None,
        "last month": None, "1700000000": "2023-11-14", "17000000000": None, "0170000000": None,
    },
    "type: date, year: nearest": {
        "2 days ago": "2026-06-13", "Posted a week ago": "2026-06-08", "yesterday": "2026-06-14",
        "in 3 days": "2026-06-18", "13h ago": "2026-06-14", "1 year, 2 months ago": "2025-04-15",
        "30+ days ago": None, "4 March": "2026-03-04", "Dec 25": "2025-12-25", "29 Feb": "2028-02-29",
    },
    "type: date, year: next": {"4 March": "2027-03-04", "15 June": "2026-06-15"},
    "type: date, year: previous": {"4 July": "2025-07-04", "15 June": "2026-06-15"},
    "type: date, locale: de": {
        "4. März 2026": "2026-03-04", "04.03.2026": "2026-03-04", "2026-03-04": "2026-03-04", "04.03.26": "2026-03-04",
        "Mi., 4.3.": "2026-03-04", "vor 2 Tagen": "2026-06-13", "gestern": "2026-06-14", "März 2026": None,
        "letzten Monat": None, "03.13.2026": None,
    },
    "type: date, locale: en-US": {"04/03/2026": "2026-04-03", "13/03/2026": None},
    "type: date, locale: en-GB": {"04/03/2026": "2026-03-04"},
    "type: date, locale: fr": {"mar. 1er décembre 2026": "2026-12-01", "il y a 3 jours": "2026-06-12"},
    "type: date, locale: es": {"mar, 3 de febrero de 2026": "2026-02-03"},
    "type: date, locale: ru": {"4 марта 2026 г.": "2026-03-04", "5 мая 2026": "2026-05-05"},
    "type: date, locale: 'no'": {"4. desember 2026": "2026-12-04"},
    "type: date, date_format: '%m/%d/%Y'": {"04/03/2026": "2026-04-03", "13/03/2026": None},
    "type: date, date_format: ['%d.%m.', '%Y|%j']": {"29.02.": "2028-02-29", "2026|032": "2026-02-01"},
    "type: date, date_format: '%d. %B %Y', locale: de": {"4. März 2026": "2026-03-04"},
    "type: datetime": {
        "2026-03-04T10:00:00Z": "2026-03-04T10:00:00+00:00", "2026-03-04": "2026-03-04T00:00:00",
        "2026-03-04 10:00:00.5+0530": "2026-03-04T10:00:00.500000+05:30",
        "2026-03-04 10:00 UTC": "2026-03-04T10:00:00+00:00", "2026-03-04 18:00-20:00": "2026-03-04T18:00:00",
        "Tue, 03 Mar 2026 23:00:00 -0500": "2026-03-03T23:00:00-05:00",
        "March 4, 2026 at 8:05 p.m. EST": "2026-03-04T20:05:00-05:00", "12am, 4 March 2026": "2026-03-04T00:00:00",
        "8:30 May 4 2026": "2026-05-04T08:30:00", "4 May 2026 10:00 GMT+2": "2026-05-04T10:00:00+02:00",
        "4 May 2026, 7-9pm": "2026-05-04T19:00:00", "4 May 2026 11:30 - 1:00 pm": "2026-05-04T11:30:00",
        "4 May 2026 7:30-10:00pm": "2026-05-04T19:30:00", "4 May 2026 18:00 - 20:00": "2026-05-04T18:00:00",
        "May 4 - 9pm": "2026-05-04T21:00:00", "4 May 2026, noon": "2026-05-04T12:00:00", "4 May 2026 25:00": None,
        "3 hours ago": "2026-06-15T09:00:00+00:00", "just now": "2026-06-15T12:00:00+00:00",
        "2026年3月4日 午後3時5分": "2026-03-04T15:05:00",
    },
    "type: datetime, locale: de": {"04.03.2026, 20.30 Uhr": "2026-03-04T20:30:00"},
    "type: datetime, locale: fr": {"4 mars 2026 à 20h30": "2026-03-04T20:30:00"},
    "type: datetime, timezone: Europe/Oslo": {
        "1 July 2026 20:00": "2026-07-01T20:00:00+02:00", "1 January 2026 20:00": "2026-01-01T20:00:00+01:00",
        "2026-07-01T18:00:00Z": "2026-07-01T20:00:00+02:00", "Tomorrow at 9am": "2026-06-16T09:00:00+02:00",
    },
}
# fmt: on


@pytest.mark.parametrize("options", CASES)
def test_texts(converts, options):
    converts(options, CASES[options])


def test_settings_are_the_defaults(converts):
    converts("type: datetime", {"04/03/2026 10:00": "2026-03-04T10:00:00+09:00"}, locale="fr", timezone="Asia/Tokyo")


def test_a_datetime_attribute_comes_first(value):
    body = "<p>Posted <time datetime=2020-01-02>yesterday</time></p>"
    assert value(body, "{css: time, type: date}") == "2020-01-02"
    assert value(body, "{css: p, type: date, date_format: '%d/%m/%Y'}") == "2020-01-02"


@pytest.mark.parametrize("number", [1700000000, 1700000000000, 1700000000.0])
def test_a_json_number_is_unix_time(value, number):
    assert value({"at": number}, "{json: at, type: datetime}") == "2023-11-14T22:13:20+00:00"


def test_an_unclear_date_says_what_settles_it(read):
    (note,) = read("<p>04/03/2026</p>", "fields: {day: {css: p, type: date}}").notes("unreadable")
    assert "locale or date_format" in note.reason


def test_no_part_of_a_time_is_passed_over(converts):
    cases = {
        "4 March 2026, 20.30": "2026-03-04T20:30:00+00:00",
        "March 4, 2026 8:00 PM ET": "2026-03-05T01:00:00+00:00",
        "July 4, 2026 8am PT": "2026-07-04T15:00:00+00:00",
        "4 mars 2026 20h et plus": "2026-03-04T20:00:00+00:00",
    }
    converts("type: datetime, timezone: UTC", cases)
