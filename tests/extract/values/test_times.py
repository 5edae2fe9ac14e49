"""Times, zones, weekdays and calendars. The fetch is at noon UTC on 15 June 2026."""

from datetime import UTC, datetime

import pytest

from declarative.extract.values.dates import Calendar

# fmt: off
TIMES = {
    "20u30": "20:30", "om 20u": "20:00", "20 u 30": "20:30", "ore 21": "21:00", "alle ore 21.15": "21:15",
    "dalle 21 alle 23": "21:00", "kl. 19": "19:00", "um 20": "20:00", "a las 8 de la tarde": "20:00",
    "à 20 heures": "20:00", "von 20 bis 22 Uhr": "20:00", "20.00": "20:00", "20.00 - 22.00": "20:00",
    "20.30 Main Hall": "20:30", "| Doors: 19.30": "19:30", "at 20.15.": "20:15", "7.30-10.00pm": "19:30",
    "20:00 ist Einlass": "20:00", "20:00 SOLD OUT": "20:00", "20:00 LIVE": "20:00", "20.00 €15": "20:00",
    "12.50 €": "00:00", "£12.50": "00:00", "10.00-12.50 €": "00:00", "Tickets 12.50": "00:00", "5.25 km": "00:00",
    "alle 2 Wochen": "00:00", "at 20 High Street": "00:00", "2 hrs": "00:00", "Hall 4A": "00:00",
    "27u75": None, "25:70": None, "20:3": None, "2030 hrs": None, "8 o'clock": None, "at 8": None, "Gala 20.30": None,
    "half past eight": None, "20:00 IST": None, "20:00-22:00 (AST)": None, "20:00 WAT": None,
}
CASES = {
    "type: datetime": {
        "13 March 20.00": "2026-03-13T20:00:00", "20.00, 13 March 2026": "2026-03-13T20:00:00",
        "tomorrow 20.30": "2026-06-16T20:30:00", "13 March 2026 18:00-20:00 CET": "2026-03-13T18:00:00+01:00",
        "13 March 2026 20:00 ET": "2026-03-13T20:00:00-04:00", "20:00 SAT 14 MAR 2026": "2026-03-14T20:00:00",
        "1773432000": "2026-03-13T20:00:00+00:00", "1773432000500": "2026-03-13T20:00:00.500000+00:00",
    },
    "type: datetime, locale: de": {"Fr., 13.03. 20.00": "2026-03-13T20:00:00", "morgen 20.30": "2026-06-16T20:30:00"},
    "type: datetime, locale: nl": {"vr 13 mrt 20u30": "2026-03-13T20:30:00", "morgen 20u30": "2026-06-16T20:30:00"},
    "type: datetime, timezone: Asia/Shanghai": {"13 March 2026 20:00 CST": "2026-03-13T20:00:00+08:00"},
    "type: datetime, timezone: Asia/Dubai": {"13 March 2026 20:00 GST": "2026-03-13T20:00:00+04:00"},
    "type: datetime, timezone: Europe/Dublin": {
        "13 July 2026 20:00 IST": "2026-07-13T20:00:00+01:00", "13 July 2026 20:00 GMT": "2026-07-13T21:00:00+01:00",
    },
    "type: datetime, timezone: America/Chicago": {
        "13 July 2026 8pm CST": "2026-07-13T20:00:00-05:00", "1 Nov 2026 1:30 CST": "2026-11-01T01:30:00-06:00",
        "13 July 2026 8pm EDT": "2026-07-13T19:00:00-05:00", "13 July 2026 8pm IST": None,
    },
    "type: date": {
        "13 March 2026 27u75": "2026-03-13", "13 March 2026 20:00 IST": "2026-03-13", "Sat 13 Mar": "2027-03-13",
        "Thursday, March 13th": "2025-03-13", "13 Mar (Sat) Hall 2": "2027-03-13", "Sat-Sun 13-14 Mar": "2027-03-13",
        "Hall 2, Sat the 13th of March, 8pm": "2027-03-13", "Thu 29 Feb": "2024-02-29", "3月13日(Sat)": "2027-03-13",
        "13 Mar - Sun 15 Mar": "2026-03-13", "13 Mar Sun Ra tribute": "2026-03-13", "Mon 13 March 2026": "2026-03-13",
    },
    "type: date, year: next": {"Fri 12 Jun": "2026-06-12", "Thu 13 Mar": "2031-03-13"},
    "type: date, locale: es": {"13 mar": "2026-03-13", "mar 13": "2026-03-13", "mar 12 ene": "2027-01-12"},
    "type: date, locale: de": {"Sa., 13.3.": "2027-03-13"},
    "type: date, locale: ja": {"3月14日(日)": "2027-03-14", "3月14日": "2026-03-14"},
    "type: date, locale: th": {
        "13 มีนาคม 2569": "2026-03-13", "วันศุกร์ที่ 13 มี.ค. พ.ศ. 2569": "2026-03-13", "29/02/2567": "2024-02-29",
        "2569-03-13": "2026-03-13", "13 มี.ค. 69": "2026-03-13", "๑๓ มีนาคม ๒๕๖๙": "2026-03-13",
        "13/03/2026": "2026-03-13", "13/03/26": "2026-03-13", "13/03/1969": "1969-03-13",
    },
    "type: date, locale: th, date_format: '%d %b %Y'": {"13 มี.ค. 2569": "2026-03-13"},
    "type: date, locale: es, date_format: '%a %d %b %Y'": {"mar 10 mar 2026": "2026-03-10", "x 10 mar 2026": None},
    "type: date, locale: fr, date_format: ['%a %d %b %Y', '%A %d/%m']": {
        "ven. 13 févr. 2026": "2026-02-13", "samedi 13/03": "2027-03-13",
    },
    "type: date, locale: pt, date_format: '%A, %d de %B de %Y'": {"sexta-feira, 13 de março de 2026": "2026-03-13"},
}
# fmt: on


