"""`render` and its steps."""

from collections.abc import Iterator
from typing import cast

from declarative.definition.checks import expressions
from declarative.definition.checks.references import Scope
from declarative.definition.model import STEP_KEYS, StepRule
from declarative.definition.template import Template
from declarative.definition.yaml.located import Located
from rubberneck.model import Action, Render, Step


def read_render(node: Located, pager: str | None = None) -> Render | None:
    if node.value is None or node.value is False:
        return None
    expressions.compile_regex(node["capture"])
    if node["capture"].value == "":
        node["capture"].error("empty-value", "'capture' is empty", "give it a part of the address, such as /api/items")
    return Render(
        wait_for=expressions.optional_css(node["wait_for"]),
        click=tuple(map(expressions.check_css, node["click"].texts())),
        scroll=int(node["scroll"].get(0)),
        capture=node["capture"].value,
        pager=pager,
    )


def read_steps(render: Located, scope: Scope) -> tuple[StepRule, ...]:
    entries = enumerate(render["steps"].entries(), 1)
    return tuple(rule for number, entry in entries for rule in _rules(number, entry, scope))


def _rules(number: int, node: Located, scope: Scope) -> Iterator[StepRule]:
    """Read one step. If it has several boxes, it gives a rule for each."""
    node.only_one_of(*STEP_KEYS, hint="make each a step of its own, with a dash in front")
    if not (node.is_unsure or any(name in node for name in STEP_KEYS)):
        node.error("missing-key", "this step does nothing", f"give it one of {', '.join(STEP_KEYS)}")
    for action in STEP_KEYS:
        if action not in node:
            continue
        if action == "press":
            targets = [("", scope.template(node[action]))]
        elif action in ("fill", "select"):
            boxes = node[action].items()
            targets = [(expressions.check_css(box.holding(css)), scope.template(box)) for css, box in boxes]
        else:
            targets = [(expressions.check_css(entry), None) for entry in node[action].texts()]
        for css, value in targets:
            step = Step(cast(Action, action), css, number=number, optional=node["optional"].get(False))
            yield StepRule(step, value or Template.literal(""))
