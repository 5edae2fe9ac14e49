"""The lines that are drawn on a page, and the grids that they make."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rubberneck.web.pdf.file import Box, Drawing

# Lines that are closer than this are one line, or meet.
NEAR = 3.0
_SHORTEST = 5.0
_STRIP = 20


class Rule(NamedTuple):
    """A line at one height that runs across the page, or one at one `x` that runs down it."""

    at: float
    start: float
    end: float

    def covers(self, place: float) -> bool:
        return self.start <= place <= self.end


@dataclass(frozen=True, slots=True)
class Ruling:
    across: list[Rule]
    down: list[Rule]

    @property
    def box(self) -> Box:
        xs = [x for rule in self.across for x in (rule.start, rule.end)] + [rule.at for rule in self.down]
        ys = [y for rule in self.down for y in (rule.start, rule.end)] + [rule.at for rule in self.across]
        return Box(min(xs), min(ys), max(xs), max(ys))

    def walls_at(self, y: float) -> list[float]:
        """Where rules run down through this height, from the left."""
        return [rule.at for rule in self.down if rule.covers(y)]

    def between(self, top: float, bottom: float) -> list[Rule]:
        return [rule for rule in self.across if top < rule.at < bottom]

    def divides(self, top: float, bottom: float, left: float, right: float) -> bool:
        """Whether rules between two heights run along most of this width."""
        lengths: defaultdict[float, float] = defaultdict(float)
        for rule in self.between(top, bottom):
            lengths[rule.at] += max(0, min(rule.end, right) - max(rule.start, left))
        return max(lengths.values(), default=0) > 0.7 * (right - left)


def ruling_of(drawing: Drawing) -> Ruling:
    across = []
    down = []
    for box in (*drawing.strokes, *_edges_of_shading(drawing.fills)):
        if box.right - box.left >= box.bottom - box.top:
            across.append(Rule((box.top + box.bottom) / 2, box.left, box.right))
        else:
            down.append(Rule((box.left + box.right) / 2, box.top, box.bottom))
    return Ruling(_joined(across), _joined(down))


def grids(ruling: Ruling) -> list[Ruling]:
    """Each set of rules that meet, if some run each way. The smallest is first, since a frame may be around it."""
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for wall in ruling.down:
        met = {
            rule
            for rule in ruling.between(wall.start - NEAR, wall.end + NEAR)
            if rule.start - NEAR <= wall.at <= rule.end + NEAR
        }
        walls = [wall]
        for group in [group for group in groups if not met.isdisjoint(group[0])]:
            groups.remove(group)
            met |= group[0]
            walls += group[1]
        if met:
            groups.append((met, walls))
    found = [Ruling(sorted(across), sorted(down)) for across, down in groups]
    return sorted(found, key=lambda grid: (grid.box.right - grid.box.left) * (grid.box.bottom - grid.box.top))


def _edges_of_shading(fills: list[tuple[Box, object]]) -> Iterator[Box]:
    """The sides of filled areas where the colour changes. Word fills each line of a shaded cell anew."""
    strips = defaultdict(list)
    for box, colour in reversed(fills):
        for strip in range(int(max(box.top, -20_000) // _STRIP), int(min(box.bottom, 20_000) // _STRIP) + 1):
            strips[strip].append((box, colour))

    def colour_at(x: float, y: float) -> object:
        return next((colour for box, colour in strips[int(y // _STRIP)] if box.holds(x, y)), None)

    for box, _ in fills:
        x = (box.left + box.right) / 2
        y = (box.top + box.bottom) / 2
        for edge in (box.top, box.bottom):
            if colour_at(x, edge - 0.8) != colour_at(x, edge + 0.8):
                yield Box(box.left, edge, box.right, edge)
        for edge in (box.left, box.right):
            if colour_at(edge - 0.8, y) != colour_at(edge + 0.8, y):
                yield Box(edge, box.top, edge, box.bottom)


def _joined(pieces: Iterable[Rule]) -> list[Rule]:
    """Make one rule of pieces that continue or double each other."""
    levels: dict[float, list[Rule]] = {}
    level = float("-inf")
    for piece in sorted(pieces):
        if piece.at - level > NEAR:
            level = piece.at
        levels.setdefault(level, []).append(piece)
    rules: list[Rule] = []
    for level, members in levels.items():
        for piece in sorted(members, key=lambda piece: piece.start):
            if rules and rules[-1].at == level and piece.start <= rules[-1].end + NEAR:
                rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
            else:
                rules.append(piece._replace(at=level))
    return [rule for rule in rules if rule.end - rule.start >= _SHORTEST]
