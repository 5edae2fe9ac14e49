"""From characters to words, phrases and lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from rubberneck.web.pdf.file import Glyph, turned
from rubberneck.web.pdf.ruling import Ruling

_LEADER = re.compile(r"[.·…_]{4,}$|…{2,}$")
_NUMBER = re.compile(r"[^\w]{0,4}\d[\d\W]*(?:[^\W\d]{1,2}\W{0,2})?")
_YEARS = re.compile(r"\W?(?:19|20)\d\d(?: ?[-–/] ?\d{2,4})?\W*")
_THOUSANDS = re.compile(r"\W?\d{1,3} \d{3}(?:[.,]\d+)?\W?")
# A bullet or a currency's sign belongs to what follows it, however far away that is.
_PREFIX = re.compile(r"[$£€¥•◦▪■●○►‣\ue000-\uf8ff]")
_SUFFIX = re.compile(r"[%)]")


@dataclass(slots=True)
class Word:
    """`y` is halfway up its small letters. `spaces` counts those that are drawn after it."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    spaces: int = 0

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2


class Phrase:
    """Words that follow each other as in a sentence."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.text = " ".join(word.text for word in words)
        self.left = words[0].left
        self.right = max(word.right for word in words)
        self.x = (self.left + self.right) / 2
        self.is_number = is_number(self.text)


@dataclass(frozen=True, eq=False)
class Line:
    """`pieces` are the words that it was made of, as they were drawn."""

    phrases: list[Phrase]
    y: float
    size: float
    pieces: list[Word]

    @property
    def left(self) -> float:
        return self.phrases[0].left

    @property
    def right(self) -> float:
        return self.phrases[-1].right

    @cached_property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @cached_property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words)

    @cached_property
    def amounts(self) -> int:
        """How many phrases are numbers. Years do not count, since they also head columns."""
        return sum(phrase.is_number and not _YEARS.fullmatch(phrase.text) for phrase in self.phrases)


def is_number(text: str) -> bool:
    """Whether it is a number, a date or a time, perhaps with a sign, a short unit or a footnote's mark."""
    return len(text) < 40 and _NUMBER.fullmatch(text) is not None


def is_amount(text: str) -> bool:
    return is_number(text) and not _YEARS.fullmatch(text)


def joined(texts: Iterable[str]) -> str:
    """One text of several lines. No space follows a hyphen at the end of a line."""
    whole = ""
    for text in texts:
        is_broken = whole.endswith("-") and whole[-2:-1].isalnum()
        whole = whole.removesuffix("\xad") + ("" if is_broken or whole.endswith("\xad") or not whole else " ") + text
    return whole.replace("\xad", "-")


def words_of(glyphs: Sequence[Glyph]) -> list[Word]:
    """Characters are taken in the order drawn, which keeps apart texts that overlap."""
    words = []
    for turns in range(4):
        found = _words([glyph for glyph in glyphs if glyph.turns == turns], turns)
        words += _set_upright(found, turns) if turns else found
    # Text is made bold by drawing it twice.
    places: dict[str, list[Word]] = {}
    kept = []
    for word in words:
        twins = places.setdefault(word.text, [])
        if not any(abs(twin.left - word.left) + abs(twin.y - word.y) < 0.15 * word.size for twin in twins[-200:]):
            twins.append(word)
            kept.append(word)
    return kept


def _words(glyphs: Sequence[Glyph], turns: int) -> list[Word]:
    words: list[Word] = []
    last_left = 0.0
    for glyph in glyphs:
        word = words[-1] if words else None
        left, baseline = turned(glyph.x, glyph.y, turns)
        y = baseline - 0.3 * glyph.size
        if not glyph.text.strip(" \t\r\n\xa0\0\u2002\u2003\u2009\u202f\u3000"):
            if word and abs(y - word.y) < 0.5 * word.size:
                word.spaces += 1
            continue
        if word and abs(y - word.y) < 0.15 * word.size and abs(glyph.size - word.size) < 0.15 * word.size:
            if word.text.endswith(glyph.text) and abs(left - last_left) < 0.2 * glyph.width:
                continue
            if -0.4 * word.size < left - word.right < (0.06 if word.spaces else 0.15) * word.size:
                word.text += glyph.text
                word.right = left + glyph.width
                word.spaces = 0
                last_left = left
                continue
        words.append(Word(glyph.text, left, left + glyph.width, y, glyph.size, glyph.is_bold))
        last_left = left
    return words


