"""What every logger does, and what each adds."""

import json
import logging

import pytest

from rubberneck import ComponentSpec, LogRecord
from rubberneck.registry import REGISTRIES


@pytest.fixture
def shown(capsys, caplog):
    """Give records to a logger, and return what it said."""
    caplog.set_level(logging.DEBUG, "rubberneck")

    def run(name, records, **options):
        logger = REGISTRIES["logger"].build(ComponentSpec(name, options))
        logger.open()
        for record in records:
            logger.emit(record)
        logger.close()
        said = capsys.readouterr()
        assert said.out == ""
        return said.err + "".join(f"{message}\n" for message in caplog.messages)

    return run


every_logger = pytest.mark.parametrize("name", ["standard", "progress", "json"])


@every_logger
def test_a_failure_is_one_line_that_cannot_drive_a_terminal(shown, name):
    payload = {"url": "http://a.test/\x1b[2J\n\u202e\ud800", "reason": "HTTP 500"}
    (line,) = shown(name, [LogRecord("engine", "failed", payload, logging.WARNING)]).splitlines()
    assert "HTTP 500" in line and "http://a.test/" in line and line.isascii() and line.isprintable()


@every_logger
def test_summaries_come_at_intervals(shown, name):
    records = [LogRecord("engine", "summary", {"pages": 7, "seconds": n / 2}) for n in range(25)]
    assert len(shown(name, records, interval=5).splitlines()) == 2


@every_logger
def test_a_users_record_may_hold_anything(shown, name):
    assert "mine" in shown(name, [LogRecord("mine", "event", {"odd": {1, 2}, 3: object()}, "warning")])


def test_standard_filters_by_action(shown):
    records = [LogRecord("engine", action, {"url": "u"}) for action in ("done", "failed")]
    assert shown("standard", records, actions=["failed"]) == "failed url=u\n"


def test_json_appends_to_its_file(shown, tmp_path):
    for _ in range(2):
        assert shown("json", [LogRecord("engine", "done", {"url": "é"})], path="logs/a.jsonl") == ""
    entries = [json.loads(line) for line in (tmp_path / "logs/a.jsonl").read_text().splitlines()]
    assert [(entry["action"], entry["level"], entry["payload"]) for entry in entries] == [
        ("done", "info", {"url": "é"})
    ] * 2


def test_progress_rewrites_one_line_on_a_terminal_and_clears_it(shown, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    said = shown("progress", [LogRecord("engine", "summary", {"pages": n, "seconds": 61}) for n in (1000, 2000)])
    assert [part.strip() for part in said.split("\r") if part] == ["1:01  1,000 pages", "1:01  2,000 pages", ""]
