"""Plain names for fields."""

import re
from collections.abc import Collection

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST = 40


def plain_name(text: str) -> str:
    """`Product code:` and `productCode` are `product_code`. It is empty if the text has no letter."""
    name = "_".join(re.findall(r"[^\W_]+", _HUMP.sub(" ", text).lower()))[:_LONGEST].rstrip("_")
    return name if any(map(str.isalpha, name)) else ""


def unused(name: str, taken: Collection[str]) -> str:
    return next(one for n in range(1, len(taken) + 2) if (one := name if n == 1 else f"{name}_{n}") not in taken)
