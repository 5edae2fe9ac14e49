"""The functions that mixed.yaml names."""

from base64 import b64decode


def from_base64(value):
    return b64decode(value).decode()


def add_sale_price(item, response):
    """Returning None drops the item."""
    if item["price"] is None or item["discount"] is None:
        return None
    return {**item, "sale_price": round(item["price"] * (100 - item["discount"]) / 100, 2)}
