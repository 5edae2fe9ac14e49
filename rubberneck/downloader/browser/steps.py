"""A `Render`'s steps."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rubberneck.downloader.browser.dom import PATIENCE_SECONDS, QUIET_SECONDS, Dom
from rubberneck.errors import RequestError
from rubberneck.model import Step

_OPTIONAL_SECONDS = 2
_MOST_OPTIONS = 20
_BEFORE_TYPING = """(box, secret) => {
    const control = box.control ?? box, isPassword = control.type == 'password';
    if (secret || isPassword) control.style.webkitTextSecurity = 'disc';
    return isPassword;
}"""
# Older scripts listen for these, and not for `input`.
_AFTER_TYPING = """box => {
    box.dispatchEvent(new KeyboardEvent('keyup', {bubbles: true, composed: true}));
    box.dispatchEvent(new Event('change', {bubbles: true}));
}"""


async def take_steps(dom: Dom, steps: Sequence[Step], passwords: list[str]) -> None:
    """What is typed into a password box is added to `passwords`."""
    from playwright.async_api import Error

    for step in steps:
        while True:
            element = None if step.action == "press" else await _target(dom, step)
            if step.action == "wait_for" or (step.css and element is None):
                break
            try:
                await _act(dom, step, element, passwords)
            except Error as error:
                if "not attached" in error.message:
                    continue  # a script has drawn the box anew
                if "closed" in error.message or "crashed" in error.message:
                    raise
                if "context was destroyed" not in error.message:
                    cause = error.message.partition("\n")[0].rpartition(": Error: ")[2].removeprefix("Keyboard.press: ")
                    raise RequestError(
                        f"{_name(step)} failed", f"{step.css} {cause}".strip(), id="step-failed", hint="steps"
                    ) from None
            # Nothing more is waited for after the last, so it gets time for a timer, as in a search while you type.
            await dom.settle(PATIENCE_SECONDS if step is steps[-1] else QUIET_SECONDS)
            break


async def _target(dom: Dom, step: Step) -> Any:
    finders: dict[str, tuple[Any, ...]] = {"wait_for": ("first", step.css), "select": ("option", step.css, step.value)}
    call = finders.get(step.action, ("usable", step.css, []))
    if step.optional:
        return await dom.find_soon(*call, seconds=_OPTIONAL_SECONDS)
    detail = step.css
    if step.action == "select" and (labels := await dom.ask("options", step.css)):
        detail += f" has no option '{step.value}', only: {', '.join(labels[:_MOST_OPTIONS])}"
    elif await dom.find("first", step.css):
        detail += " is hidden or disabled"
    return await dom.wait_for(
        *call, missing=RequestError(f"{_name(step)} found nothing", detail, id="step-unmatched", hint="steps")
    )


async def _act(dom: Dom, step: Step, element: Any, passwords: list[str]) -> None:
    from playwright.async_api import Error

    if step.action == "press":
        await dom.page.keyboard.press(step.value)
    elif step.action == "fill":
        if await element.evaluate(_BEFORE_TYPING, step.secret):
            passwords.append(step.value)
        await element.fill(step.value, force=True, timeout=0)
        with suppress(Error):  # typing may have led to another page
            await element.evaluate(_AFTER_TYPING)
    else:
        await dom.act("click" if step.action == "click" else "choose", element)


def _name(step: Step) -> str:
    return f"step {step.number} ({step.action})"
