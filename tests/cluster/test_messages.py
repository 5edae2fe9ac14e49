"""What crosses the wire, without a broker."""

import random
import time
from contextlib import closing
from datetime import date
from queue import SimpleQueue

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubberneck.cluster import values
from rubberneck.cluster.jobs import JobRunner, WorkerEngine
from rubberneck.cluster.messages import Batch, Result, Unsendable, pack, unpack
from rubberneck.cluster.servers import Servers
from rubberneck.cluster.state import WorkerState
from rubberneck.errors import RequestError, UsageError
from rubberneck.model import EngineAction, EngineEvent, Failure, Item, LogRecord, Note, Part, Render, Request
from rubberneck.model.signals import Later, Pace, Saved, SlowDown, WaitFor
from rubberneck.registry import ComponentSpec
from rubberneck.spider.base import Spider

REQUEST = Request("http://a.test/", "POST", {"A": "b"}, b"\xff", {"n": [1]}, 3, depth=0, render=Render("p", ("a",), 2))


def sent(value):
    return values.decode(unpack(pack(Result("s", 1, True, [values.encode(value)], [], []))).values[0], REQUEST)


@pytest.mark.parametrize(
    "value",
    [
        REQUEST,
        Note(kind="dead", id="dead-link", reason="HTTP 404", field="f", url="u", example="e", hint="h", count=2),
        Later(request=REQUEST, seconds=1.5),
        WaitFor(
            request=REQUEST,
            section="s",
            key="k",
            prerequisite=Request("http://a.test/login"),
            name="login",
            exclusive=True,
        ),
        SlowDown(pause=0, ceiling=10),
        Pace(host="a.test", seconds=2),
        Saved(path="files/a.png"),
        EngineEvent(EngineAction.COLLECT, {"n": 1}, LogRecord("mine", "event", {"a": "b"}, "WARNING")),
    ],
)
def test_a_value_arrives_as_it_was_sent(value):
    assert sent(value) == value


def test_an_item_keeps_its_notes():
    parts = [Part(REQUEST, ("pictures", 0))]
    item = sent(Item({"text": "\ud800é", "big": 2**70}, type="book", identity={"id": 1}, parts=parts))
    assert item == {"text": "\ud800é", "big": 2**70}
    assert (item.type, item.identity, item.parts) == ("book", {"id": 1}, parts)


def test_a_failure_keeps_its_words():
    failure = sent(
        Failure(
            None, RequestError("timed out", "after 3 s", id="timed-out", hint="timeout", transient=True), "downloader"
        )
    )
    assert vars(failure.exception) == {
        "id": "timed-out",
        "reason": "timed out",
        "detail": "after 3 s",
        "hint": "timeout",
        "transient": True,
    }
    assert (failure.value, failure.stage) == (REQUEST, "downloader")


def test_an_events_payload_may_hold_anything():
    assert sent(EngineEvent(payload={"on": date(2020, 1, 2), "x": float("nan")})).payload == {
        "on": "2020-01-02",
        "x": "NaN",
    }


def test_a_large_message_is_compressed_and_one_too_large_is_refused():
    large = Result("s", 1, True, ["text " * 5_000_000], [], [])
    assert len(pack(large)) < 2**20 and unpack(pack(large)) == large
    with pytest.raises(Unsendable, match="the limit is 16 MB"):
        pack(Result("s", 1, True, [random.Random(1).randbytes(17 * 2**20).hex()], [], []))


@given(st.integers(0, 120), st.integers(1, 20), st.binary(max_size=4))
def test_a_damaged_message_is_read_or_refused(start, length, patch):
    body = pack(Result("process_id", 1, True, [], [], []))
    try:
        message = unpack(body[:start] + patch + body[start + length :])
    except ValueError:
        return
    assert isinstance(message, Result) and type(message.ticket) is int


@pytest.mark.parametrize("password", ["se/cret", "1/secret", "1#secret", "1?secret", "[secret"])
def test_a_password_that_breaks_its_url_is_not_shown(password):
    servers = Servers(f"amqp://127.0.0.1:{password}@127.0.0.1:1/", f"redis://127.0.0.1:{password}@127.0.0.1:1/0")
    for connect in (servers.connect_amqp, servers.connect_redis):
        with pytest.raises(UsageError, match="_url cannot be read") as caught:
            connect()
        assert "cret" not in str(caught.value)


class Silent(Spider):
    def start_requests(self):
        return None

    def parse(self, response):
        return None


def test_a_worker_declines_a_late_batch_and_fails_an_unreadable_request(web):
    stateless = [ComponentSpec(name, enabled=False) for name in ("robots", "cookies")]
    engine, posted = WorkerEngine(Silent(), checksums={}, downloader_middlewares=stateless), SimpleQueue()
    with closing(JobRunner("s", engine, WorkerState(None, "s"), posted.put, None)) as runner:
        runner.take(Batch("s", 1, 0, time.monotonic() - 10, 0, [], [[1, {"url": web.url}]]), accept=True)
        runner.take(Batch("s", 2, 1, time.monotonic(), 0, [], [[2, {"no": "url"}]]), accept=True)
        result = unpack(posted.get(timeout=30).body)
    assert runner.declined == [1] and web.hits == []
    assert result.ticket == 2 and values.decode(result.values[0], REQUEST).exception.reason == "unreadable message"
