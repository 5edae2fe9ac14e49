import json
from collections import Counter

from benchmarks.kills import ROWS, Trial


def test_a_crawl_killed_at_random_moments_writes_what_an_undisturbed_one_does(web, hook, tmp_path):
    trial = Trial(web, hook, tmp_path, listings=12, seed=5)
    items = [json.loads(line) for line in trial.right["out.jsonl"].splitlines()]
    products = [item for item in items if item["_type"] == "listing"]
    assert [(item["id"], item["row"]) for item in products] == [(n, str(n // ROWS)) for n in range(12 * ROWS)]
    assert sum(item["picture"] in trial.right for item in products) > 200
    assert {change["change"] for change in trial.right["changes.jsonl"]} == {"new", "changed", "gone"}
    merged = [statement for statement in trial.right["merged.db"] if statement.startswith("INSERT")]
    # A quarter of the earlier products have gone from the shop, and stay in the table.
    assert (len(merged), sum("'mine " in row for row in merged)) == (15 * ROWS, 12 * ROWS)
    trial.crawl(kills=9)
    assert trial.landed["crawling"] >= 2 and trial.landed["watching"] >= 1


def test_so_does_the_second_day_of_an_incremental_one(web, hook, tmp_path):
    trial = Trial(web, hook, tmp_path, listings=9, seed=5, is_incremental=True)
    items = [json.loads(line) for line in trial.right["out.jsonl"].splitlines()]
    sights = Counter(
        (item["_first_seen"] == "today", item["_last_seen"] == "today") for item in items if item.get("id") is not None
    )
    # The new products, those that are gone or on the two pages that were not read, and those that were listed again.
    assert sights == {(True, True): 30, (False, False): 30 + 2 * ROWS, (False, True): 7 * ROWS - 30}
    trial.crawl(kills=6)
    assert trial.landed.total() >= 3
