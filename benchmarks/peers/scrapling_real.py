"""The crawl of real pages in Scrapling.

scrapling_real.py BASE_URL OUT.jsonl
"""

import json
import logging
import sys
from pathlib import Path

from scrapling.spiders import Spider


def first(values) -> str | None:
    return next(filter(None, map(str.strip, values)), None)


def texts(matches):
    return (" ".join(match.get_all_text(separator="", valid_values=False).split()) for match in matches)


class Real(Spider):
    name = "real"
    start_urls = (f"{sys.argv[1]}/index.html",)
    concurrent_requests = 16
    logging_level = logging.WARNING

    async def parse(self, response):
        for href in response.css("a.index::attr(href)").getall():
            yield response.follow(href, callback=self.index)

    async def index(self, response):
        for href in response.css("a.page::attr(href)").getall():
            yield response.follow(href, callback=self.page)

    async def page(self, response):
        item = {
            "title": first(texts(response.css("title"))),
            "heading": first(texts(response.css("h1"))),
            "description": first(response.css("meta[name=description]::attr(content)").getall()),
            "footer": first(texts(response.css("#footer a, .footer a"))),
            "privacy": first(response.xpath("//a[contains(., 'Privacy')]/@href").getall()),
            "images": list(filter(None, map(str.strip, response.css("img::attr(src)").getall()))),
        }
        print(json.dumps(item), file=out)
        yield None


if __name__ == "__main__":
    logging.getLogger("scrapling").setLevel(logging.WARNING)
    with Path(sys.argv[2]).open("w", encoding="utf-8") as out:
        Real().start()
