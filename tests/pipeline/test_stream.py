import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pytest

from rubberneck.model import EngineAction, Item
from rubberneck.pipeline.stream import StreamPipeline

OUT_OF_ROOM = """
import resource, sys
from rubberneck.errors import OutputError
from rubberneck.model import Item
from rubberneck.pipeline.stream import StreamPipeline

resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
pipeline = StreamPipeline()
try:
    pipeline.process_item(Item({"text": "more than ten bytes"}))
except OutputError as error:
    sys.exit(str(error))
finally:
    pipeline.close()
"""


def streamed(columns, *items):
    file = BytesIO()
    pipeline = StreamPipeline(columns=columns, file=file)
    for item in items:
        pipeline.process_item(item)
    return file.getvalue().decode().splitlines()


def test_every_item_has_its_types_keys_in_order():
    assert streamed({"mugs": ["a", "b"]}, Item({"c": "é", "b": 2})) == ['{"a": null, "b": 2, "c": "é"}']


def test_with_several_types_each_item_names_its_own():
    assert streamed({"mugs": ["a"], "shops": []}, Item({}, type="mugs")) == ['{"_type": "mugs", "a": null}']


def test_a_reader_that_leaves_stops_the_run():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        pipeline = StreamPipeline(file=pipe)
        events = [event for n in range(2) for event in pipeline.process_item(Item({"n": n}))]
        pipeline.close()
    assert [event.action for event in events] == [EngineAction.STOP_GRACEFULLY] * 2
    assert events[0].payload["cause"] == "reader_left"


@pytest.mark.parametrize("options", [["-B"], ["-B", "-u"]])
def test_running_out_of_room_gives_one_line(options):
    with Path("out.jsonl").open("wb") as file:
        done = subprocess.run([sys.executable, *options, "-c", OUT_OF_ROOM], stdout=file, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"cannot write to standard output: File too large\n")
