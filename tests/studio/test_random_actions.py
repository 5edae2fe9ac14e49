"""Seeded sequences of whatever a person can do. Nothing that they do may break what the screen promises."""

import random
from pathlib import Path

import pytest

from declarative import compile_site
from declarative.app import check
from declarative.definition.template import as_text
from tests.studio import pages

STEPS = 9
PAGES = {
    "cards": (f"<h1>Teas</h1>{pages.cards()}{pages.jobs()}", "h1, h2 a, .cost, h3"),
    "quotes": (pages.quotes(), ".text, .author, a"),
    "papers": (pages.papers(), "a, .name, .subject"),
    "covered": (pages.covered(), "h3, .cost"),
}


def act(person, chance, targets):
    kind = chance.choice(["click", "click", "click", "column"]) if person.columns() else "click"
    if kind == "click":
        with person.tab.expect_response("**/api/view"):
            person.point(targets, chance.randrange(person.page.locator(targets).count()))
    else:
        person.press(f"Column {chance.choice(person.columns())}")
    while True:
        person.tab.wait_for_function("() => document.querySelector('dialog[open], .build[aria-busy=false]')")
        dialog, entries = person.tab.get_by_role("dialog"), person.tab.locator(".menu button:enabled")
        if dialog.count():
            with person.tab.expect_response("**/api/view"):
                if dialog.get_by_role("textbox").count():
                    person.tab.keyboard.type(chance.choice(["title", "name", "no: 1"]) + "\n")
                else:
                    person.answer("Do it")
        elif entries.count():
            # A download would show its address here and its file in a run, and a missed value needs a second click.
            labels = [
                label for label in entries.all_inner_texts() if not any(map(label.__contains__, ("downl", "Click")))
            ]
            person.choose(chance.choice(labels))
        else:
            return


def table_of_a_run(text):
    Path("copy.yaml").write_text(text, encoding="utf-8")
    rows = compile_site("copy.yaml").run(output=[], fresh=True).rows()
    return [{name: "" if value in (None, []) else as_text(value) for name, value in row.items()} for row in rows]


@pytest.mark.parametrize("name", PAGES)
def test_the_definition_stays_valid_the_table_is_a_runs_and_undo_restores_the_text(person, build, name):
    page, targets = PAGES[name]
    chance = random.Random(name)
    build(page)
    changes = 0
    for _ in range(STEPS):
        before = person.text
        act(person, chance, targets)
        after = person.text
        assert [found for found in check(Path("site.yaml"), text=after) if found.severity == "error"] == []
        if after != before:
            changes += 1
            assert person.rows() == table_of_a_run(after), after
            person.do("Undo")
            assert person.text == before
            person.do("Redo")
            assert person.text == after
    assert changes > 2