def _set_upright(words: list[Word], turns: int) -> list[Word]:
    """Make one narrow word of each line of sideways text, such as a column's heading."""
    upright = []
    for line in lines_of(words, Ruling([], [])):
        for phrase in line.phrases:
            x, y = turned(phrase.x, line.y, -turns)
            upright.append(Word(phrase.text, x - line.size / 2, x + line.size / 2, y, line.size, line.is_bold))
    return upright


def lines_of(words: Iterable[Word], ruling: Ruling) -> list[Line]:
    """The lines from the top, each with its phrases from the left."""
    groups: list[list[Word]] = []
    tallest = None
    for word in sorted(words, key=lambda word: word.y):
        if tallest is None or word.y - tallest.y > 0.3 * min(word.size, tallest.size) + 0.2 * max(
            word.size, tallest.size
        ):
            groups.append([])
            tallest = word
        elif word.size > tallest.size:
            tallest = word
        groups[-1].append(word)
    lines = []
    for group in groups:
        y = median(word.y for word in group)
        walls = ruling.walls_at(y)
        if phrases := _phrases(_without_leaders(_whole(group, walls)), walls):
            lines.append(Line(phrases, y, median(word.size for word in group), group))
    return lines


def _whole(pieces: list[Word], walls: list[float]) -> list[Word]:
    """Join the pieces of words. A raised digit stays apart from a number, which it would change."""
    words: list[Word] = []
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if words:
            word = words[-1]
            touches = -0.2 * word.size < piece.left - word.right < (0.06 if word.spaces else 0.12) * word.size
            is_footnote = abs(piece.size - word.size) > 0.15 * word.size and (word.text[-1] + piece.text[0]).isdigit()
            is_walled = any(abs(wall - piece.left) < 2 for wall in walls)
            if touches and not is_footnote and not is_walled:
                size = max(word.size, piece.size)
                words[-1] = replace(
                    word, text=word.text + piece.text, right=piece.right, size=size, spaces=piece.spaces
                )
                continue
        words.append(piece)
    return words


def _without_leaders(words: list[Word]) -> Iterator[Word]:
    """Leave out the dots that lead the eye from a label to its value, whether they have spaces between them or not."""
    dots = {
        place
        for start in range(len(words) - 3)
        if all(word.text == "." for word in words[start : start + 4])
        and words[start + 3].right - words[start].left < 3.5 * words[start].size
        for place in range(start, start + 4)
    }
    for place, word in enumerate(words):
        if leader := _LEADER.search(word.text[-500:]):
            if text := word.text[: -len(leader[0])]:
                yield replace(
                    word, text=text, right=min(word.right, word.left + 0.55 * word.size * len(text)), spaces=0
                )
        elif place not in dots:
            yield word


def _phrases(words: Iterable[Word], walls: list[float]) -> list[Phrase]:
    groups: list[list[Word]] = []
    for word in words:
        if groups and _follows(groups[-1], word, walls):
            groups[-1].append(word)
        else:
            groups.append([word])
    if len(groups) > 1 and _is_bullet(groups[0], groups[1], walls):
        groups[:2] = [groups[0] + groups[1]]
    return [Phrase(group) for group in groups]


def _is_bullet(mark: list[Word], text: list[Word], walls: list[float]) -> bool:
    """A font of symbols may give any character for a bullet."""
    is_symbol = len(mark) == len(mark[0].text) == 1 and not (mark[0].text.isascii() and mark[0].text.isalnum())
    is_near = text[0].left - mark[0].right < 2.5 * text[0].size
    return is_symbol and is_near and len(text) > 4 and not any(mark[0].x < wall < text[0].x for wall in walls)


def _follows(phrase: list[Word], word: Word, walls: list[float]) -> bool:
    before = phrase[-1]
    gap = (word.left - before.right) / max(before.size, word.size)
    if any(max(before.x, before.right - 2) < wall < min(word.x, word.left + 2) for wall in walls):
        return False
    if len(phrase) == 1 and _PREFIX.fullmatch(before.text) and not _PREFIX.fullmatch(word.text):
        return gap < 2.5 or (before.text in "$£€¥" and is_number(word.text) and gap < 10)
    if _SUFFIX.fullmatch(word.text) and is_number(before.text):
        return gap < 1.5
    if is_number(before.text) and is_number(word.text) and not before.text.endswith(","):
        is_grouped = _THOUSANDS.fullmatch(f"{before.text} {word.text}") and gap < 0.45
        return bool(is_grouped or gap < 0.2 or (gap < 0.4 and before.spaces == 1))
    if before.spaces == 1:
        return gap < 1.1  # as wide as a space gets in justified text
    return gap < (0.9 if before.text[-1] in ".?!:" else 0.7)
