"""`render`: what a browser does before a page is read."""

from dataclasses import dataclass

from declarative.definition.model.value_types import (
    REGEX,
    SELECTOR,
    SELECTORS,
    SWITCH,
    TEXT,
    described,
    either,
    keys,
    list_of,
    named,
    names_to,
    whole,
)
from declarative.definition.template import Template
from rubberneck.model import Step

STEP_KEYS = {
    "fill": described(names_to(TEXT, "{'#search': green tea}", 1), "Replace the text in each of these boxes."),
    "select": described(names_to(TEXT, "{'#size': Large}", 1), "Choose the option with this label or value."),
    "click": described(SELECTOR, "Click what this CSS matches, once."),
    "press": described(TEXT, "Press this key, such as Enter."),
    "wait_for": described(SELECTOR, "Wait until this CSS matches."),
}
_OPTIONAL = {"optional": described(SWITCH, "Skip the step if nothing matches soon.")}
_RENDER_KEYS = {
    "steps": described(list_of(keys("a step's keys", STEP_KEYS | _OPTIONAL)), "What to do first, in order."),
    "wait_for": described(SELECTOR, "Wait until this CSS matches."),
    "click": described(SELECTORS, "Click what this CSS matches, for as long as that adds content."),
    "scroll": described(whole(0), "Scroll to the bottom this many times."),
    "capture": described(REGEX, "Read the JSON answers to the page's own requests whose URL has this regex."),
}
RENDER = named("render", either(SWITCH, keys("the keys of render", _RENDER_KEYS)))


@dataclass(frozen=True, slots=True)
class StepRule:
    """A step of `render`, whose `value` is filled in for each request."""

    step: Step
    value: Template
