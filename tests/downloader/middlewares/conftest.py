import pytest

from rubberneck import ComponentSpec, Engine, Request, Spider
from rubberneck.errors import as_request_error
from tests.downloader.conftest import dns  # noqa: F401
from tests.support.server import Web


class Visitor(Spider):
    """Follows every link. It keeps each body, and the reason of each failure, by the path first asked for."""

    def __init__(self, requests):
        self.requests, self.pages, self.failures = requests, {}, {}

    def start_requests(self):
        return self.requests

    def parse(self, response):
        self.pages[response.request.meta["asked"]] = response.text if response.ok else response.status
        return [response.follow(link, meta={"asked": link}) for link in response.css("a::attr(href)").getall()]

    def on_failure(self, request, failure):
        self.failures[request.meta["asked"]] = as_request_error(failure.exception).reason


@pytest.fixture
def visit(web):
    """Crawls from these paths or requests, with quick retries."""

    def run(*starts, middlewares=(), **options):
        requests = [one if isinstance(one, Request) else Request(one) for one in starts]
        full = [
            one.replace(url=web.url * one.url.startswith("/") + one.url, meta={"asked": one.url}) for one in requests
        ]
        spider, given = Visitor(full), [ComponentSpec("retry", {"retry_wait": 0.01}), *middlewares]
        spider.stats = Engine(spider, pipeline=None, logger=None, downloader_middlewares=given, **options).run()
        return spider

    return run


@pytest.fixture
def other():
    with Web("127.0.0.2") as server:
        server["*"] = "other"
        yield server
