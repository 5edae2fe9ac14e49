"""Marks that change a number or a date: each is understood, or the value is null."""

import pytest

# fmt: off
MARKUP = {
    "type: int": {
        "825<br>950": 825, "<p>4</p><p>128</p>": 4, "<p>4</p>128": 4, "<ul><li>12 <li> 300</ul>": 12,
        "1 <b>204</b>": 1204, "87<span style='vertical-align: super'>12</span>": 87,
        "<b style='display:block'>825</b><b style='display:block'>950</b>": 825,
        "2,5 miliony": 2_500_000, "2,5 millió": 2_500_000, "1,2 мільярда": 1_200_000_000,
        "87<sup>12</sup>": 87, "87 <sup>123</sup>": 87, "1,204<sup>3,4</sup>": 1204, "87¹²": 87, "<sup>1</sup> 87": 87,
        "10<sup><a href=#n>12</a></sup>": 10, "2<a href=#n><sup>3</sup></a>": 2, "1.5<sup>1</sup> million": 1_500_000,
        "10<sup>6</sup>": None, "10⁶": None, "110<sup>6</sup>": 110, "2^10": 1024, "3^4": None, "7^": 7,
        "$(246)": -246, "(246)": 246, "- 5": -5, "- 5 rooms": 5, "5 € (246)": 5, "<sup>7</sup>": 7,
    },
    "type: float": {
        "4.5×10<sup>9</sup>": 4.5e9, "2×10⁵": 2e5, "3 · 10<sup>−2</sup> g": 0.03, "1,5 x 10⁻³": 0.0015, "10⁻³": 0.001,
        "6×10<sup>23</sup>": 6e23, "-2*10^3": -2000, "4×10^x": None, "(4.5±0.2)×10⁹": None, "2-3×10⁵": None,
        "5 x 10-15 reps": 5, "4.5×10-3": None,
        "5<sup>-2</sup>": None, "3 × 100 g": 3, "2 x 10 cm": 2, "60 m<sup>2</sup>": 60, "1¹⁄₂": 1.5, ",5": 0.5,
        "<sup>1</sup>⁄<sub>2</sub>": 0.5, "€87<sup>12</sup>": 87.12, "4.<sup>5</sup>": 4.5, "a,5": 5,
    },
    "type: price": {
        "$(246)": -246, "USD (1,200.50)": -1200.5, "(12,50) €": -12.5, "$(1.2M)": -1_200_000, "($246)": None,
        "$(1.2) million": -1_200_000, "$20 (2)": 20, "20 € (2)": 20, "($0.25/oz)": 0.25, "– $5": -5, "- 12,50 €": -12.5,
        "- Tea 5 €": 5, ",89 €": 0.89, "nur ,89 €": 0.89, "€,89": 0.89, "12 ,50 €": 12.5, "12⁹⁹ €": 12.99,
        "$825<br>950": 825, "$2×10<sup>12</sup>": 2e12, "$87<sup><a href=#n>12</a></sup>": 87,
        "Save $5, now $15": 15, "WAS 20 € NOW ONLY 15 €": 15, "was 20 now 15": 15, "Was $20 $15": 15,
        "statt 25,00 € jetzt 19,99 €": 19.99, "Regular price $20 Sale price $15": 15, "Was: $9 Now: $0.00": 9,
        "Was $20, shipping $3": 20, "$12 or buy it now $30": 12, "$20, now $5 off": 20, "$20, now 3 left": 20,
        "$(246)<sup>1</sup>": -246, "€ -,89": -0.89,
        "Original price was: $20.00. Current price is: $15.00.": 15, "Reduced from $20 to $15": 15,
        "from $20 to $35": 20, "van € 20,- voor € 15,-": 15, "You save $5 (25%) $15": 15,
        "List price $20 Price $15": 15, "5,00- €": None, "$5.00-": None, "12,- €": 12, "¥1,000-": 1000,
        "KWD 1.250": 1.25, "3.500 OMR": 3.5, "KD 1.250": 1.25, "KWD 1,250": 1250, "JOD 1,250.500": 1250.5,
    },
    "type: date": {
        "27 Feb–01 Mar 2027": "2027-02-27", "27. Feb-01. Mar 2027": "2027-02-27", "27-Feb-01": "2001-02-27",
        "30 Dec-02 Jan 2027": "2026-12-30", "Fri 12 - Sun 14 June 2026": "2026-06-12", "12/13 May 2026": "2026-05-12",
        "12.–14.05.2026": "2026-05-12", "02. - 04.05.2026": "2026-05-02", "12-14/05/2026": "2026-05-12",
        "28.02.–02.03.2026": "2026-02-28", "30.12. - 02.01.2027": "2026-12-30", "05/12-05/14/2026": "2026-05-12",
        "12./13.05.2026": "2026-05-12", "30.–02.05.2026": None, "Part 3 - 14.05.2026": "2026-05-14",
        "Part 3 - Sunday 14 June 2026": "2026-06-14", "13.05.2026 - 14.05.2026": "2026-05-13",
        "Mar/04/2021": "2021-03-04",
        "Version 1.2-14.05.2026": "2026-05-14", "Teapot 1.2-14.05.2026": "2026-05-14",
        "v2.1 - 14.05.2026": "2026-05-14",
        "Room 3 – 14 May 2026": "2026-05-14", "Week 20 - 14 May 2026": "2026-05-14", "No. 5-14.05.2026": "2026-05-14",
        "Teapot 1.2 - 14 May 2026": "2026-05-14", "COVID-19 - 24 May 2026": "2026-05-24",
        "Fashion Week 12 - 14 May 2026": "2026-05-12", "Build 19-22 May 2026": "2026-05-19",
        "Fair 28.4-14.5.2026": "2026-04-28", "Issue 14-05-2026": "2026-05-14", "Feb-27 - 3 Mar 2026": "2026-02-27",
        "12, 13 and 14 May 2026": "2026-05-12", "12./13./14.05.2026": "2026-05-12",
        "Hall 5, 13 and 14 May 2026": "2026-05-13",
        "平成27年8月22日": "2015-08-22", "令和元年7月9日": "2019-07-09", "昭和６４年１月７日": "1989-01-07",
        "H27年8月22日": "2015-08-22", "中華民國101年5月25日": "2012-05-25", "民國101/05/25": "2012-05-25",
        "Room 5a 14 May 2026": "2026-05-14",
        "慶応3年10月14日": None, "112年10月3日": None, "去年3月4日": None, "3月4日": "2026-03-04", "۱۴۰۲/۱۲/۰۵": None,
        "15 March 44 BC": None, "22/08/2558": None, "March 4, 2026 BC Place": "2026-03-04", "4 July 1376": "1376-07-04",
        "13 March 2019<sup>1</sup>": "2019-03-13", "13 March 2019²": "2019-03-13",
        "3<sup>rd</sup> May 2019": "2019-05-03",
        "<time datetime=06-02-2025>06 Feb 2025</time>": "2025-02-06",
        "<time datetime=25-02-2019>Feb 25</time>": "2019-02-25",
        "<time datetime='Invalid date'>yesterday</time>": "2026-06-14",
        "<time datetime=2025-25-02>25 Feb 2025</time>": "2025-02-25",
    },
    "type: date, locale: en-US": {"<time datetime=06-02-2025>06 Feb 2025</time>": "2025-02-06"},
    "type: date, locale: de": {
        "12. bis 14. Mai 2026": "2026-05-12", "vom 12. bis zum 14.05.26": "2026-05-12",
        "Fr., 12.06. - So., 14.06.2026": "2026-06-12", "20.15 - 14.05.2026": "2026-05-14",
    },
    "type: datetime, locale: ko": {"2026년 2월 1일 3:30 오후": "2026-02-01T15:30:00"},
    "type: datetime, locale: fi": {"25. tammikuuta 2026 kello 12.00": "2026-01-25T12:00:00"},
    "type: datetime, locale: el": {
        "25/01/2026 3:30 μ.μ.": "2026-01-25T15:30:00", "25/01/2026 μεσημέρι": "2026-01-25T12:00:00",
    },
    "type: date, locale: nl": {"04-03-2026 – 09-03-2026": "2026-03-04", "30-12-2025 - 02-01-2026": "2025-12-30"},
    "type: date, locale: hu": {"2025. dec. 30. – 2026. jan. 2.": "2025-12-30"},
    "type: date, locale: vi": {"Ngày 04 tháng 3 năm 2026": "2026-03-04"},
    "type: float, locale: pl": {"4,5 bln": 4.5e12, "4,5 mld zł": 4.5e9, "5 m": 5},
    "type: float, locale: de": {"4,5 Bio. €": 4.5e12, "6 Bio Eier": 6, "2 Millionenstädte": 2},
    "type: float, locale: cs": {"1,2&nbsp;mil.": 1.2e6, "5 mil": 5},
    "type: float, locale: el": {"120 εκ.": 120, "1,2 εκ. €": 1.2e6, "3,5 δισ.": 3.5e9},
    "type: float, locale: hi": {"12 लाख": 1.2e6},
    "type: float, locale: th": {"3.5 พันล้าน": 3.5e9},
    "type: float, locale: zh": {"3.5 十亿": 3.5e9, "3千亿": 3e11},
    "type: price, locale: fr": {"(12,50 $US)": None, "3,5 Md €": 3.5e9, "12,50 $ US": 12.5},
    "type: date, locale: fr": {"du 12 au 14 mai 2026": "2026-05-12"},
    "type: date, locale: es": {"del 12 al 14 de mayo de 2026": "2026-05-12"},
    "type: date, locale: ja": {"R5.4.1": "2023-04-01", "27年8月22日": None},
    "type: date, locale: zh-TW": {"112年10月3日": "2023-10-03", "103/06/21": "2014-06-21", "99/06/21": None},
    "type: date, locale: fa": {
        "1404/03/12": None, "1404-03-12": None, "04/03/12": None, "2025-06-02": "2025-06-02",
        "27 فوریه تا 1 مارس 2027": "2027-02-27", "4 تا 9 مارس 2026": "2026-03-04",
    },
}
# fmt: on


