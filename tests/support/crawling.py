"""Runs the engine on a spider made of functions, and keeps what came out."""

from dataclasses import dataclass, field

import rubberneck as rn


class Keep(rn.Pipeline):
    def __init__(self):
        self.items = []

    def process_item(self, item):
        self.items.append(dict(item))


class Records(rn.Logger):
    def __init__(self):
        self.records = []

    def emit(self, record):
        self.records.append(record)

    def payloads(self, action):
        return [record.payload for record in self.records if record.action == action]


def spider_of(starts, parse=lambda response: (), **methods):
    """`starts` are URLs or whatever `start_requests` may give."""

    def start_requests(self):
        return (rn.Request(start) if isinstance(start, str) else start for start in starts)

    members = {"name": "walker", "start_requests": start_requests, "parse": staticmethod(parse), **methods}
    return type("Walker", (rn.Spider,), members)()


def page_text(response):
    yield {"text": response.text}


@dataclass
class Crawl:
    pipeline: Keep = field(default_factory=Keep)
    log: Records = field(default_factory=Records)
    stats: rn.EngineStats | None = None

    @property
    def texts(self):
        return sorted(item["text"] for item in self.pipeline.items)

    def engine(self, spider, **options):
        quick = [rn.ComponentSpec("retry", {"retry_wait": 0.01}), *options.pop("downloader_middlewares", ())]
        usual = {"pipeline": self.pipeline, "logger": self.log, "downloader_middlewares": quick}
        return rn.Engine(spider, **usual | options)


def crawl(starts, parse=page_text, **options):
    result = Crawl()
    result.stats = result.engine(starts if isinstance(starts, rn.Spider) else spider_of(starts, parse), **options).run()
    return result
