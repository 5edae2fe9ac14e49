"""Why an example is not on a page."""

from difflib import get_close_matches

from declarative.authoring.infer.examples.example import Example
from declarative.authoring.infer.locations import fold
from declarative.authoring.infer.region import Region
from declarative.definition.diagnostics import shown

_NEARLY_EMPTY = 200
_RENDER = "give init the page's address, with Chromium and the extra 'browser' installed"


def explain(example: Example, page: Region) -> str:
    if not page.is_markup:
        return f"{example.name}: {shown(example.values[0])} is not a whole value in the JSON; copy one from there"
    absent = [value for value in example.values if not example.locations(page, value)]
    if not absent:
        which = " and ".join(map(shown, example.values))
        if example.many:
            return f"{example.name}: no one selector finds {which}; a repeated name is for a list within one item"
        return f"{example.name}: {which} is on the page, but no selector sets it apart; give the whole text around it"
    return f"{example.name}: {shown(absent[0])} is not on the page; {_advice(absent[0], page)}"


def _advice(value: str, page: Region) -> str:
    wanted = fold(value)
    scripts = list(page.root.iter("script"))
    if any(wanted in fold(script.text or "") for script in scripts):
        return f"it is in a script. Read that with json or regex, or {_RENDER}"
    shown_texts = (text for node in page.texts for text in (node.text, page.text(node.holder)))
    texts = {fold(text): text for text in shown_texts if len(text) < 2000}
    if near := get_close_matches(wanted, texts, 1, 0.6):
        return f"the nearest text is {shown(texts[near[0]])}"
    if scripts and sum(len(text.text) for text in page.texts) < _NEARLY_EMPTY:
        return f"the page is nearly empty until its scripts run, so it needs render: {_RENDER}"
    return "copy it from the first page given, as it is written there"
