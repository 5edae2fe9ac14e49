"""What a misspelt name may have meant."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


def suggest(name: str, known: Iterable[str]) -> str:
    """The nearest known name, or all of them."""
    known = list(known)
    if near := nearest(name, known):
        return f"did you mean '{near}'?"
    return f"choose from: {', '.join(known[:60])}" if known else "there is none to choose from here"


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {_folded(other): other for other in islice(known, 1000)}
    found = get_close_matches(_folded(name[:100]), by_folded, 1, cutoff)
    return by_folded[found[0]] if found else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
