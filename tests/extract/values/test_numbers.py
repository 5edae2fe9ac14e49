import pytest

# fmt: off
CASES = {
    "type: int": {
        "In stock (22 available)": 22, "1,204 reviews": 1204, "1.204": 1204, "−3": -3, "-3 °C": -3, "+7": 7, "007": 7,
        "4.5": None, "4.0": 4, "a dozen": None, "1 234 567": 1234567, "1’234": 1234, "SKU-123": 123, "10-20": 10,
        "12,34,567": 1234567, "4/5": 4, "1½": None, "No.5": 5, "45 m²": 45, "٤٢": 42, "４２": 42, "It is 5.": 5,
        "9007199254740993": 9007199254740993, "9" * 5000: None, "1.2.3": None, "2026 100": 2026, "1, 2, 3": 1,
    },
    "type: float": {
        "4.5 stars": 4.5, "12,5 kg": 12.5, "47.376": 47.376, "1,234": 1234, "0,125": 0.125, "1,234.5": 1234.5,
        "1.234,5": 1234.5, "1 234,567": 1234.567, "1.234.567": 1234567, ".5": 0.5, "-.5": -0.5, "1.5e-3": 0.0015,
        "1e999": None, "NaN": None, "inf": None, "1½ cups": 1.5, "¾": 0.75, "-$5": -5, "1,23.4": None,
    },
    "type: float, locale: de": {"1.234": 1234, "1,234": 1.234, "4.5": 4.5, "0.125": 0.125},
    "type: float, locale: de-CH": {"1.234": 1.234},
    "type: float, locale: pt_BR": {"1.234": 1234},
    "type: int, locale: en": {"1.234": None, "1,234": 1234},
    "type: price": {
        "£51.77": 51.77, "1.234,56 €": 1234.56, "$1,234": 1234, "1.234 €": 1234, "£0.125": 0.125, "-$5.00": -5,
        "$-5": -5, "−5,00 €": -5, "-R$ 5,50": -5.5, "CHF 1’250.00": 1250, "2 for $9": 9, "1\u202f299,00 zł": 1299,
        "Call us": None, "3 Stück 4,50 EUR": 4.5, "Size 2 $9": 9, "Save 20%: 15.99": 15.99, "15% off": None,
        "$5-$9": 5, "Mug - $12": 12, "Rs.499": 499, "$.99": 0.99, "12€50": 12.5, "$24. 50": 24.5, "2 st 249,- kr": 249,
        "$5, 10 left": 5, "₹1,23,456.50": 123456.5,
    },
    "type: price, locale: en": {"£2.450": 2.45},
    "type: bool": {"Yes": True, "FALSE": False, "on": True, "0": False, "Out of stock": None},
    "type: duration": {
        "PT1H25M": 5100, "1:25:00": 5100, "1 h 25 min": 5100, "P1DT0.5S": 86400.5, "P0Y0M0DT0H10M": 600, "3:45": 225,
        "1:30 h": 5400, "1h25": 5100, "2h30m15s": 9015, "Takes 1 hour and 5 minutes": 3900, "1,5 Std.": 5400,
        "1 1/2 hours": 5400, "1½ hours": 5400, "1/2 hour": 1800, "2 days, 1:00:00": 176400, "P1M": None, "90": None,
        "10-15 min": None, "3 months": None, "9:00 - 10:00": None, "PT": None, "soon": None,
    },
}
# fmt: on


@pytest.mark.parametrize("options", CASES)
def test_texts(converts, options):
    got = converts(options, CASES[options])
    exact = {"type: int": int, "type: bool": bool, "type: price": float, "type: float": float}.get(options)
    assert exact is None or {type(one) for one in got} == {exact, type(None)}


def test_the_sites_locale_leaves_attributes_and_json_alone(read):
    body = """<p data-lat="47.376" data-all='{"n": "2.500", "l": ["2.500"]}'>1.234</p><meta name=w content=1.250>"""
    rules = """
        fields:
          text: {css: p, type: float}
          attr: {css: p, attr: data-lat, type: float}
          pseudo: {css: 'p::attr(data-lat)', regex: '.+', type: float}
          xpath: {xpath: '//p/@data-lat', type: float}
          meta: {css: meta, type: float}
          json: {css: p, attr: data-all, json: n, type: float}
          list: {css: p, attr: data-all, json: l, type: float}
          own: {css: p, attr: data-lat, type: float, locale: de}
    """
    assert list(read(body, rules, locale="de").items[0].values()) == [1234, *[47.376] * 3, 1.25, 2.5, 2.5, 47376]


@pytest.mark.parametrize(
    ("markup", "price"),
    [("$19<sup>99</sup>", 19.99), ("1.299<sup>00</sup> €", 1299), ("$19.<sup>99</sup>", 19.99), ("$5<sup>1</sup>", 5)],
)
def test_raised_cents(value, markup, price):
    assert value(f"<p>{markup}</p>", "{css: p, type: price}") == price


@pytest.mark.parametrize(
    ("given", "type", "expected"),
    [(4.0, "int", 4), (4.5, "int", None), (True, "int", None), (1.234, "price", 1.234), (1, "bool", True),
     ({"a": 1}, "float", None), (10**400, "float", None), (90, "duration", 90), (7, "text", "7")],
)  # fmt: skip
def test_json_values(value, given, type, expected):
    assert value({"a": given}, f"{{json: a, type: {type}}}") == expected


def test_a_currency_between_two_numbers(converts):
    cases = {"10 € 20 €": 10, "35 € 99": 35.99, "Pack of 2 € 9,50": 9.5, "Size 10 $ 25": 25, "10 € 12,50 €": 10}
    converts("type: price", cases | {"5 € 3 left": 5, "5 $ 10 % off": 5})
