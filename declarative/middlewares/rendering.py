"""What a browser is told of a page besides its `render`. It is put on as the request is sent, so never stored."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from declarative.definition import walk
from declarative.definition.model import Definition, Each, StepRule
from declarative.spider.paging import is_past_the_steps
from declarative.spider.route import Route
from declarative.spider.session import RUN, login_values
from rubberneck.downloader import DownloaderMiddleware
from rubberneck.errors import RequestError
from rubberneck.model import Context, Request, Step

_PASSWORD_BOX = re.compile(r"passw|passphrase|passcode|(?<![a-z])(?:pass|pwd?|pin)(?![a-z])", re.IGNORECASE)


def typed_passwords(definition: Definition) -> list[str]:
    """The passwords that steps type, as far as selectors show them. The browser masks the rest in its own messages."""
    fills = [rule for rule in walk(definition, StepRule) if rule.step.action == "fill"]
    typed = [rule.value.render_text({}) for rule in fills if _PASSWORD_BOX.search(rule.step.css)]
    return [text for text in typed if text]


def filled(rules: Sequence[StepRule], values: Mapping[str, Any], secrets: Collection[str | None]) -> Iterator[Step]:
    for rule in rules:
        if (value := rule.value.render_text(values)) is not None:
            yield replace(rule.step, value=value, secret=any(secret and secret in value for secret in secrets))
        elif not rule.step.optional:
            reason = f"step {rule.step.number} ({rule.step.action}) has a placeholder with no value"
            raise RequestError(reason, rule.value.text, id="step-lacks-value", hint="steps")


class RenderDownloaderMiddleware(DownloaderMiddleware):
    # Outside the cache and the archive, which tell pages apart by their steps.
    position = 760

    def __init__(self, definition: Definition) -> None:
        self._pages = definition.pages
        self._secrets = definition.environment.values()

    def bind(self, context: Context) -> None:
        self._state = context.state

    def process_input(self, request: Request) -> Request:
        page_type = self._pages.get(request.meta.get("page", ""))
        if not (page_type and request.render):
            return request
        values = {**self._state.read(RUN), **login_values(self._state), **Route.of(request.meta).values}
        steps: tuple[Step, ...] = ()
        if not is_past_the_steps(request):
            steps = tuple(filled(page_type.steps, values, self._secrets))
        items = _selectors(page_type.each) if page_type.each and not request.render.capture else ()
        return request.replace(render=replace(request.render, steps=request.render.steps or steps, items=items))


def _selectors(each: Each) -> tuple[str, ...]:
    """The selectors of a page's items, or none where an item is not simply an element that they match."""
    selection = each.selection
    if each.siblings or selection.source or selection.json or selection.regex or selection.attr:
        return ()
    if each.table:
        return tuple(f":is({css}) > tbody > tr:has(td), :is({css}) > tr:has(td)" for css in selection.css)
    return (*selection.css, *(f"xpath:{xpath}" for xpath in selection.xpath))
