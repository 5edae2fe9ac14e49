"""CSS selectors that lead to an element."""

from collections.abc import Iterator
from itertools import islice

from declarative.authoring.infer.region import Region
from declarative.authoring.infer.steps import Step, bare_step, counted_step, generated_steps, steps, tag_of
from rubberneck.web.tree.elements import GROUP, Element

_ANCHORS = 5
_NAMED = 2.3  # a step that costs more is too vague to start from


def named_paths(region: Region, element: Element) -> list[Step]:
    """By names alone, so each may match others of the element's kind too. The cheapest first."""
    own = steps(element)[:6]
    found = [*own, *([bare_step(element)] if bare_step(element) not in own else [])]
    last = list(found)
    # The first of a tag is something else as soon as the site adds a banner or a badge.
    risk = 0.0 if element.tag in ("h1", "title") else 0.7 if region.node is None else 0.4
    found = [step._replace(cost=step.cost + risk) if step.css == element.tag else step for step in found]
    found += generated_steps(element)
    between: list[str] = []
    anchors = 0
    for ancestor in _ancestors(region, element):
        names = _anchor_steps(ancestor, is_near=len(between) < 2)
        for anchor in names:
            base = anchor.cost * 0.6 + 0.05 * len(between)
            for step in last:
                cost = base + min(step.cost, 0.5 + step.cost * 0.4)
                if ancestor is not region.root:  # all that a field finds is in its item
                    found.append(Step(f"{anchor.css} {step.css}", cost))
                if len(between) < 4:
                    path = " > ".join([anchor.css, *between, step.css])
                    found.append(Step(path, cost + 0.15 + 0.2 * len(between)))
                if between:
                    found.append(Step(f"{anchor.css} {between[-1]} > {step.css}", cost + 0.4))
        if len(between) < 3:
            below = [*between, tag_of(element)]
            found += [Step(" > ".join([css, *below]), cost + len(below) / 4) for css, cost in generated_steps(ancestor)]
        between.insert(0, tag_of(ancestor))
        anchors += bool(names)
        if anchors == _ANCHORS:
            break
    return sorted(found, key=lambda step: step.cost)


def all_paths(region: Region, element: Element) -> list[Step]:
    """Those by names, by neighbours and by position. The cheapest first."""
    found = [*named_paths(region, element), *_by_neighbour(region, element), *_by_position(region, element)]
    return sorted(found, key=lambda step: step.cost)


def _ancestors(region: Region, element: Element) -> Iterator[Element]:
    return (outer for outer in islice(region.ancestry(element), 1, None) if outer.tag not in ("html", GROUP))


def _anchor_steps(element: Element, *, is_near: bool) -> list[Step]:
    if element.tag == "body":  # its classes describe this one page
        return [Step("body", 2.5)] if is_near else []
    bare = bare_step(element)
    named = [step for step in steps(element) if step != bare and (is_near or step.cost < _NAMED)][:3]
    if bare.cost < 1.5:
        return [*named, bare]
    return [*named, Step(bare.css, bare.cost + 1.2)] if is_near else named


def _by_neighbour(region: Region, element: Element) -> Iterator[Step]:
    inside = ""
    for outer in islice(region.ancestry(element), 3):
        if outer is region.root:
            return
        before = next(outer.itersiblings("*", preceding=True), None)
        if before is not None:
            for step in steps(before)[:2]:
                yield Step(f"{step.css} + {tag_of(outer)}{inside}", step.cost + 1.0 + (0.4 if inside else 0))
        inside = f" {tag_of(element)}"


def _by_position(region: Region, element: Element) -> Iterator[Step]:
    own = counted_step(element)
    tails = [own]
    if ":" in own.css:
        tails += [Step(step.css, step.cost * 0.4) for step in steps(element)[:1]]
        if "-of-type" in own.css and next(element.itersiblings(str(element.tag)), None) is None:
            tails.append(Step(f"{tag_of(element)}:last-of-type", 1.9))
        yield Step(own.css, own.cost + 1.6)
    anchors = 0
    for ancestor in _ancestors(region, element):
        names = [step for step in steps(ancestor)[:2] if step.cost < _NAMED and step != bare_step(ancestor)]
        names = names if anchors < _ANCHORS and ancestor.tag != "body" else []
        # The path from the very top is the last resort, and always leads there.
        is_top = ancestor is region.root or ancestor.tag in ("head", "body")
        for anchor in names or ([bare_step(ancestor)] if is_top else []):
            yield from (Step(f"{anchor.css} > {tail.css}", anchor.cost + 0.6 + tail.cost) for tail in tails)
        if ancestor is region.root:
            return  # an item's own position says nothing of where its value is
        anchors += bool(names)
        step = counted_step(ancestor)
        tails = [Step(f"{step.css} > {tail.css}", tail.cost + step.cost * 0.6) for tail in tails]
        if ":" in step.css and tails[0].css.count(">") < 3:
            yield from (Step(tail.css, tail.cost + 3.0) for tail in tails)