def column(read, cases, options):
    body = "".join(f"<section><h6>{n}</h6><div>{markup}</div></section>" for n, markup in enumerate(cases))
    result = read(body, f"each: section\nfields: {{n: h6, v: {{css: div, {options}}}}}")
    values = [item["v"] for item in result.items]
    assert len(result.notes("unreadable")) == values.count(None)
    return dict(zip(cases, values, strict=True))


@pytest.mark.parametrize("options", MARKUP)
def test_each_alone(read, options):
    cases = MARKUP[options]
    got = {markup: column(read, [markup], options)[markup] for markup in cases}
    assert {markup: value for markup, value in got.items() if value != cases[markup]} == {}


@pytest.mark.parametrize(
    ("kind", "cases"),
    [
        ("price", {"$3.459": 3.459, "$3.99": 3.99, "€3.459": 3459}),
        ("price", {"3.459 €": 3.459, "3.99 €": 3.99}),
        ("price", {"$3.459": 3459, "$3.99": 3.99, "$4,50": 4.5}),
        ("price", {"$3.459": 3459, "US$3.99": 3.99}),
        ("date", {"04.03.2026": "2026-03-04", "25.03.2026": "2026-03-25"}),
        ("date", {"03/25/2026": "2026-03-25", "04/03/2026": "2026-04-03"}),
        ("date", {"04/03/2026": None, "25/03/2026": "2026-03-25", "03/26/2026": "2026-03-26"}),
        ("date", {"04/03/2026": None, "25.03.2026": "2026-03-25"}),
    ],
)
def test_what_the_rest_of_the_page_settles(read, kind, cases):
    assert column(read, cases, f"type: {kind}") == cases


def test_a_date_settles_only_its_own_field_and_does_so_before_conditions(read):
    body = "<p><b>04.03.2026</b><i>05.03.2026</i></p><p><b>25.03.2026</b></p>"
    result = read(body, "each: p\nfields: {b: {css: b, type: date, required: true}, i: {css: i, type: date}}")
    assert result.items == [{"b": "2026-03-04", "i": None}, {"b": "2026-03-25", "i": None}]
    assert not result.notes("dropped")
