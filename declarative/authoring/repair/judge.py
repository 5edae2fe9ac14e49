"""Whether a selector still works, and whether another is surely better."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from declarative.authoring.infer.candidates import Candidate
from declarative.authoring.infer.region import Region
from declarative.authoring.repair.diagnosis import Diagnosis
from declarative.authoring.repair.targets import Score, Target, key_of
from declarative.definition.model import Selection
from declarative.definition.yaml.selections import keys_of, shortest
from declarative.definition.yaml.writing import inline
from declarative.runs.wording.numbers import counted
from rubberneck.web.tree.elements import Element

_SEARCHED_SAMPLES = 3
_LOCATIONS = 8
_JUDGED = 50
_RIVALS = 1.0


class Sample(NamedTuple):
    """`known` is None where there was no value."""

    region: Region
    known: Any


class _Option(NamedTuple):
    """`origin` is the element that it was made for, in the sample that `turn` counts."""

    selection: Selection
    score: Score
    cost: float
    turn: int
    origin: Element | None


def judge(target: Target, samples: Sequence[Sample], unknown: Sequence[Region] = ()) -> Diagnosis | None:
    """None if it works. `unknown` are today's items that were not there before."""
    old = _score(target, target.selection, samples)
    if not old.missing and (not old.known or old.hits * 2 > old.known):
        return None
    diagnosis = Diagnosis(at=target.selection.at, old=keys_of(target.selection), message="")
    if not old.known:
        return replace(diagnosis, message="the known values are now shown as the prices before a sale")
    options = sorted(_options(target, samples, unknown, old), key=_rank)
    if options and options[0].score.wrong and (selection := target.fitted(dict(samples))):
        cost = _oddness(target, selection, samples, unknown)
        options = sorted([*options, _Option(selection, _score(target, selection, samples), cost, -1, None)], key=_rank)
    # Where the best fails a check, the next that finds nearly as much may pass.
    for place, option in enumerate(options):
        if option.score.hits >= 0.9 * options[0].score.hits > 0 and not _doubt(target, samples, option):
            options = options[place:]
            break
    best = options[0] if options else None
    if best and best.score.hits > old.hits:
        doubt = _doubt(target, samples, best) or _rival(target, samples, unknown, options)
        if not doubt:
            return replace(
                diagnosis, new=keys_of(best.selection), selection=best.selection, message=_finds(target, best.score)
            )
        if old.hits * 2 <= old.known and (old.missing or best.score.hits * 2 >= old.known):
            return replace(diagnosis, message=f"it {_finds(target, old)}, and {doubt}")
    if old.hits * 2 > old.known:
        return None
    if _gives_the_like(target, samples):
        return replace(diagnosis, message=f"its {target.noun}s have changed, but it seems to work", is_harmless=True)
    return replace(diagnosis, message=f"it {_finds(target, old)}, and no selector finds more on today's pages")


def _rank(option: _Option) -> tuple[float, float]:
    return -option.score.total, option.cost


def _oddness(target: Target, selection: Selection, samples: Sequence[Sample], unknown: Sequence[Region]) -> float:
    """A cost for each new item in which it gives something unlike the known values."""
    known = [sample.known for sample in samples]
    return 10 * sum(target.is_odd(region, target.read(region, selection), known) for region in unknown)


def _finds(target: Target, score: Score) -> str:
    return f"finds {score.hits:,} of {counted(score.known, f'known {target.noun}')}"


def _shown(selection: Selection) -> str:
    return inline(shortest(keys_of(selection)))


def _score(target: Target, selection: Selection, samples: Sequence[Sample]) -> Score:
    return sum((target.score(region, target.read(region, selection), known) for region, known in samples), Score())


