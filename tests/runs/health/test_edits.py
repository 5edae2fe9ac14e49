"""A run is compared with the data that it would replace, whatever was edited."""

from pathlib import Path

import pytest

from declarative import compile_site
from rubberneck.errors import UsageError
from tests.runs.health.conftest import CHAIN, RANGE, WALL, WATCH, row
from tests.support.command import read_items


@pytest.mark.parametrize(
    "edited",
    [
        CHAIN + "    cache: 7d",
        CHAIN + "settings: {max_pages: 9999}",
        CHAIN.replace("next: a.on", "next: {css: a.on, max_pages: 99}"),
        CHAIN.replace("  list:", "  shelf:"),
        CHAIN.replace("each: li", "each: ul li"),
        "name: site\n" + CHAIN + "    item_type: packets",
    ],
    ids=range(6),
)
def test_no_edit_hides_a_block_page(seeds, edited):
    seeds.run(CHAIN)
    seeds.cli("clean", "site.yaml", "--all")
    seeds.web["/4"] = WALL
    assert seeds.run(edited) == {"items-lost"}


@pytest.mark.parametrize(
    "edited",
    [
        CHAIN + "    where: {price: {max: 119}}\n",
        CHAIN + "settings: {max_pages: 2}\n",
        CHAIN.replace("next: a.on", "next: {css: a.on, max_pages: 2}"),
        CHAIN.replace("next: a.on", "next: 'a.on[href=\"/1\"]'"),
        RANGE.replace("0..5", "0..1"),
    ],
    ids=range(5),
)
def test_an_edit_excuses_what_it_leaves_out_and_no_more(seeds, edited):
    seeds.run((RANGE if "for:" in edited else CHAIN) + WATCH)
    assert seeds.run(edited + WATCH) == seeds.run() == set() and len(seeds.written) == 20 and seeds.changes == []
    seeds.row = lambda number: row(number) if number % 10 < 3 else ""
    assert "items-dropped" in seeds.run()


def test_a_new_unique_excuses_the_rows_that_it_merges(seeds):
    seeds.row = lambda number: row(number) * 3
    seeds.run(CHAIN)
    assert seeds.run(CHAIN + "    unique: [name]") == seeds.run() == set() and len(seeds.written) == 60


def test_clean_watch_forgets_the_record(seeds):
    seeds.run(CHAIN)
    seeds.stock = [1]
    assert seeds.run()
    seeds.cli("clean", "site.yaml", "--watch")
    assert seeds.run() == set()


@pytest.mark.parametrize(
    ("output", "is_refused"),
    [
        ("all.csv", True),
        ("{path: all.db, table: t}", True),
        ("all.db", False),
        ("{path: all.db, table: t, merge: name}", False),
    ],
)
def test_what_another_definition_wrote_is_not_replaced(seeds, output, is_refused):
    for name in ("a.yaml", "b.yaml"):
        seeds.cli.write(f"{CHAIN}output: [{output}]", name)
    seeds.cli("run", "a.yaml")
    seeds.web.hits.clear()
    seeds.cli("run", "b.yaml", code=int(is_refused))
    if is_refused:
        assert "another definition, a.yaml" in seeds.cli.said and not seeds.web.hits
        seeds.cli("run", "b.yaml", "--accept")
        seeds.cli("run", "a.yaml", code=1)


def test_a_copy_has_its_own_state_and_a_renamed_file_keeps_it(seeds):
    seeds.run("name: seeds\n" + CHAIN)
    Path("copy.yaml").write_text(Path("site.yaml").read_text())
    seeds.stock = [1]
    seeds.cli.run(site="copy.yaml")
    Path("site.yaml").rename("new.yaml")
    seeds.cli.run(site="new.yaml", code=1)


def test_a_stored_run_is_accepted_without_a_request(seeds):
    seeds.cli.write(CHAIN + WATCH + "output: out.jsonl")
    site = compile_site("site.yaml")
    site.run()
    seeds.stock = list(range(12))
    assert not site.run().healthy
    site.run(limit=3)
    seeds.web.hits.clear()
    with pytest.raises(UsageError, match="only a sample"):
        site.accept(3)
    (replaced,) = site.acceptance(2).replaced
    assert (replaced.path, replaced.run, replaced.items, len(read_items("out.jsonl"))) == ("out.jsonl", 1, 60, 60)
    assert site.accept(2).healthy and site.status(2).healthy and not seeds.web.hits
    assert len(seeds.written) == 12 and len(seeds.changes) == 48 and site.run().healthy