def test_times_after_a_date(converts):
    cases = {f"13 March 2026 {text}": time and f"2026-03-13T{time}:00" for text, time in TIMES.items()}
    converts("type: datetime", cases)


@pytest.mark.parametrize("options", CASES)
def test_texts(converts, options):
    converts(options, CASES[options])


@pytest.mark.parametrize(
    ("calendar", "texts", "wholes"),
    [
        (Calendar(), ["13 March 2026", "20:30"], ["13 March 2026 20:30"]),
        (Calendar(), ["13", "March", "2026", "8pm"], ["13 March 2026 8pm"]),
        (Calendar(), ["1 May", "8pm", "2 May", "9pm"], ["1 May 8pm", "2 May 9pm"]),
        (Calendar(), ["8pm", "1 May", "9pm", "2 May"], ["8pm 1 May", "9pm 2 May"]),
        (Calendar(), ["1 May", "31 February", "04/03/2026"], ["1 May", "31 February", "04/03/2026"]),
        (Calendar(locale="de"), ["morgen", "20:30 Uhr"], ["morgen 20:30 Uhr"]),
        (Calendar(("%d/%m/%Y, %H:%M",)), ["04/03/2026", "20:30"], ["04/03/2026, 20:30"]),
        (Calendar(("%d/%m/%Y",)), ["04/03/2026", "20:30"], ["04/03/2026", "20:30"]),
        (Calendar(), [1700000000, "1 May"], [1700000000, "1 May"]),
        (Calendar(), [], []),
    ],
)
def test_the_parts_of_a_moment_are_put_together(calendar, texts, wholes):
    assert calendar.whole_moments(texts, ", ", datetime(2026, 6, 15, tzinfo=UTC)) == wholes


def test_a_date_and_a_time_under_join_are_one_value(value):
    field = "{css: b, join: ', ', type: datetime}"
    assert value("<b>1 May</b><b>8pm</b><b>2 May</b>", field) == "2026-05-01T20:00:00, 2026-05-02T00:00:00"
    assert value("<b>1 May</b><b>27u75</b>", field) is None