def _options(target: Target, samples: Sequence[Sample], unknown: Sequence[Region], old: Score) -> Iterator[_Option]:
    tried: set[Selection] = set()
    turns = 0
    most = math.inf
    usable = (sample for sample in samples if sample.known is not None and sample.region.is_markup)
    # First where the old selector fails.
    for sample in sorted(usable, key=lambda sample: _score(target, target.selection, [sample]).hits):
        region = sample.region
        groups: list[tuple[Element | None, list[Candidate]]] = [(None, list(target.from_data(*sample)))]
        for location in target.locations(*sample)[:_LOCATIONS]:
            groups.append((location.element, target.candidates(region, location)))
        is_useful = False
        for origin, group in groups:
            judged: Counter[tuple[bool, bool]] = Counter()
            for selection, cost in group:
                kind = (bool(selection.xpath or selection.label), ":" in "".join(selection.css))
                is_open = cost <= most and selection not in tried and judged[kind] < _JUDGED
                if not (is_open and _score(target, selection, [sample]).hits):
                    continue
                tried.add(selection)
                judged[kind] += 1
                is_useful = True
                cost += target.risk(region, selection)
                for variant in (selection, *_as_fallback(target.selection, selection, old)):
                    score = _score(target, variant, samples)
                    total = cost + len(variant.css[1:]) + _oddness(target, variant, samples, unknown)
                    # Once one is without fault, a much dearer one can be neither the best nor its rival.
                    if score.total == score.known:
                        most = min(most, total + _RIVALS)
                    yield _Option(variant, score, total, turns, origin)
        turns += is_useful or len(groups) > 1
        if turns == _SEARCHED_SAMPLES:
            return


def _as_fallback(old: Selection, new: Selection, score: Score) -> Iterator[Selection]:
    """Where some pages or items still have the old markup, both selectors are needed."""
    if score.hits and old.css and new.css and replace(old, at=(), css=new.css) == new:
        yield replace(new, css=(*old.css, *new.css))


def _doubt(target: Target, samples: Sequence[Sample], best: _Option) -> str | None:
    score = best.score
    filled = [sample for sample in samples if sample.known is not None]
    values = Counter(key_of(value) for sample in filled for value in _values(target, sample))
    # Where few values differ, as with a rating, any selector finds some by chance.
    chance = sum((count / values.total()) ** 2 for count in values.values())
    blanks = sum(sample.known is None for sample in samples)
    the_best = f"the best selector, {_shown(best.selection)}, {_finds(target, score)}"
    if score.hits < score.known * min(0.9, 0.3 + 0.7 * chance):
        return f"{the_best}, which is too few to be sure"
    if score.wrong:
        return f"{the_best}, but in {counted(score.wrong, 'item')} it misses the right value, or gives an old price"
    # Blanks may have been filled in since, but only where other values have changed too.
    if score.stray > (1 + 0.3 * score.known if target.is_link else min(score.known - score.hits, 1 + 0.3 * blanks)):
        return f"{the_best}, but also much else"
    is_telling = score.hits >= 3 or min(map(len, values)) >= 4
    if not is_telling or (set(values) == {"true"} and not blanks):
        return f"{the_best}, which could be chance"
    return None


def _values(target: Target, sample: Sample) -> list[Any]:
    return target.pieces(sample.known) if target.is_link else [sample.known]


def _rival(target: Target, samples: Sequence[Sample], unknown: Sequence[Region], options: list[_Option]) -> str | None:
    """Another location that has the known values just as well, and may be the right one."""
    best = options[0]
    regions = [*(sample.region for sample in samples), *unknown]
    values = {key_of(sample.known) for sample in samples if sample.known is not None}
    is_one_value = not target.is_link and len(values) == 1
    seen = {best.origin}
    for option in options:
        if option.score.total < best.score.total or option.cost > best.cost + _RIVALS:
            break
        if option.turn != best.turn or option.origin in seen:
            continue
        seen.add(option.origin)
        pairs = ((target.read(region, best.selection), target.read(region, option.selection)) for region in regions)
        differs = any(None not in pair and key_of(pair[0]) != key_of(pair[1]) for pair in pairs)
        if (differs and not isinstance(samples[0].known, list)) or (is_one_value and option.cost < best.cost + 0.3):
            return f"{_shown(best.selection)} and {_shown(option.selection)} do equally well, in different places"
    return None


def _gives_the_like(target: Target, samples: Sequence[Sample]) -> bool:
    pairs = [(known, target.read(region, target.selection)) for region, known in samples if known is not None]
    return fmean(target.likeness(found, [known]) if target.pieces(found) else 0 for known, found in pairs) > 0.6
