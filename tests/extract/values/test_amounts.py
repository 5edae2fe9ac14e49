"""Scales, fractions, currencies, and numbers in markup."""

import json

import pytest

# fmt: off
SCALED = {
    "$1.5M": 1_500_000, "£5m": 5_000_000, "2,5 Mio. €": 2_500_000, "3 million": 3_000_000, "1.2K followers": 1200,
    "12k": 12_000, "3.5万": 35_000, "1億2,800万円": 128_000_000, "3万5000円": 35_000, "1억 5000만원": 150_000_000,
    "$1.250M": 1_250_000, "1.500 Mio. €": 1_500_000_000, "$2bn": 2 * 10**9, "1.2B views": 1_200_000_000,
    "45 k€": 45_000,
    "5m €": 5_000_000, "$50-60k": 50_000, "1 to 2 million": 10**6, "₹1.2 Cr": 12_000_000, "12 lakh": 1_200_000,
    "1,5 млн руб.": 1_500_000, "10K+": 10_000, "$120k/yr": 120_000, "-$1.1M": -1_100_000, "$2700K": 2_700_000,
    "2 mil millones": 2 * 10**9, "4.35M": 4_350_000, "EUR 3m": 3_000_000, "$5 mil": None, "3万5": None,
    "5 km": 5, "5m": 5, "500 MB": 500, "40 KM": 40, "2700K": 2700, "3 millimetres": 3, "£5 m": 5, "10Kč": 10,
    "12 k": 12,
    "€5/m²": 5, "50M²": 50, "221B Baker Street": 221, "4K TV": 4, "18K gold": 18, "5千克": 5, "12 000 mil": 12_000,
    "m68k": 68, "1 T$": 1, "4K/UHD": 4,
    "$500-1.2M": 500, "$50.00 CR": 50, "#DIV/0!": None, "#ДЕЛ/0!": None, "#1 seller": 1, "0k": 0, "$5 T-shirt": 5,
}
TEXTS = {
    "type: int": SCALED | {"1.2345k": None, "1 1/2": None, "1.2e3": 1200, "Room 4E12": 4, "3/4": 3},
    "type: price": SCALED | {"Cable 5m € 9,99": 9.99, "3 beds, 1,2 Mio. €": 1_200_000, "4K screen $299": 299},
    "type: float": SCALED | {
        "1 1/2": 1.5, "1-1/2\"": 1.5, "1/2 cup": 0.5, "3/4 tsp.": 0.75, "5/16 in": 0.3125, "1⁄5": 0.2, "1/2 TL": 0.5,
        "-2 1/4": -2.25, "4/5": 4, "8/10": 8, "3/4": 3, "3/4 stars": 3, "3/4 in stock": 3, "4.5/8 cups": 4.5,
        "1/2/2026": 1, "2 4/5": 2, "1.2e3 m": 1200, "about 1,5E-3 g": 0.0015, "2 × 10^3": 2000, "3e4f": 3, "2eggs": 2,
    },
    "type: price, locale: pt-BR": {"R$ 500 mil": 500_000, "R$ 1,2 mi": 1_200_000},
    "type: int, locale: de": {"1 Billion": 10**12, "1,2K": 1200},
    "type: duration": {"PTH30MS": 1800, "PDT1HM": 3600, "PTHMS": None},
    "type: currency": {
        "4,50 €": "EUR", "CA$12": "CAD", "CHF 9": "CHF", "R$ 5": "BRL", "$5 USD": "USD", "AUD $5": "AUD", "£": "GBP",
        "5 $ CA": "CAD", "US $5": "USD", "99 zł": "PLN", "usd": "USD", "TND": "TND", "12 TND": "TND", "500円": "JPY",
        "3万円": "JPY", "€5 ($6)": "EUR", "2 for £9": "GBP", "Prices in EUR": "EUR", "2,5 Mio. €": "EUR",
        "12,- €": "EUR",
        "ALL €5": "EUR", "FOR $5 USD": "USD", "TOP 10": None, "R 199": "ZAR", "49 kr SEK": "SEK", "EUR5": "EUR",
        "$5": None, "49 kr": None, "¥500": None, "12": None, "$5 (€4)": None, "5 kg": None, "Free": None,
    },
    "type: currency, locale: en": {"$5": None, "€5": "EUR"},
    "type: currency, locale: en-AU": {"$5": "AUD", "US$5": "USD", "$5 NZD": "NZD", "49 kr": None, "£5": "GBP"},
    "type: currency, locale: da_DK": {"49 kr.": "DKK", "$5": None},
    "type: currency, locale: zh-Hant-TW": {"500元": "TWD"},
}
MARKUP = {
    "price": {
        "<span>12</span><span>99</span> €": 12.99, "<b>$1,299</b><i><u>00</u></i>": 1299, "12<b>99 €</b>": 12.99,
        "1 299<b>50</b> kr": 1299.5, "2 for 12<sup>99</sup> €": 12.99, "$19.99<sup>12</sup>": 19.99,
        "<b>1</b><b>299</b> €": 1299, "1<b>29</b>9 €": 1299, "<b>12</b><b>34</b>,50 €": 1234.5,
        "<b>2</b> <b>15</b> €": 15,
        "<del>$20</del> <ins>$15</ins>": 15, "<p><s><b>$20</b></s></p>15": 15, "<del>$20</del>": 20,
        "<i style='color: red; TEXT-DECORATION: red line-through'>$20</i> $15": 15, "<s>20</s> 15 €": 15,
        "<del>$20</del> 3 left": 20, "<del>$20</del> -25%": 20, "<s>$19<sup>99</sup></s> $14<sup>50</sup>": 14.5,
        "<i hidden>$9</i> $15": 15, "<i hidden>$9</i> Call us": 9, "<i hidden>$9</i><s>$20</s>": 20,
        "<i hidden>$9</i><s>$20</s> now 15.50": 15.5, "$<!-- -->1<i hidden>7</i>5": 15,
    },
    "int": {
        "<i hidden>0007</i>42": 42, "<i style='display:none'>7</i> left": 7, "<s>5</s> 3": 3,
        "<b>20</b><b>26</b>": 2026,
    },
    "float": {"1<sup>1</sup>/<sub>2</sub>": 1.5, "$4<b>50</b>": 4.5, "<i style='visibility:hidden'>1</i>½": 0.5},
    "currency": {"<del>£20</del> €15": "EUR"},
    "duration": {"<i hidden>5400</i> 1 h 30 min": 5400, "<i hidden>PT1H</i> long": 3600},
    "date": {
        "<i hidden>1 May 2020</i> 13 March 2026": "2026-03-13", "<i hidden>1 May 2020</i> 3 comments": "2020-05-01",
        "<time hidden datetime=2020-05-01></time> yesterday": "2026-06-14",
        "<s>1 May 2026</s> 8 May 2026": "2026-05-08",
        "<i hidden>1 May 2020</i> 04/03/2026": None,
    },
}
# fmt: on


