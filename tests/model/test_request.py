import json

from rubberneck.downloader import Fresh, Hops
from rubberneck.downloader.middlewares.retry import Retries
from rubberneck.model import Request

FIRST = Request("http://a.test/", "POST", body=b"\xff", trail=(Retries(1),))


def test_a_mark_replaces_only_its_own_kind():
    request = FIRST.with_trail(Fresh()).with_trail(Retries(2))
    assert request.trail == (Retries(2), Fresh())
    assert (Retries.of(request), Hops.of(request), Retries.of(FIRST)) == (Retries(2), None, Retries(1))


def test_marks_survive_json_with_the_requests_in_them():
    hop = Request("http://a.test/b", is_prerequisite=True, trail=(Hops(FIRST, [FIRST.url]), Fresh(secret=True)))
    assert Request.from_json(json.loads(json.dumps(hop.to_json()))) == hop


def test_a_request_stored_with_an_untyped_trail_opens():
    stored = {"url": "http://a.test/", "method": "GET", "role": "page", "trail": {"retries": 2, "visited": ["x"]}}
    assert Request.from_json(stored) == Request("http://a.test/")
