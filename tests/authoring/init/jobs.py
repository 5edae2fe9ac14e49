"""Made-up sites with more rows than `init` reads, and the commands to try on them."""

import json
from pathlib import Path

from declarative import compile_site
from declarative.app import draft
from tests.authoring.init.pages import MAKERS, NAMES

SITE = Path("site.yaml")
POTS = [f"{NAMES[number % 8]} by {MAKERS[number // 8]}" for number in range(47)]
TEXT = "{} was thrown on a slow wheel, dried for a week under cloth, and fired twice in the kiln behind the barn."


def init(url, examples=(), **options):
    found = draft([url], examples, choose_path=lambda _: SITE, **options)
    SITE.write_text(found.text, encoding="utf-8")
    return found


def run():
    compile_site(SITE).run(output="out.json")
    return json.loads(Path("out.json").read_bytes())


def column(items, name):
    return [item[name] for item in items]


def ids(found):
    return [doubt.id for doubt in found.doubts]


def card(number, kind="pot", more=""):
    heading = f"<h3><a href=/pot/{number}>{POTS[number]}</a></h3>"
    return f"<li class='{kind}'>{heading}<p class=price>£{number + 3}.50</p>{more}</li>"


def cards(numbers):
    return f"<ul class=pots>{''.join(map(card, numbers))}</ul>"


def link(number, words, attributes=""):
    """Give a link to a page, or nothing where there is no such page."""
    return f"<a href='/?page={number}' {attributes}>{words}</a> " if number else ""


def prose(name):
    return "".join(f"<p>{TEXT.format(f'{name}, try {turn},')}</p>" for turn in range(5))