@pytest.mark.parametrize("options", TEXTS)
def test_texts(converts, options):
    converts(options, TEXTS[options])


@pytest.mark.parametrize("kind", MARKUP)
def test_markup(value, kind):
    cases = MARKUP[kind]
    assert {markup: value(f"<div>{markup}</div>", f"{{css: div, type: {kind}}}") for markup in cases} == cases


def test_a_selected_element_counts_though_it_is_struck_or_hidden(value):
    assert value("<del hidden><b>$20</b></del> $15", "{css: del, type: price}") == 20


LINKED = '<script type="application/ld+json">{"@type": "Offer", "price": "1.659"}</script><p>1.659</p>'
ITEM = "<p itemscope itemtype=https://schema.org/Offer>%s</p>"


@pytest.mark.parametrize(
    ("body", "selection", "price"),
    [
        (LINKED, "structured: Offer, json: price", 1.659),
        (LINKED, "css: script, json: price", 1.659),
        (LINKED, "css: p", 1659),
        (LINKED, "structured: Offer, json: price, locale: es-CL", 1659),
        (ITEM % "<meta itemprop=price content=1.659>", "css: meta", 1.659),
        (ITEM % "<b itemprop=lowPrice content=1.659></b>", "structured: Offer, json: lowPrice", 1.659),
        (ITEM % "<b itemprop=price>1.659</b>", "structured: Offer, json: price", 1659),
        (json.dumps({"@context": "https://schema.org", "price": "1.659"}), "json: price", 1.659),
        (json.dumps({"price": "1.659"}), "json: price", 1659),
    ],
)
def test_a_schema_org_price_has_a_decimal_point(value, body, selection, price):
    assert value(body, f"{{{selection}, type: price}}") == price
