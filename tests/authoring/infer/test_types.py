import pytest

from declarative.authoring.infer.types import is_price


@pytest.mark.parametrize(
    "text",
    [
        *("120 lei", "4 990 Ft", "4\u00a0990\u00a0Ft", "AED 120", "Rp 15.000", "RM12.50", "1 200 руб.", "99 TL"),
        *("£5", "from 5 €", "120,- Kč", "kr 49", "49 kr/st", "Rs. 500", "Fr. 12.50", "12 Euro", "1200円", "CHF 9.–"),
    ],
)
def test_an_amount_in_a_currency_that_price_reads_is_a_price(text):
    assert is_price(text)


@pytest.mark.parametrize(
    "text", ["120 pages", "120", "900 Sq Ft", "12 ft", "Euro 6", "EURO 2024", "Fr 13.03.2026", "Fr. 13. März", "lei"]
)
def test_other_numbers_are_not(text):
    assert not is_price(text)
