import json

from benchmarks.kills import ROWS, Trial


def test_a_crawl_killed_at_random_moments_writes_what_an_undisturbed_one_does(web, tmp_path):
    trial = Trial(web, tmp_path, listings=12, seed=5)
    items = [json.loads(line) for line in trial.right["out.jsonl"].splitlines()]
    products = [item for item in items if item["_type"] == "listing"]
    assert [(item["id"], item["row"]) for item in products] == [(n, str(n // ROWS)) for n in range(12 * ROWS)]
    assert sum(item["picture"] in trial.right for item in products) > 200
    trial.crawl(kills=8)
    assert trial.landed["crawling"] >= 2
